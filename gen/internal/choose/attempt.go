package choose

import (
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pin"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target/generic"
)

// An attempt is what came of compiling a region for each instance.
type attempt struct {
	region   *region.Region
	versions []*Version // those that could be vector code
	lesser   []Note     // on the instances that could not
	portable *ir.Func   // of some instance, if one could be translated
	retreats bool       // see [front.Request.Retreats]
	skips    front.Skip

	why          *source.Error // the first instance that failed did so; it has no position if none is known
	sequential   *compile.Sequential
	needsReorder error
	fatal        error
}

func (a *attempt) gains() bool {
	return slices.ContainsFunc(a.versions, func(v *Version) bool { return len(v.Sets) > 0 })
}

// wastesScalarCode reports whether the region holds a loop that is better left to the Go compiler, and can be.
func (a *attempt) wastesScalarCode() bool {
	wastes := false
	for _, v := range a.versions {
		if v.OwnGo {
			return false
		}
		vectorized := map[token.Pos]bool{}
		for _, loop := range v.Loops {
			vectorized[loop.Pos] = vectorized[loop.Pos] || loop.Vectorized
		}
		wastes = wastes || slices.ContainsFunc(v.Loops, func(loop compile.Report) bool { return !vectorized[loop.Pos] })
	}
	return wastes
}

func (c *chooser) checkInstances() error {
	reason := ""
	switch {
	case len(c.Instances) == 0:
		reason = "the constraints of the kernel allow no number type that it could have vector code for"
	case len(c.Instances) > region.MaxInstances:
		reason = fmt.Sprintf("the kernel has more than %d instances: list the types that need vector code, as in //lanes:kernel %s int32 float32",
			region.MaxInstances, c.Name)
	default:
		return nil
	}
	return c.errorAt(c.Pos, reason)
}

func (c *chooser) errorAt(pos token.Pos, reason string) *source.Error {
	return &source.Error{Pos: c.pkg.Fset.Position(pos), Reason: reason}
}

// attempt compiles a region, which is nil if there is an obstacle.
func (c *chooser) attempt(r *region.Region, obstacle string) *attempt {
	a := &attempt{region: r}
	if r == nil {
		a.why = &source.Error{Reason: obstacle}
		return a
	}
	c.compileInstances(a)
	return a
}

func (c *chooser) compileInstances(a *attempt) {
	instances := c.instancesFor(a.region)
	for _, i := range instances {
		switch v, err := c.compile(a, front.Request{Kernel: c.Kernel.Kernel, Instance: i, Region: a.region, Retreats: a.retreats, Skips: a.skips}); {
		case err == nil:
			a.versions = append(a.versions, v)
		case !c.explain(a, c.Instances[i], err):
			return
		}
	}
	if instances == nil {
		a.why = &source.Error{Reason: noInstance}
	}
}

const noInstance = "it depends on a type parameter that allows no number type"

// instancesFor numbers those that need code of their own for a region. Others differ only in what it does not depend on.
func (c *chooser) instancesFor(r *region.Region) (distinct []int) {
	seen := map[string]bool{}
	for i, instance := range c.Instances {
		var key strings.Builder
		for _, param := range r.TypeParams {
			key.WriteString(instance[param.Index()].String() + ";")
		}
		isStandIn := func(param *types.TypeParam) bool { return types.IsInterface(instance[param.Index()]) }
		if !seen[key.String()] && !slices.ContainsFunc(r.TypeParams, isStandIn) {
			seen[key.String()], distinct = true, append(distinct, i)
		}
	}
	return distinct
}

// explain records why an instance failed, and reports whether the others are still worth trying.
func (c *chooser) explain(a *attempt, instance region.Instance, err error) bool {
	why, isPlaced := errors.AsType[*source.Error](err)
	sequential, isSequential := errors.AsType[*compile.Sequential](err)
	_, isLimit := errors.AsType[front.Limit](err)
	switch {
	case errors.Is(err, compile.ErrNeedsReorder):
		a.needsReorder = err
		return false
	case isSequential:
		why = c.errorAt(sequential.Pos, sequential.Why)
	case isLimit || !isPlaced:
		a.fatal = err
		return false
	}
	if a.why == nil {
		a.why, a.sequential = why, sequential
	}
	a.lesser = append(a.lesser, Note{Pos: a.region.Pos(), Instance: instance, Text: c.stays(why, isSequential)})
	return true
}

func (c *chooser) compile(a *attempt, request front.Request) (*Version, error) {
	code, err := c.program.Region(request)
	if err != nil {
		return nil, err
	}
	a.portable = code.Func
	unpinned := c.unpinnedHelper(code)
	if unpinned != nil && request.Region.Kind == region.Iterations {
		return nil, c.errorAt(request.Region.Pos(), fmt.Sprintf(
			"Go would run some of its iterations, and might round the floats in %s otherwise; write that arithmetic in this package", unpinned.Name()))
	}
	compiled, err := emit.CompileOne(code.Func, c.program, c.targets)
	if err != nil {
		return nil, err
	}
	v := &Version{Instance: c.Instances[request.Instance], Code: code, Compiled: compiled}
	if request.Region.Kind != region.Iterations {
		differsOtherwise := unpinned != nil || generic.LosesStores(code.Func)
		v.Differs = compiled.Reordered || differsOtherwise
		v.OwnGo = v.Differs || hasVectors(code.Func)
		v.OnlyReorders = compiled.Reordered && !differsOtherwise && !hasVectors(code.Func)
	}
	for _, routine := range compiled.Routines {
		name := routine.Traits.Name
		gains := slices.ContainsFunc(v.Loops, func(loop compile.Report) bool { return loop.Target == name && loop.Vectorized })
		if (gains || v.OwnGo) && !slices.Contains(v.Sets, name) {
			v.Sets = append(v.Sets, name)
		}
	}
	if v.Differs && code.Baked != nil && !request.Unbaked {
		request.Unbaked = true
		v.Unbaked, _ = c.compile(a, request) // Failing that, the source serves.
	}
	return v, nil
}

func hasVectors(f *ir.Func) bool {
	for v := range f.Values {
		if v.HasVectors() {
			return true
		}
	}
	return false
}

// unpinnedHelper returns an inlined function whose result the machine may change, and which
// the copy of the source cannot replace: it is another package's, or is not called by name.
func (c *chooser) unpinnedHelper(code *front.Code) *types.Func {
	isOpen := func(v *ir.Value) bool {
		return v.Kind().IsFloat() && (v.Op == ir.Mul || v.Op == ir.Div || v.IsDerived()) ||
			v.Op == ir.Convert && v.Kind().IsInteger() && v.Args[0].Kind().IsFloat()
	}
	if !slices.ContainsFunc(slices.Collect(code.Values), isOpen) {
		return nil
	}
	// What a function that is not called by name calls is beyond reach too.
	dynamic := slices.ContainsFunc(code.Inlined, func(inlined front.Inlined) bool { return inlined.Dynamic })
	for _, inlined := range code.Inlined {
		decl := c.pkg.Body(inlined.Func)
		if decl == nil || inlined.InKernel || source.IsLanes(inlined.Pkg()) || inlined.Func == c.Func {
			continue
		}
		if (dynamic || inlined.Pkg() != c.pkg.Types) && pin.Any(c.pkg.Info, decl.Body, c.Approx) {
			return inlined.Func
		}
	}
	return nil
}

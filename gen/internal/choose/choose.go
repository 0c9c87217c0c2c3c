// Package choose decides which regions of a kernel become assembly, by compiling
// them from the outside in. The rest of the kernel stays the user's own Go.
package choose

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"sync"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target"
)

// Kernel is a kernel with the regions that replace parts of it.
type Kernel struct {
	*region.Kernel
	Parts   []*Part
	Spreads []*Spread
	// Inlined lists the helpers that count as part of the kernel, so that its rules for floats hold in them too.
	Inlined []front.Inlined
	Notes   []Note
}

// Inlines reports whether a helper counts as part of the kernel itself, and not only of another kernel that it calls.
func (k *Kernel) Inlines(fn *types.Func) bool {
	return slices.ContainsFunc(k.Inlined, func(inlined front.Inlined) bool { return inlined.Func == fn && !inlined.InKernel })
}

// A Part is a region that gains.
type Part struct {
	*region.Region
	Versions []*Version
	Retreats bool // it may end in [region.Retreat]
}

// A Version is a region compiled for one instance of its kernel.
type Version struct {
	Instance region.Instance
	Code     *front.Code
	*emit.Compiled
	Sets []string // the back ends on which it is faster than Go

	// Differs says that a copy of the source would compute something else, as it does with reordered sums.
	Differs bool
	// OwnGo says that its portable code, written back as Go, runs where the assembly
	// does not. That is needed if it differs, and much faster for vector types.
	OwnGo bool
	// OnlyReorders says that nothing but the order of its sums sets it apart from the source.
	OnlyReorders bool
	// Unbaked, if the version differs, is for when a variable no longer holds what was built into it.
	Unbaked *Version
}

// A Note says what became of a loop or a call.
type Note struct {
	Pos        token.Pos
	Instance   region.Instance
	Target     string // empty if it holds for all
	Vectorized bool   // it is, holds or lies within vector code
	Text       string
	Spread     bool // the loop runs on several cores
}

// Kernels chooses the regions of all the kernels of a package, several at a time.
// Each has either a result or an error, which joins [*source.Error] values unless gen is at fault.
func Kernels(pkg *source.Package, targets []target.Target) ([]*Kernel, []error) {
	return chooseAll(pkg, targets, false)
}

// Survey is [Kernels] for functions that the user has not marked. It gives the word reorder to those that need it.
func Survey(pkg *source.Package, targets []target.Target) ([]*Kernel, []error) {
	return chooseAll(pkg, targets, true)
}

// IsRefusal reports whether an error of [Kernels] is about the user's code, and not a bug in gen.
func IsRefusal(err error) bool {
	_, isPlaced := errors.AsType[*source.Error](err)
	_, isRefusal := errors.AsType[*compile.Refusal](err)
	_, isLarge := errors.AsType[ir.TooLarge](err)
	return isPlaced || isRefusal || isLarge
}

func chooseAll(pkg *source.Package, targets []target.Target, addsReorder bool) ([]*Kernel, []error) {
	found := region.Find(pkg)
	program := front.New(pkg, found...)
	kernels, errs := make([]*Kernel, len(found)), make([]error, len(found))
	var group sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, k := range found {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			defer emit.Recover(&errs[i], pkg.Fset.Position(k.Pos).String()+": "+k.Name)
			kernels[i], errs[i] = chooseOne(k, pkg, program, targets)
			if addsReorder && errors.Is(errs[i], compile.ErrNeedsReorder) {
				k.Reorder = true
				kernels[i], errs[i] = chooseOne(k, pkg, program, targets)
			}
		})
	}
	group.Wait()
	return kernels, errs
}

func chooseOne(k *region.Kernel, pkg *source.Package, program *front.Program, targets []target.Target) (*Kernel, error) {
	c := &chooser{Kernel: &Kernel{Kernel: k}, pkg: pkg, program: program, targets: targets}
	if err := c.choose(); err != nil {
		return nil, err
	}
	return c.Kernel, nil
}

// A chooser works on one kernel.
type chooser struct {
	*Kernel
	pkg     *source.Package
	program *front.Program
	targets []target.Target

	accepted bool // some of it could be vector code, whether or not that gains
	failures []failure
	refusals []error
}

func (c *chooser) choose() error {
	if err := c.checkInstances(); err != nil {
		return err
	}
	if c.Parallel {
		if err := c.chooseSpreads(); err != nil {
			return err
		}
	}
	body := c.attempt(c.Body.Whole, c.Body.Obstacle)
	switch {
	case body.fatal != nil:
		return body.fatal
	case body.needsReorder != nil:
		return body.needsReorder
	case c.mayTake(body) && !body.wastesScalarCode() && !body.needsRetreat():
		c.take(body)
	default:
		c.chooseWithin(body)
	}
	if c.refusals != nil {
		return errors.Join(c.refusals...)
	}
	if !c.accepted && !c.callsKernel() && !c.Parallel {
		return c.refusal(body)
	}
	return c.noteFailures()
}

// mayTake reports whether the whole body could do better than its parts.
func (c *chooser) mayTake(body *attempt) bool {
	isBusy := func(outermost *region.Candidate) bool { return body.hasLanesIn(outermost.Node) }
	return body.gains() && !c.Parallel && (slices.ContainsFunc(c.Body.Inner, isBusy) || !body.seldomLoops(1))
}

// chooseWithin takes the parts of the kernel one by one, unless its whole body does better.
func (c *chooser) chooseWithin(body *attempt) {
	for _, candidate := range c.Body.Inner {
		c.consider(candidate)
	}
	retreats := slices.ContainsFunc(c.Parts, func(part *Part) bool { return part.Retreats })
	if c.mayTake(body) && (!c.covers(body) || !body.wastesScalarCode() && !retreats) {
		c.Parts, c.Inlined, c.Notes, c.failures, c.refusals = nil, nil, nil, nil, nil
		c.take(body)
		return
	}
	c.leave(body)
	for _, v := range body.versions {
		if len(c.Body.Inner) == 0 {
			c.noteLoops(body.region, v) // No part can say why it stays in Go.
		}
	}
}

// consider takes a candidate, or else those within it, or else its iterations.
func (c *chooser) consider(candidate *region.Candidate) {
	r, obstacle, shared := candidate.Whole, candidate.Obstacle, c.spreadWithin(candidate)
	switch {
	case shared != nil && shared.Region == candidate.Chunk:
		r = candidate.Chunk
	case shared != nil:
		r, obstacle = nil, "it holds a loop that runs on several cores"
	}
	whole := c.attempt(r, obstacle)
	switch {
	case shared != nil:
	case c.declinesCall(whole):
		return
	case region.LoopOf(candidate.Node) != nil && whole.seldomLoops(1) && !whole.hasLanesIn(candidate.Node):
		whole = c.withoutInnerLoops(whole, candidate)
	default:
		whole = c.withRetreat(whole, candidate)
	}
	if c.settles(whole) {
		return
	}
	parts := len(c.Parts)
	failures, notes := len(c.failures), len(c.Notes)
	for _, inner := range candidate.Inner {
		c.consider(inner)
	}
	if len(c.Parts) > parts {
		c.noteAround(candidate)
		return
	}
	if candidate.Iterations != nil && whole.portable == nil && shared == nil {
		iterations := c.withRetreat(c.attempt(candidate.Iterations, ""), candidate)
		if iterations.versions != nil {
			c.failures, c.Notes = c.failures[:failures], c.Notes[:notes]
		}
		if c.settles(iterations) {
			return
		}
		if iterations.why != nil {
			whole = iterations
		}
	}
	if whole.sequential != nil && shared == nil && !c.Reorder {
		if usual := c.skipping(front.RareCharacters, candidate); usual != nil {
			c.failures, c.Notes = c.failures[:failures], c.Notes[:notes]
			c.take(usual)
			return
		}
	}
	c.failures = append(c.failures, failure{candidate, whole})
}

// settles takes an attempt that gains, and reports whether nothing else need be tried in its place.
func (c *chooser) settles(a *attempt) bool {
	switch {
	case a.fatal != nil || a.needsReorder != nil:
		c.refusals = append(c.refusals, a.fatal, a.needsReorder)
	case a.versions != nil:
		c.take(a)
	default:
		return false
	}
	return true
}

func (c *chooser) take(a *attempt) {
	c.accepted = true
	part := &Part{Region: a.region, Retreats: a.retreats}
	for _, v := range a.versions {
		c.inlines(v)
		if c.noteLoops(a.region, v); len(v.Sets) > 0 {
			part.Versions = append(part.Versions, v)
		}
	}
	c.Notes = append(c.Notes, a.lesser...)
	if part.Versions != nil {
		c.Parts = append(c.Parts, part)
	}
}

func (c *chooser) inlines(v *Version) {
	for _, inlined := range v.Code.Inlined {
		if !slices.Contains(c.Inlined, inlined) {
			c.Inlined = append(c.Inlined, inlined)
		}
	}
}

// covers reports whether the parts have vector code for each loop that the body has it for. Go is as good at copy and clear.
func (c *chooser) covers(body *attempt) bool {
	covered := map[token.Pos]bool{}
	for _, note := range c.Notes {
		covered[note.Pos] = covered[note.Pos] || note.Vectorized
	}
	for node := range ast.Preorder(c.Decl.Body) {
		if call, ok := node.(*ast.CallExpr); ok && c.pkg.Info.Types[call.Fun].IsBuiltin() {
			covered[call.Lparen] = true
		}
	}
	for _, v := range body.versions {
		for _, loop := range v.Loops {
			if loop.Vectorized && !covered[loop.Pos] {
				return false
			}
		}
	}
	return c.refusals == nil
}

// callsKernel reports whether the kernel or a helper of it calls another, which has vector code of its own.
func (c *chooser) callsKernel() bool {
	seen := map[*ast.FuncDecl]bool{c.Decl: true, nil: true}
	for work := []*ast.FuncDecl{c.Decl}; len(work) > 0; work = work[1:] {
		for node := range ast.Preorder(work[0].Body) {
			id, _ := node.(*ast.Ident)
			fn, ok := c.pkg.Info.Uses[id].(*types.Func)
			switch {
			case !ok:
			case c.pkg.KernelOf(fn) != nil:
				if c.pkg.KernelOf(fn).Func != c.Func {
					return true
				}
			case c.pkg.IsGenerated(fn) && !c.pkg.IsFixed(fn): // It is another package's kernel.
				return true
			case !seen[c.pkg.Body(fn)]:
				seen[c.pkg.Body(fn)], work = true, append(work, c.pkg.Body(fn))
			}
		}
	}
	return false
}

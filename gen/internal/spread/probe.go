package spread

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/support/parallel"
)

// writeProbe covers each check and, if the loop stores, each access to memory.
func (a *analysis) writeProbe(stores bool) *Obstacle {
	var accesses []access
	for v := range a.f.Values {
		switch {
		case v.Op == ir.Check && !a.require(v.Args[0], true, v.Block):
			return &Obstacle{v.Pos, "whether it panics depends on its data, and other cores would go on past the panic"}
		case !v.Op.Is(ir.Reads|ir.Writes) || isOwn(v.Args[0]) || !stores && !a.isPeeked(v):
			continue
		default:
			access, obstacle := a.access(v)
			if obstacle != nil {
				return obstacle
			}
			if access.note != nil && a.probe.add(access.text) {
				accesses = append(accesses, access)
			}
		}
	}
	for i := 0; i < len(a.probe.unwrapped); i++ { // Bounding one may add others.
		if !a.requireUnwrapped(a.probe.unwrapped[i : i+1]) {
			return &Obstacle{Reason: "nothing bounds the length of an inner loop"}
		}
	}
	if len(accesses) > mostAccesses {
		return &Obstacle{Reason: fmt.Sprintf("it reads and writes at more than %d places", mostAccesses)}
	}
	return findDependence(accesses)
}

// isPeeked reports whether the probe may rely on the value that v loads.
func (a *analysis) isPeeked(v *ir.Value) bool {
	_, ok := a.peek(v, "")
	return ok
}

const mostAccesses = 400

// require makes the probe test that a condition has the given value. It reports whether that can succeed.
func (a *analysis) require(cond *ir.Value, holds bool, b *ir.Block) bool {
	switch {
	case cond.Op == ir.Const:
		return cond.IsZero() != holds
	case cond.Op == ir.Not:
		return a.require(cond.Args[0], !holds, b)
	case cond.Op == ir.And && holds, cond.Op == ir.Or && !holds:
		return a.require(cond.Args[0], holds, b) && a.require(cond.Args[1], holds, b)
	case !cond.Op.Is(ir.Compares) || !cond.Args[0].Kind().IsInteger():
		return false
	}
	differ := cond.Op == ir.NotEqual && holds || cond.Op == ir.Equal && !holds
	if cond.Args[0].Op == ir.Address {
		if isOwn(cond.Args[0].Args[0]) {
			return differ && cond.Args[1].IsZero()
		}
		base, _, ok := a.address(cond.Args[0].Args[0])
		return ok && differ && cond.Args[1].IsZero() && a.requireAny(address(base).with("Minus", parallel.Bound.Minus, exactly(1)))
	}
	x, y := a.poly(cond.Args[0]), a.poly(cond.Args[1])
	if !holds {
		x, y = y, x
	}
	above, below := y.minus(x), x.minus(y)
	switch {
	case differ:
		return a.requireAny(slices.Concat(a.margins(above.minus(constant(1)), b), a.margins(below.minus(constant(1)), b))...)
	case cond.Op == ir.Equal || cond.Op == ir.NotEqual:
		return a.requireMargin(above, b) && a.requireMargin(below, b)
	case holds == (cond.Op == ir.Less):
		above = above.minus(constant(1))
	}
	a.requireUnwrapped([]poly{x, y})
	return a.requireMargin(above, b) && (cond.Args[0].Kind() != ir.Uint64 || a.requireMargin(x, b))
}

func (a *analysis) requireMargin(margin poly, b *ir.Block) bool {
	if operands, ok := a.evident(margin, b); ok {
		return a.requireUnwrapped(operands)
	}
	return a.requireAny(a.margins(margin, b)...)
}

// mayWrap drops the polynomials that are one integer of the program, or a constant.
func mayWrap(polys []poly) []poly {
	return slices.DeleteFunc(slices.Clone(polys), func(p poly) bool {
		_, isConstant := p.constant()
		return isConstant || len(p) == 1 && len([]rune(p.products()[0])) == 1 && p[p.products()[0]] == 1
	})
}

func (a *analysis) requireUnwrapped(polys []poly) bool {
	polys = mayWrap(polys)
	return len(polys) == 0 || a.requireAny(exactly(0).given(terse.Map(polys, a.bound)))
}

// margins returns terms of which any, if it is not negative, shows that margin is not.
func (a *analysis) margins(margin poly, b *ir.Block) []term {
	terms := []term{a.bound(margin)}
	varying, _ := margin.split(a.variesIn(a.outer))
	for _, f := range a.factsAt(b) {
		rest := margin.minus(f.margin)
		if left, _ := rest.split(a.variesIn(a.outer)); len(left) < len(varying) && len(terms) < 4 {
			terms = append(terms, a.bound(rest).given(terse.Map(mayWrap(f.operands), a.bound)))
		}
	}
	return terms
}

func (a *analysis) requireAny(margins ...term) bool {
	// A margin that spans the range of a wide type will never be enough.
	margins = slices.DeleteFunc(margins, func(t term) bool {
		return !slices.ContainsFunc(samples, func(s sample) bool { return t.eval(s).Least() > math.MinInt32/2 })
	})
	a.probe.add("probe.Require(" + strings.Join(terse.Map(margins, func(t term) string { return t.text }), ", ") + ")")
	return len(margins) > 0
}

// An access is a statement of the probe that notes a read or a write.
type access struct {
	*ir.Value
	root string
	text string
	note func(*parallel.Probe, sample)
}

func (a *analysis) access(v *ir.Value) (access, *Obstacle) {
	if v.Op == ir.Gather || v.Op == ir.Scatter {
		return access{}, &Obstacle{v.Pos, "it gathers or scatters, so its iterations might share memory"}
	}
	size := int64(v.Type.Size())
	if v.Op.Is(ir.Writes) {
		size = int64(v.Args[1].Type.Size())
	}
	base, offset, ok := a.address(v.Args[0])
	if !ok {
		if isRow, obstacle := a.follow(v, size); isRow {
			return access{}, obstacle
		}
		return access{}, &Obstacle{v.Pos, "it follows a pointer that changes as it goes, so its iterations might share memory"}
	}
	// A partial vector covers as much as a loop over its lanes.
	if v.Op == ir.LoadPart || v.Op == ir.StorePart {
		lanes := a.poly(v.Args[len(v.Args)-1])
		size /= int64(terse.If(v.Op == ir.LoadPart, v, v.Args[1]).Type.Len())
		offset = offset.plus(a.derived(v, func() term {
			return a.bound(lanes.minus(constant(1))).with("Counts", parallel.Bound.Counts, exactly(1))
		}), size)
	}
	moving, fixed := offset.split(a.variesIn(a.outer))
	start, rest, period := address(base), a.bound(moving), moving.period()
	if len(fixed) > 0 {
		start = start.with("Plus", parallel.Bound.Plus, a.bound(fixed))
	}
	method := terse.If(v.Op.Is(ir.Writes), (*parallel.Probe).Write, (*parallel.Probe).Read)
	return access{
		v, base.text, fmt.Sprintf("probe.%s(%s, %s, %d, %d)", terse.If(v.Op.Is(ir.Writes), "Write", "Read"), start.text, rest.text, period, size),
		func(p *parallel.Probe, s sample) { method(p, start.eval(s), rest.eval(s), period, size) },
	}, nil
}

const (
	sharedWrite   = "its iterations might write the same memory"
	unboundedRead = "nothing bounds what it reads"
)

// findDependence looks for accesses that would fail the probe whatever the arguments, so that an inner loop gets its chance.
func findDependence(accesses []access) *Obstacle {
	neverPass := func(some ...access) bool {
		return !slices.ContainsFunc(samples, func(s sample) bool {
			var probe parallel.Probe
			for _, one := range some {
				one.note(&probe, s)
			}
			return probe.Passes()
		})
	}
	for _, one := range accesses {
		if neverPass(one) {
			return &Obstacle{one.Pos, terse.If(one.Op.Is(ir.Writes), sharedWrite, unboundedRead)}
		}
	}
	for _, write := range accesses {
		for _, other := range accesses {
			if write.Op.Is(ir.Writes) && write.root == other.root && neverPass(write, other) {
				return &Obstacle{other.Pos, "one iteration might use memory that another writes"}
			}
		}
	}
	return nil
}

package spread

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/support/parallel"
)

// An atom is an integer that is not taken apart.
type atom struct {
	loop *ir.Loop // the innermost in which it varies, or nil if it never does
	// A guess is a cheap expression for its usual value, in the operands of the portable code, if there is one.
	guess string
	// Its bound is worked out when that is first needed, as most atoms need none.
	define func() term
	bound  *term
}

func (a *analysis) newAtom(at *atom) poly {
	a.atoms = append(a.atoms, at)
	return poly{string(rune(len(a.atoms) - 1)): 1}
}

// derived returns an atom for v, which follows from the given polynomials alone, if there are any.
func (a *analysis) derived(v *ir.Value, define func() term, from ...poly) poly {
	loop := a.variesWith(v, from...)
	if from == nil {
		return a.newAtom(&atom{loop: loop, define: define})
	}
	key := fmt.Sprintf("%v %v %p %#v", v.Op, v.Type, loop, from)
	if a.named[key] == nil {
		a.named[key] = a.newAtom(&atom{loop: loop, define: define})
	}
	return a.named[key]
}

// variesWith returns the innermost loop around v in which one of the polynomials varies. Without any, that is v's own.
func (a *analysis) variesWith(v *ir.Value, from ...poly) *ir.Loop {
	loop := cmp.Or(a.nest.Of(v.Block), a.outer)
	for from != nil && loop != nil && !slices.ContainsFunc(from, func(p poly) bool { return a.varies(p, loop) }) {
		loop = loop.Parent
	}
	return loop
}

func (a *analysis) variesIn(l *ir.Loop) func(rune) bool {
	return func(i rune) bool { return a.atoms[i].loop != nil && l.Contains(a.atoms[i].loop.Header) }
}

func (a *analysis) varies(p poly, l *ir.Loop) bool {
	with, _ := p.split(a.variesIn(l))
	return len(with) > 0
}

// bound is the term for a polynomial.
func (a *analysis) bound(p poly) term {
	var sum *term
	for _, product := range slices.Backward(p.products()) {
		c := p[product]
		subtracts := sum != nil && c < 0
		c = terse.If(subtracts, -c, c)
		t := exactly(c)
		for i, index := range []rune(product) {
			if i == 0 {
				t = a.boundOf(a.atoms[index]).scale(c)
			} else {
				t = t.with("Times", parallel.Bound.Times, a.boundOf(a.atoms[index]))
			}
		}
		if subtracts {
			t = sum.with("Minus", parallel.Bound.Minus, t)
		} else if sum != nil {
			t = sum.with("Plus", parallel.Bound.Plus, t)
		}
		sum = &t
	}
	if sum == nil {
		return exactly(0)
	}
	return *sum
}

func (a *analysis) boundOf(at *atom) term {
	if at.bound == nil {
		at.bound = new(unknown) // in case it depends on itself
		at.bound = new(a.probe.name(at.define()))
	}
	return *at.bound
}

// poly takes a scalar integer apart. The result is its value as an int64.
func (a *analysis) poly(v *ir.Value) poly {
	if a.polys[v] == nil {
		if a.polys[v] = a.expand(v); a.polys[v] == nil {
			a.polys[v] = a.opaque(v)
		}
	}
	return a.polys[v]
}

// opaque is an atom of which only the type is known.
func (a *analysis) opaque(v *ir.Value) poly {
	return a.derived(v, func() term { return between(rangeOf(v.Kind())) })
}

func rangeOf(k ir.Kind) (low, high int64) {
	if k.Size() == 8 {
		return math.MinInt64, math.MaxInt64
	}
	return k.Min(), int64(k.Max())
}

func (a *analysis) expand(v *ir.Value) poly {
	if n, ok := v.ConstInt(); ok {
		return constant(n)
	}
	if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Type.IsVector() || arg.Kind().IsFloat() }) {
		return nil
	}
	arg := func(i int) poly { return a.poly(v.Args[i]) }
	if factor, ok := facts.Factor(v); ok {
		return a.wrapped(v, poly{}.plus(arg(0), factor))
	}
	switch v.Op {
	case ir.Param:
		param := &a.f.Params[v.Int]
		return a.invariant(param.Name, param.Expr)
	case ir.Load:
		if text, ok := a.peek(v, v.Kind().String()); ok {
			return a.invariant(text, a.guess(v, 0, facts.FormOf(v.Args[0]).Const))
		}
		return a.length(v)
	case ir.Convert:
		if from := v.Args[0].Kind(); from.IsInteger() {
			isExact := from.Size() < v.Kind().Size() && (from.IsUnsigned() || v.Kind().IsSigned())
			return terse.If(isExact, arg(0), a.wrapped(v, arg(0)))
		}
	case ir.Add:
		return a.wrapped(v, arg(0).plus(arg(1), 1))
	case ir.Sub:
		return a.wrapped(v, arg(0).minus(arg(1)))
	case ir.Mul:
		return a.wrapped(v, arg(0).times(arg(1)))
	case ir.Phi:
		if l := a.nest.Of(v.Block); l != nil && l.Header == v.Block {
			return a.induction(l, v)
		}
		return a.either(v, v.Args)
	case ir.Select:
		return a.either(v, v.Args[1:])
	case ir.Min, ir.Max:
		return a.extreme(v, arg(0), arg(1))
	case ir.And, ir.AndNot, ir.Div, ir.Rem, ir.ShiftRight:
		return a.divided(v, arg(0), arg(1))
	}
	return nil
}

// invariant returns the atom for a parameter or a field.
func (a *analysis) invariant(text, guess string) poly {
	if a.named[text] == nil {
		a.named[text] = a.newAtom(&atom{guess: guess, define: func() term { return input("int64(" + text + ")") }})
	}
	return a.named[text]
}

// wrapped is p, once v has kept the bits that its type holds.
func (a *analysis) wrapped(v *ir.Value, p poly) poly {
	if v.Kind().Size() == 8 && !p.isLarge() {
		return p
	}
	return a.derived(v, func() term { return a.bound(p).within(rangeOf(v.Kind())) }, p)
}

func (a *analysis) either(v *ir.Value, options []*ir.Value) poly {
	polys := terse.Map(options, a.poly)
	if !slices.ContainsFunc(polys, func(p poly) bool { return len(p.minus(polys[0])) > 0 }) {
		return polys[0]
	}
	return a.derived(v, func() term {
		t := a.bound(polys[0])
		for _, p := range polys[1:] {
			t = t.with("Or", parallel.Bound.Or, a.bound(p))
		}
		return t
	})
}

func (a *analysis) extreme(v *ir.Value, x, y poly) poly {
	if v.Kind() == ir.Uint64 {
		return nil
	}
	method, sign := terse.If(v.Op == ir.Min, parallel.Bound.Min, parallel.Bound.Max), terse.If[int64](v.Op == ir.Min, 1, -1)
	p := a.derived(v, func() term { return a.bound(x).with(string(v.Op), method, a.bound(y)) }, x, y)
	for _, operand := range []poly{x, y} {
		a.always = append(a.always, fact{poly{}.plus(operand.minus(p), sign), []poly{operand}})
	}
	return p
}

// divided bounds the operations that leave a part of an integer.
func (a *analysis) divided(v *ir.Value, x, y poly) poly {
	n, isConstant := y.constant()
	low, high := rangeOf(v.Kind())
	over := func(divisor term) term { return a.bound(x).with("Over", parallel.Bound.Over, divisor) }
	var define func() term
	switch {
	case v.Op == ir.Div:
		define = func() term { return over(a.bound(y)) }
	case v.Op == ir.Rem && v.Kind().IsUnsigned():
		define = func() term { return between(0, math.MaxInt64).with("Modulo", parallel.Bound.Modulo, a.bound(y)) }
	case v.Op == ir.Rem:
		define = func() term { return a.bound(x).with("Modulo", parallel.Bound.Modulo, a.bound(y)) }
	case !isConstant:
		return nil
	case v.Op == ir.ShiftRight && 0 < n && n < 63:
		if define = func() term { return over(exactly(1 << n)) }; v.Kind().IsUnsigned() {
			low, high = 0, int64(v.Kind().Max()>>n)
		}
	case v.Op == ir.And && n >= 0:
		return a.derived(v, func() term { return between(0, n) })
	default: // It may round down to a power of two.
		if n = terse.If(v.Op == ir.And, ^n, n); v.Op == ir.ShiftRight || n < 0 || n&(n+1) != 0 || n == math.MaxInt64 {
			return nil
		}
		return a.wrapped(v, x.minus(a.derived(v, func() term {
			return a.bound(x).with("Modulo", parallel.Bound.Modulo, exactly(n+1)).within(0, n)
		}, x, y)))
	}
	return a.derived(v, func() term { return define().within(low, high) }, x, y)
}

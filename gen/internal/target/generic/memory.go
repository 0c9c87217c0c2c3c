package generic

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A place is an addressable Go expression, or the pointer to one.
type place struct {
	expr
	typ      types.Type
	indirect bool // expr is the pointer
	layout   bool // its type in Go is the layout of typ, not typ itself
}

func (p place) value() expr {
	if p.indirect {
		return unary("*", p.expr)
	}
	return p.expr
}

func (p place) address() expr {
	if p.indirect {
		return p.expr
	}
	return unary("&", p.expr)
}

// operand is what a selector or an index follows, which Go dereferences by itself.
func (p place) operand() string { return p.within(token.HighestPrec) }

func pointee(pointer *ir.Value) types.Type { return pointer.Go.Underlying().(*types.Pointer).Elem() }

func isString(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}

func basic(k ir.Kind) types.Type { return types.Universe.Lookup(k.String()).Type() }

// memory is the expression for a value that is an address or comes from one.
func (fn *function) memory(v *ir.Value) expr {
	switch {
	case v.Op == ir.Table && isString(v.Go):
		e := primary("%q", v.Symbol.Data)
		e.untyped = e.text
		return e
	case v.Op == ir.Load:
		p := fn.target(v)
		if v.Kind() == ir.Ref && p.layout {
			return fn.castTo(p, p.typ).value()
		}
		if v.Kind() == ir.Ref || types.Identical(p.typ, basic(v.Kind())) {
			return p.value()
		}
		return call(v.Kind().String(), p.value())
	case v.Op == ir.Reslice:
		return fn.reslice(v)
	case v.Op == ir.Recast:
		return fn.recast(v)
	case isByteOfString(v):
		return fn.locate(v).value()
	}
	return fn.exact(fn.locate(v)).address()
}

// isByteOfString reports whether v points into a string. Go has no such
// pointers, so the byte stands in for it.
func isByteOfString(v *ir.Value) bool { return v.Op == ir.Element && isString(v.Args[0].Go) }

// store is the statement for a Store or a Zero.
func (fn *function) store(v *ir.Value) string {
	p := fn.target(v)
	if v.Op == ir.Zero {
		return p.value().text + " = " + fn.zero(p.typ)
	}
	x := fn.use(v.Args[1]).bare()
	if x.untyped == "" && !types.Identical(p.typ, basic(v.Args[1].Kind())) {
		x = call(fn.pkg.Type(p.typ), x)
	}
	return p.value().text + " = " + x.text
}

// target is the place that a Load or Store acts on.
func (fn *function) target(v *ir.Value) place {
	p := fn.follow(v.Args[0])
	for _, n := range v.Index {
		p = fn.member(p, n)
	}
	if plain, ok := p.typ.Underlying().(*types.Basic); ok && p.layout {
		p.typ = plain
	}
	return p
}

// follow is the place that a pointer leads to.
func (fn *function) follow(pointer *ir.Value) place {
	switch pointer.Op {
	case ir.Local, ir.Table, ir.Element, ir.Field:
		if fn.isInline(pointer) {
			return fn.locate(pointer)
		}
	}
	return place{fn.use(pointer), pointee(pointer), !isByteOfString(pointer), !fn.pkg.CanName(pointer.Go)}
}

// locate is the place whose address v computes.
func (fn *function) locate(v *ir.Value) place {
	switch v.Op {
	case ir.Local:
		return place{expr: primary("%s", fn.locals[v.Symbol]), typ: v.Symbol.Go, layout: !fn.pkg.CanName(v.Symbol.Go)}
	case ir.Table:
		return fn.table(v.Symbol)
	case ir.Field:
		return fn.member(fn.follow(v.Args[0]), v.Int)
	}
	if v.Unbounded {
		moved := fmt.Sprintf("(*byte)(%s(%s(%s), %s))", fn.pkg.Qualify("unsafe", "Add"), fn.pkg.Qualify("unsafe", "Pointer"), fn.use(v.Args[0]), fn.use(v.Args[1]))
		return place{expr: primary("%s", moved), typ: pointee(v), indirect: true}
	}
	base, length := fn.sequence(v.Args[0])
	return fn.inside(base, "["+fn.bound(v.Args[1], 0, length-1).text+"]", ir.ElemOf(base.typ))
}

// sequence is the slice, string or array that v is or points to, and a bound on
// its length that Go knows too.
func (fn *function) sequence(v *ir.Value) (place, int64) {
	if _, ok := v.Go.Underlying().(*types.Pointer); ok {
		p := fn.follow(v)
		return p, p.typ.Underlying().(*types.Array).Len()
	}
	p := place{expr: fn.use(v), typ: v.Go, layout: !fn.pkg.CanName(v.Go)}
	if v.Op == ir.Table {
		return p, int64(len(v.Symbol.Data))
	}
	return p, math.MaxInt32
}

// bound is an index or a slice bound. Go rejects a constant that is not from lo to hi.
func (fn *function) bound(v *ir.Value, lo, hi int64) expr {
	if n, known := v.ConstInt(); known && (n < lo || n > hi) {
		return fn.opaque(fn.use(v))
	}
	return fn.use(v).bare()
}

// member is field or element n of p.
func (fn *function) member(p place, n int) place {
	s, ok := p.typ.Underlying().(*types.Struct)
	if !ok {
		return fn.inside(p, fmt.Sprintf("[%d]", n), ir.ElemOf(p.typ))
	}
	field := s.Field(n)
	if !p.layout && !fn.pkg.CanSee(field) {
		layout := fn.share("type", fn.name+"Layout", fn.pkg.Layout(s))
		p = place{primary("%s", fn.pkg.Cast(p.address().text, layout)), s, true, true}
	}
	return fn.inside(p, "."+field.Name(), field.Type())
}

// inside is the part of p that suffix selects.
func (fn *function) inside(p place, suffix string, t types.Type) place {
	part := place{expr: primary("%s%s", p.operand(), suffix), typ: t, layout: p.layout}
	if p.layout || fn.pkg.CanName(t) {
		return part
	}
	return fn.castTo(part, t)
}

// exact is p with the type that the package spells for it.
func (fn *function) exact(p place) place {
	if p.layout && fn.pkg.Type(p.typ) != fn.pkg.Layout(p.typ) {
		return fn.castTo(p, p.typ)
	}
	return p
}

func (fn *function) castTo(p place, t types.Type) place {
	return place{primary("%s", fn.pkg.Cast(p.address().text, fn.pkg.Type(t))), t, true, !fn.pkg.CanName(t)}
}

func (fn *function) reslice(v *ir.Value) expr {
	base, length := fn.sequence(v.Args[0])
	var bounds []string
	var least int64
	for _, arg := range v.Args[1:] {
		e := fn.bound(arg, least, length)
		if n, known := arg.ConstInt(); known && e.untyped != "" {
			least = n
		}
		bounds = append(bounds, e.text)
	}
	if v.Args[1].IsInt(0) {
		bounds[0] = ""
	}
	if high := v.Args[2]; len(bounds) == 2 && high.Op == ir.Len && fn.isFixed(high) && high.Args[0] == v.Args[0] {
		bounds[1] = ""
	}
	return primary("%s[%s]", fn.exact(base).operand(), strings.Join(bounds, ":"))
}

func (fn *function) recast(v *ir.Value) expr {
	from, e := v.Args[0].Go, fn.use(v.Args[0])
	builtin := func(suffix string, t types.Type) string {
		return fn.pkg.Qualify("unsafe", terse.If(isString(t), "String", "Slice")+suffix)
	}
	_, fromPointer := from.Underlying().(*types.Pointer)
	switch {
	case len(v.Args) == 2:
		return call(builtin("", v.Go), e, fn.opaque(fn.use(v.Args[1])))
	case v.Unbounded && !fromPointer:
		return call(builtin("Data", from), e)
	}
	if types.ConvertibleTo(from, v.Go) && fn.pkg.CanName(from) && fn.pkg.CanName(v.Go) {
		return call("("+fn.pkg.Type(v.Go)+")", e)
	}
	if to, ok := v.Go.Underlying().(*types.Slice); ok {
		return call(fn.pkg.Qualify(gofile.Support, "View")+"["+fn.pkg.Type(to.Elem())+"]", e)
	}
	if _, ok := from.Underlying().(*types.Slice); ok {
		n := ir.Sizes.Sizeof(pointee(v)) / max(ir.Sizes.Sizeof(ir.ElemOf(from)), 1)
		e = primary("(*[%d]%s)(%s)", n, fn.pkg.Type(ir.ElemOf(from)), e)
	}
	return primary("%s", fn.pkg.Cast(e.text, fn.pkg.Type(pointee(v))))
}

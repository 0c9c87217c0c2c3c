package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// wraps reports whether the low bits of v depend only on the low bits of its data operands.
func wraps(v *ir.Value) bool {
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Not, ir.Select, ir.Phi:
		return v.Kind().IsInteger()
	case ir.ShiftLeft:
		return v.Args[1].Op == ir.Const
	}
	return false
}

// data is the operands of v that narrow with it.
func data(v *ir.Value) []*ir.Value {
	switch v.Op {
	case ir.Select:
		return v.Args[1:]
	case ir.ShiftLeft, ir.ShiftRight:
		return v.Args[:1]
	}
	return v.Args
}

// narrower computes the integers of loops in the smallest lanes that give the same result.
type narrower struct {
	nest    *ir.Nest
	ranges  facts.Ranges
	needed  []int  // by ID, the low bytes that the users read
	offsets []bool // by ID, part of an address
	fed     map[*ir.Value]bool
}

func narrow(f *ir.Func) (changed bool) {
	n := narrower{nest: f.Loops(), ranges: facts.Ranges{}, fed: map[*ir.Value]bool{}}
	n.findNeeds(f)
	for _, b := range f.Blocks {
		// Blocks go one by one, as a Phi must see its operands narrowed and its users must see it.
		for _, phi := range slices.Clone(b.Phis()) {
			changed = n.phi(phi) || changed
		}
		values := b.Values
		b.Values = nil
		for _, v := range values {
			for i, arg := range v.Args {
				v.Args[i] = arg.Resolve()
			}
			if l := n.nest.Of(b); l != nil && v.Op != ir.Phi {
				if w := n.value(&ir.Builder{Block: b, Pos: v.Pos}, v, l); w != nil {
					v.Replace(w)
					changed = true
				}
			}
			b.Values = append(b.Values, v)
		}
	}
	f.Clean()
	return changed
}

func (n *narrower) findNeeds(f *ir.Func) {
	n.needed, n.offsets = make([]int, f.NumValues), make([]bool, f.NumValues)
	var need func(v *ir.Value, bytes int)
	need = func(v *ir.Value, bytes int) {
		if bytes = min(bytes, v.Kind().Size()); bytes <= n.needed[v.ID] {
			return
		}
		n.needed[v.ID] = bytes
		if wraps(v) || isIntegerCast(v) {
			for _, arg := range data(v) {
				need(arg, bytes)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Controls {
			need(v, 8)
		}
		for _, v := range b.Values {
			for _, arg := range v.Args {
				if !wraps(v) && !isIntegerCast(v) {
					need(arg, 8)
				}
				n.offsets[arg.ID] = n.offsets[arg.ID] || v.Op == ir.AddPtr && arg.Op != ir.And
			}
		}
	}
}

// isFed reports whether v takes its lanes from data, rather than from counters and invariants.
func (n *narrower) isFed(v *ir.Value) bool {
	v = v.Resolve()
	fed, ok := n.fed[v]
	if !ok {
		n.fed[v] = false
		fed = n.nest.Of(v.Block) != nil && v.Op != ir.Const && v.Op != ir.Splat &&
			(v.Op.Is(ir.Reads) || v.Type.IsVector() || v.Kind().IsFloat() ||
				slices.ContainsFunc(v.Args, n.isFed))
		n.fed[v] = fed
	}
	return fed
}

// held is the lane size that v is at hand in. To go below it would cost a conversion.
func (n *narrower) held(v *ir.Value) int {
	switch v = v.Resolve(); {
	case !n.isFed(v):
		return 0
	case isIntegerCast(v) && v.Args[0].Kind().Size() <= v.Kind().Size():
		return n.held(v.Args[0])
	case v.Kind() == ir.Bool && len(v.Args) > 0 && v.Op != ir.Phi:
		return n.held(v.Args[0])
	}
	return v.Kind().Size()
}

// kindFor is the least kind, of at least size bytes, that holds a range.
func kindFor(r facts.Range, size int) ir.Kind {
	for ; size < 8; size *= 2 {
		for _, signed := range []bool{size >= 4, size < 4} {
			if k := ir.IntegerKind(size, signed); r.Fits(k) {
				return k
			}
		}
	}
	return ir.Int64
}

// choose is the kind that v is best computed in.
func (n *narrower) choose(v *ir.Value) ir.Kind {
	size := 0
	for _, arg := range v.Args {
		size = max(size, n.held(arg))
	}
	if size == 0 && v.Op != ir.Phi && (v.Op != ir.And || v.Args[1].Op != ir.Const) {
		return ir.Int64 // counters are the vectoriser's to narrow
	}
	if v.Op == ir.Mul || v.Op == ir.Div || v.Op == ir.Rem {
		size = max(size, 2) // no target multiplies bytes
	}
	size = max(size, 1)
	if wraps(v) {
		k := kindFor(n.ranges.Of(v), size)
		if v.ID < len(n.needed) && max(size, n.needed[v.ID]) < k.Size() {
			return ir.IntegerKind(max(size, n.needed[v.ID]), false)
		}
		return k
	}
	r := n.ranges.Of(v.Args[0])
	for _, arg := range data(v) {
		r = r.Join(n.ranges.Of(arg))
	}
	if v.Kind() != ir.Bool {
		r = r.Join(n.ranges.Of(v))
	}
	return kindFor(r, size)
}

func (n *narrower) value(b *ir.Builder, v *ir.Value, l *ir.Loop) *ir.Value {
	if len(v.Args) == 0 || !v.Args[len(v.Args)-1].Kind().IsInteger() || n.offsets[min(v.ID, len(n.offsets)-1)] {
		return nil
	}
	if w := n.idiom(b, v); w != nil {
		return w
	}
	switch v.Op {
	case ir.Min, ir.Max, ir.Abs:
	case ir.ShiftRight, ir.Div, ir.Rem:
		if by, ok := v.Args[1].ConstInt(); !ok || by <= 0 || by > 1<<31 {
			return nil
		}
	case ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual:
		n.clampInvariant(b, v, l)
	default:
		if !wraps(v) {
			return nil
		}
	}
	k := n.choose(v)
	if k.Size() >= v.Args[len(v.Args)-1].Kind().Size() {
		return nil
	}
	args := slices.Clone(v.Args)
	for i, arg := range args {
		if count, ok := arg.ConstBits(); ok && i == 1 && (v.Op == ir.ShiftLeft || v.Op == ir.ShiftRight) {
			args[i] = b.Const(arg.Type.With(k), min(count, uint64(k.Bits())))
		} else if arg.Kind() != ir.Bool {
			args[i] = cast(b, k, arg)
		}
	}
	if v.Kind() == ir.Bool {
		return b.Op(v.Op, args...)
	}
	return b.Convert(v.Kind(), b.Op(v.Op, args...))
}

// cast converts v to the narrower kind k, from where it was extended if it was.
func cast(b *ir.Builder, k ir.Kind, v *ir.Value) *ir.Value {
	for isIntegerCast(v) && v.Kind().Size() >= k.Size() {
		v = v.Args[0].Resolve()
	}
	if v.Op == ir.Splat {
		return b.Splat(b.Convert(k, v.Args[0]), v.Type.Lanes)
	}
	return b.Convert(k, v)
}

// clampInvariant bounds the wide, invariant side of a comparison to just beyond
// the range of the other, which changes no answer.
func (n *narrower) clampInvariant(b *ir.Builder, v *ir.Value, l *ir.Loop) {
	for i, fixed := range v.Args {
		other := v.Args[1-i]
		r := n.ranges.Of(other)
		if l.Contains(fixed.Block) || fixed.Op == ir.Const || v.Type.IsVector() || !fixed.Kind().IsSigned() || r == facts.Unknown {
			continue
		}
		r = facts.Range{Lo: r.Lo - 1, Hi: r.Hi + 1}
		if n.isFed(other) && kindFor(r, n.held(other)).Size() < fixed.Kind().Size() {
			v.Args[i] = b.OpInt(ir.Max, b.OpInt(ir.Min, fixed, r.Hi), r.Lo)
			n.ranges[v.Args[i]] = r
		}
	}
}

// phi narrows a Phi that joins branches within a loop.
func (n *narrower) phi(v *ir.Value) bool {
	b, l := v.Block, n.nest.Of(v.Block)
	if l == nil || l.Header == b || !v.Kind().IsInteger() || n.offsets[v.ID] {
		return false
	}
	k := n.choose(v)
	if k.Size() >= v.Kind().Size() || n.ranges.Of(v).Fits(k) && !n.isFed(v) && n.needed[v.ID] > k.Size() {
		return false
	}
	narrowed := b.NewPhi(v.Type.With(k))
	for i, pred := range b.Preds {
		narrowed.Args = append(narrowed.Args, cast(&ir.Builder{Block: pred, Pos: v.Pos}, k, v.Args[i].Resolve()))
	}
	// v becomes the extension of the new Phi, and moves behind the others.
	phis := len(b.Phis())
	i := slices.Index(b.Values, v)
	b.Values[i], b.Values[phis-1] = b.Values[phis-1], v
	v.Op, v.Args = ir.Convert, []*ir.Value{narrowed}
	delete(n.ranges, v)
	n.fed[v], n.fed[narrowed] = true, true
	return true
}

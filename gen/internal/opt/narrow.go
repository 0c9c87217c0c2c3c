package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// narrower computes the integers of loops in the smallest lanes that give the same result.
type narrower struct {
	nest    *ir.Nest
	ranges  facts.Ranges
	needed  []int                 // by ID, the low bits that the users read
	offsets []bool                // by ID, part of an address
	indexes []bool                // by ID, on the way to one
	totals  map[*ir.Value]bool    // a sum or a choice that only its loop's result is read of, which the vectoriser narrows better
	settled map[*ir.Value]ir.Kind // of the updates of a carried integer, which keep to its kind so that the vectoriser knows them
	fed     map[*ir.Value]bool
}

func newNarrower(f *ir.Func, nest *ir.Nest) *narrower {
	n := &narrower{nest: nest, ranges: facts.Ranges{}, fed: map[*ir.Value]bool{}, totals: map[*ir.Value]bool{}, settled: map[*ir.Value]ir.Kind{}}
	n.findNeeds(f)
	for _, l := range nest.All {
		n.findCarried(l)
	}
	return n
}

func narrow(f *ir.Func) bool {
	n := newNarrower(f, f.SimplifyLoops())
	for _, l := range n.nest.All {
		if l.Parent == nil {
			n.ranges.BoundCarried(l)
		}
	}
	changed := n.blocks(f.Blocks)
	f.Clean()
	return changed
}

func (n *narrower) blocks(blocks []*ir.Block) (changed bool) {
	for v := range (&ir.Func{Blocks: blocks}).Values {
		if v.Op == ir.Add && v.Kind().IsInteger() {
			n.ranges.Of(v) // while its operands can still be told to be a blend
		}
	}
	for _, b := range blocks {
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
	return changed
}

// isFed reports whether v takes its lanes from data, rather than from counters and invariants.
func (n *narrower) isFed(v *ir.Value) bool {
	v = v.Resolve()
	fed, ok := n.fed[v]
	if !ok {
		n.fed[v] = false
		fed = n.nest.Of(v.Block) != nil && v.Op != ir.Const && v.Op != ir.Splat &&
			(v.Op.Is(ir.Reads) || v.Type.IsVector() || v.Kind().IsFloat() || n.isSquare(v) ||
				slices.ContainsFunc(v.Args, n.isFed))
		n.fed[v] = fed
	}
	return fed
}

// isSquare reports whether v is a product of two values that change in its loop, and so has no step even if they do.
func (n *narrower) isSquare(v *ir.Value) bool {
	l := n.nest.Of(v.Block)
	return v.Op == ir.Mul && len(l.Children) == 0 && all(v.Args, func(arg *ir.Value) bool { return arg.Op != ir.Const && l.Contains(arg.Block) })
}

// held is the lane size that v is at hand in. To go below it would cost a conversion.
func (n *narrower) held(v *ir.Value) int {
	switch v = v.Resolve(); {
	case !n.isFed(v):
		return 0
	case isIntegerCast(v) && v.Args[0].Kind().Size() <= v.Kind().Size():
		return n.held(v.Args[0])
	case v.Op.Is(ir.Compares):
		return max(n.held(v.Args[0]), n.held(v.Args[1]))
	case v.Kind() == ir.Bool && len(v.Args) > 0 && v.Op != ir.Phi:
		return n.held(v.Args[0])
	}
	return v.Kind().Size()
}

// KindFor is the least kind, of at least size bytes, that holds a range.
func KindFor(r facts.Range, size int) ir.Kind {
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
	if size == 0 && n.isSquare(v) {
		size = 4
	}
	if k, ok := n.settled[v]; ok {
		return k
	}
	if size == 0 && v.Op != ir.Phi && (v.Op != ir.And || v.Args[1].Op != ir.Const) {
		return ir.Int64 // counters are the vectoriser's to narrow
	}
	if v.Op == ir.Mul || v.Op == ir.Div || v.Op == ir.Rem {
		size = max(size, 2) // no target multiplies bytes
	}
	size = max(size, 1)
	k := KindFor(span(n.ranges, v), size)
	if low := ir.IntegerKind(max(size, (n.readBits(v)+7)/8), false); low.Size() < k.Size() {
		return low
	}
	return k
}

// readBits is how many low bits of its operands decide all that the users of v read.
func (n *narrower) readBits(v *ir.Value) int {
	if v.ID >= len(n.needed) {
		return 64
	}
	return min(max(n.needed[v.ID], lowBits(v, n.needed[v.ID])), 64)
}

// span is what lanes must hold to compute all the bits of v.
func span(ranges facts.Ranges, v *ir.Value) facts.Range {
	if wraps(v) {
		return ranges.Of(v)
	}
	r := ranges.Of(v.Args[0])
	for _, arg := range data(v) {
		r = r.Join(ranges.Of(arg))
	}
	if v.Kind() != ir.Bool {
		r = r.Join(ranges.Of(v))
	}
	return r
}

// narrows reports whether v is an operation on integers that narrower lanes may be able to do.
func narrows(v *ir.Value) bool {
	exact := v.Op.Is(ir.Compares) || slices.Contains([]ir.Op{ir.Min, ir.Max, ir.Abs, ir.ShiftRight, ir.Div, ir.Rem}, v.Op)
	return wraps(v) || exact && v.Args[0].Kind().IsInteger()
}

func (n *narrower) value(b *ir.Builder, v *ir.Value, l *ir.Loop) *ir.Value {
	if len(v.Args) == 0 || !v.Args[len(v.Args)-1].Kind().IsInteger() || n.offsets[min(v.ID, len(n.offsets)-1)] {
		return nil
	}
	if w := n.idiom(b, v); w != nil {
		return w
	}
	// A constant that is added to an index stays in sight, so that neighbours are known as such.
	if !narrows(v) || v.Op == ir.Add && !v.Type.IsVector() && v.Args[1].Op == ir.Const && v.ID < len(n.indexes) && n.indexes[v.ID] {
		return nil
	}
	if v.Op.Is(ir.Compares) {
		n.clampInvariant(b, v, l)
	}
	k := n.choose(v)
	if k.Size() >= v.Args[len(v.Args)-1].Kind().Size() {
		return nil
	}
	args := slices.Clone(v.Args)
	for i, arg := range args {
		if isShift(v) && i == 1 {
			args[i] = n.count(b, k, arg)
		} else if arg.Kind() != ir.Bool {
			args[i] = cast(b, k, arg)
		}
	}
	if v.Kind() == ir.Bool {
		return b.Op(v.Op, args...)
	}
	return b.Convert(v.Kind(), b.Op(v.Op, args...))
}

// count is a shift count in the narrower kind k, where it must not wrap.
func (n *narrower) count(b *ir.Builder, k ir.Kind, v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.Splat:
		return b.Splat(n.count(b, k, v.Args[0]), v.Type.Lanes)
	case v.Op != ir.Const && n.ranges.Of(v).Fits(k.Unsigned()):
		return cast(b, k, v)
	}
	return b.Convert(k, b.OpInt(ir.Min, b.Convert(v.Kind().Unsigned(), v), int64(k.Bits())))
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
		if n.isFed(other) && KindFor(r, n.held(other)).Size() < fixed.Kind().Size() {
			v.Args[i] = b.OpInt(ir.Max, b.OpInt(ir.Min, fixed, r.Hi), r.Lo)
			n.ranges[v.Args[i]] = r
		}
	}
}

// phi narrows a Phi that joins branches within a loop, or that carries data.
func (n *narrower) phi(v *ir.Value) bool {
	b, l := v.Block, n.nest.Of(v.Block)
	if l == nil || !v.Kind().IsInteger() || n.offsets[v.ID] {
		return false
	}
	r, k := n.ranges.Of(v), n.choose(v)
	if l.Header == b {
		if v.Type != ir.Int64.Scalar() || !n.fed[v] || n.totals[v] || n.indexes[v.ID] || widestLoad(l) == 8 {
			return false
		}
		steps := slices.DeleteFunc(newRecurrence(l, v).steps, func(step *ir.Value) bool { return step.Args[len(step.Args)-1].Kind() == ir.Bool })
		if !r.Fits(ir.Int32) || !all(steps, func(step *ir.Value) bool { return narrows(step) && span(n.ranges, step).Fits(ir.Int32) }) {
			return false
		}
		k = ir.Int32
		for _, step := range steps {
			n.settled[step] = k
		}
	}
	if k.Size() >= v.Kind().Size() || r.Fits(k) && !n.isFed(v) && n.needed[v.ID] > k.Bits() {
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
	if delete(n.ranges, v); l.Header == b {
		n.ranges[narrowed] = r
	}
	narrowed.Name = v.Name
	n.fed[v], n.fed[narrowed] = true, true
	return true
}

// widestLoad is the size of the widest lanes that a loop reads, or 1.
func widestLoad(l *ir.Loop) int {
	widest := 1
	for v := range l.Values {
		if v.Op == ir.Load {
			widest = max(widest, v.Kind().Size())
		}
	}
	return widest
}

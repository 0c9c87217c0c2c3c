package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A narrower computes the integers of loops in the smallest lanes that give the same result. Lanes are
// wide enough if they hold the range of an operation, which [facts.Ranges] knows, or all its demanded bits.
type narrower struct {
	nest     *ir.Nest
	ranges   facts.Ranges
	demanded demandedBits

	offsets  map[*ir.Value]bool    // are added to a pointer, and so stay 64 bits wide
	indexes  map[*ir.Value]bool    // lie on the way to such an offset
	totals   map[*ir.Value]bool    // belong to a reduction or a choice, whose partial results its recipe narrows better
	updates  map[*ir.Value]ir.Kind // of a recurrence, which keep to its kind so that the vectoriser knows them
	fromData map[*ir.Value]bool    // see [narrower.isData]
}

func newNarrower(f *ir.Func, nest *ir.Nest) *narrower {
	n := &narrower{
		nest: nest, ranges: facts.Ranges{}, demanded: findDemandedBits(f),
		offsets: map[*ir.Value]bool{}, indexes: map[*ir.Value]bool{}, totals: map[*ir.Value]bool{},
		updates: map[*ir.Value]ir.Kind{}, fromData: map[*ir.Value]bool{},
	}
	n.findIndexes(f)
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
	changed := n.rewrite(f)
	f.Clean()
	return changed
}

func (n *narrower) rewrite(f *ir.Func) (changed bool) {
	for v := range f.Values {
		if v.Op == ir.Add && v.Kind().IsInteger() {
			n.ranges.Of(v) // The weights of a blend can be told only before they are narrowed.
		}
	}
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
	return changed
}

// sizeAtHand is the lane size that v is at hand in. To go below it would cost a conversion.
func (n *narrower) sizeAtHand(v *ir.Value) int {
	switch v = v.Resolve(); {
	case !n.isData(v):
		return 0
	case isIntegerCast(v) && v.Args[0].Kind().Size() <= v.Kind().Size():
		return n.sizeAtHand(v.Args[0])
	case v.Op.Is(ir.Compares):
		return max(n.sizeAtHand(v.Args[0]), n.sizeAtHand(v.Args[1]))
	case v.Kind() == ir.Bool && len(v.Args) > 0 && v.Op != ir.Phi:
		return n.sizeAtHand(v.Args[0])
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
		size = max(size, n.sizeAtHand(arg))
	}
	if size == 0 && n.isSquare(v) {
		size = 4
	}
	if k, ok := n.updates[v]; ok {
		return k
	}
	if size == 0 && v.Op != ir.Phi && (v.Op != ir.And || v.Args[1].Op != ir.Const) {
		return ir.Int64 // A counter keeps its form until the loop is vector code: see [rebase].
	}
	if v.Op == ir.Mul || v.Op == ir.Div || v.Op == ir.Rem {
		size = max(size, 2) // No target multiplies bytes.
	}
	size = max(size, 1)
	k := KindFor(span(n.ranges, v), size)
	if low := ir.IntegerKind(max(size, (n.demanded.toCompute(v)+7)/8), false); low.Size() < k.Size() {
		return low
	}
	return k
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
	if len(v.Args) == 0 || !v.Args[len(v.Args)-1].Kind().IsInteger() || n.offsets[v] {
		return nil
	}
	if w := n.idiom(b, v); w != nil {
		return w
	}
	// A constant that is added to an index stays in sight, so that neighbours are known as such.
	if !narrows(v) || v.Op == ir.Add && !v.Type.IsVector() && v.Args[1].Op == ir.Const && n.indexes[v] {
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
	case v.Op != ir.Const && n.ranges.Of(v).Fits(k.Signed()):
		v = cast(b, k, v) // A negative count is still too great, as an unsigned one.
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
		if n.isData(other) && KindFor(r, n.sizeAtHand(other)).Size() < fixed.Kind().Size() {
			v.Args[i] = b.OpInt(ir.Max, b.OpInt(ir.Min, fixed, r.Hi), r.Lo)
			n.ranges[v.Args[i]] = r
		}
	}
}

// phi narrows a Phi that joins branches within a loop, or that carries data.
func (n *narrower) phi(v *ir.Value) bool {
	b, l := v.Block, n.nest.Of(v.Block)
	if l == nil || !v.Kind().IsInteger() || n.offsets[v] {
		return false
	}
	r, k := n.ranges.Of(v), n.choose(v)
	if l.Header == b {
		if v.Type != ir.Int64.Scalar() || !n.fromData[v] || n.totals[v] || n.indexes[v] || widestLoad(l) == 8 {
			return false
		}
		steps := slices.DeleteFunc(newRecurrence(l, v).steps, func(step *ir.Value) bool { return step.Args[len(step.Args)-1].Kind() == ir.Bool })
		if !r.Fits(ir.Int32) || !all(steps, func(step *ir.Value) bool { return narrows(step) && span(n.ranges, step).Fits(ir.Int32) }) {
			return false
		}
		k = ir.Int32
		for _, step := range steps {
			n.updates[step] = k
		}
	}
	if k.Size() >= v.Kind().Size() || r.Fits(k) && !n.isData(v) && n.demanded.of(v) > k.Bits() {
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
	n.fromData[v], n.fromData[narrowed] = true, true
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

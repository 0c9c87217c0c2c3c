package roll

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A doubleSum is a running total that is only summed in turn, as in the checksums of Fletcher and Adler: "inner += x; outer += inner".
// Over n iterations the outer grows by n times the last inner, less each x times the number of its
// iteration. That leaves two plain sums, where the vectoriser would need a scan. It is exact, since all of it wraps alike.
type doubleSum struct {
	inner, outer *ir.Value
	term         *ir.Value // x
	lags         bool      // the outer takes the inner from before its update
}

// stripLength is the most iterations whose numbers fit in an int16, so that a vector multiplies and adds pairs of them at once.
const stripLength = 1 << 15

// sumsTotal reports whether a Phi adds up the values of another that is no counter.
func sumsTotal(outer *ir.Value) bool {
	return outer.Args[1].Op == ir.Add && slices.ContainsFunc(outer.Block.Phis(), func(inner *ir.Value) bool {
		_, counts := facts.Step(inner)
		return inner != outer && !counts && slices.ContainsFunc(outer.Args[1].Args, func(v *ir.Value) bool { return v == inner || v == inner.Args[1] })
	})
}

func (m *match) doubleSums() (sums []doubleSum) {
	for _, outer := range m.variables {
		if m.updates[outer] != nil || len(m.terms[outer]) != m.copies || outer.Args[1].Op != ir.Add || outer.Kind().Size() < 4 {
			continue
		}
		summed := m.terms[outer][0]
		for _, inner := range m.variables {
			update := m.updates[inner]
			if update == nil || update.Op != ir.Add || inner.Type != outer.Type || summed != inner && summed != update {
				continue
			}
			if i := slices.Index(update.Args, inner); i >= 0 && m.readers(inner)+m.readers(update) == 3 {
				sums = append(sums, doubleSum{inner, outer, update.Args[1-i], summed == inner})
			}
		}
	}
	return sums
}

// readers counts the uses of a model in the rolled loop.
func (m *match) readers(model *ir.Value) (n int) {
	var operands []*ir.Value
	seen := map[*ir.Value]bool{}
	for _, l := range m.likenesses {
		if l.model.Op != ir.Phi && !seen[l.model] {
			seen[l.model], operands = true, append(operands, l.model.Args...)
		}
	}
	for _, phi := range m.variables {
		if update := m.updates[phi]; update != nil {
			operands = append(operands, update)
		} else {
			operands = append(operands, m.terms[phi][:len(m.terms[phi])/m.copies]...)
		}
	}
	for _, v := range operands {
		n += terse.If(v == model, 1, 0)
	}
	return n
}

// strips builds so many iterations in strips, and brings each outer sum up to date after each. It returns the header of a strip.
func (w *writer) strips(count *ir.Value) (header *ir.Block) {
	b := w.b
	done := b.NewVar(b.Int64(0))
	b.Pos = w.Body.Pos
	b.Repeat(func() *ir.Value {
		first := b.Get(done)
		n := b.OpInt(ir.Min, b.Op(ir.Sub, count, first), stripLength)
		before := terse.Map(w.sums, func(s doubleSum) *ir.Value { return b.Get(w.carried[s.inner]) })
		weighted := terse.Map(w.sums, func(s doubleSum) *ir.Var { return &ir.Var{Type: s.outer.Type, Name: s.outer.Name} })
		for _, sum := range weighted {
			b.Set(sum, b.Int(sum.Type, 0))
		}
		header = w.loop(first, n, func() {
			for i, s := range w.sums {
				number := b.Convert(s.outer.Kind(), b.OpInt(ir.And, w.counter, stripLength-1))
				b.Set(weighted[i], b.Op(ir.Add, b.Get(weighted[i]), b.Op(ir.Mul, w.value(s.term), number)))
			}
		})
		for i, s := range w.sums {
			inner := b.Get(w.carried[s.inner])
			growth := b.Op(ir.Sub, b.Op(ir.Mul, b.Convert(inner.Kind(), n), inner), b.Get(weighted[i]))
			if s.lags {
				growth = b.Op(ir.Sub, growth, b.Op(ir.Sub, inner, before[i]))
			}
			b.Set(w.carried[s.outer], b.Op(ir.Add, b.Get(w.carried[s.outer]), growth))
		}
		b.Set(done, b.Op(ir.Add, first, n))
		return b.Op(ir.Less, b.Get(done), count)
	})
	return header
}

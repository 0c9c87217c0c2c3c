package vectorize

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/reshape"
)

// OrderSums makes portable code take its marked sums in the fixed order. Each
// loop gets two copies in front of it, for the long blocks and for the short.
func OrderSums(f *ir.Func) {
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value { return b.Fold(v.Op, v.Type, v.Aux, v.Args) })
	for _, l := range f.SimplifyLoops().All {
		if len(l.Reordered()) > 0 {
			orderInStages(l)
		}
	}
	dropMarks(f)
	reshape.UnrollRunningTotals(f)
}

// stager builds the copies of one loop.
type stager struct {
	*ir.Builder
	loop  *ir.Loop
	sums  []*ir.Value
	state map[*ir.Value]*ir.Var // of the other Phis, as the next iteration finds them
	done  *ir.Var               // the number of iterations that have run
	n     *ir.Value             // and of those that will
}

func orderInStages(l *ir.Loop) {
	header, latch := l.Header, l.Latch()
	exit := latch.SplitEdge(l.Exits()[0].To)
	results := header.Func.Seal(l.Blocks)
	end := ir.At(latch.SplitEdge(exit))

	s := &stager{Builder: ir.At(l.Preheader()), loop: l, sums: l.Reordered(), state: map[*ir.Value]*ir.Var{}}
	rest := s.NewBlock()
	s.Block.Succs, header.Preds[0], rest.Succs = nil, rest, []*ir.Block{header}
	mark := s.sums[0].Args[0]
	s.n = mark.Args[1]
	s.done = s.NewVar(s.Int(s.n.Type, 0))
	for _, phi := range header.Phis() {
		if slices.Contains(s.sums, phi) {
			continue
		}
		s.state[phi] = s.NewVar(phi.Args[0])
		s.state[phi].Name = phi.Name
		if n := s.countsTo(phi); n != nil {
			s.done, s.n = s.state[phi], n
		}
		phi.Args[0] = ir.At(rest).Get(s.state[phi])
	}

	var totals []*ir.Var // of the whole blocks
	for i, phi := range s.sums {
		totals = append(totals, s.NewVar(s.Identity(s.op(i), phi.Type)))
		totals[i].Name = phi.Name + "Blocks"
	}
	s.If(s.reaches(ir.ShortBlock), func() {
		halved := s.arrays(ir.ShortBlock, "Halved")
		s.If(s.reaches(mark.Int), func() { s.halve(halved, s.stage(mark.Int, "Long"), mark.Int) })
		for i, short := range s.stage(ir.ShortBlock, "Short") {
			t := s.sums[i].Kind().Vector(ir.ShortBlock)
			both := s.Op(s.op(i), s.Typed(ir.Load, t, halved[i]), s.Typed(ir.Load, t, short))
			s.Set(totals[i], s.Extract(s.Halve(s.op(i), both, 1), 0))
		}
		finished := ir.At(s.NewBlock())
		s.LeaveIf(s.Op(ir.Equal, s.Get(s.done), s.n), finished.Block)
		for i, phi := range s.sums {
			if result := results[phi.Args[1]]; result != nil {
				finished.Set(result, phi.Args[0])
				end.Set(result, end.Op(s.op(i), end.Get(totals[i]), end.Get(result)))
			}
		}
		finished.Jump(end.Block)
	})
	s.Jump(rest)
}

// countsTo is n if phi is the i of "for i := 0; i < n; i++", and otherwise nil.
func (s *stager) countsTo(phi *ir.Value) *ir.Value {
	step, _ := facts.Step(phi)
	latch := s.loop.Latch()
	test := latch.Controls[0]
	if step != 1 || !phi.Args[0].IsInt(0) || phi.Kind() != ir.Int || test.Op != ir.Less || test.Args[0] != phi.Args[1] || latch.Succs[0] != phi.Block {
		return nil
	}
	switch n := test.Args[1]; {
	case !s.loop.Contains(n.Block):
		return n
	case n.Op == ir.Const, n.Op == ir.Len && !s.loop.Contains(n.Args[0].Block):
		return s.Emit(n.Op, n.Type, n.Aux, n.Args...)
	}
	return nil
}

func (s *stager) op(sum int) ir.Op { return ir.Op(s.sums[sum].Args[0].Name) }

func (s *stager) reaches(terms int) *ir.Value {
	return s.Op(ir.LessEqual, s.Int(s.n.Type, int64(terms)), s.n)
}

// arrays is an array of partial sums for each sum, with no terms in them yet.
func (s *stager) arrays(size int, suffix string) (arrays []*ir.Value) {
	for i, phi := range s.sums {
		array := types.NewArray(types.Universe.Lookup(phi.Kind().String()).Type(), int64(size))
		symbol := &ir.Symbol{Name: phi.Name + suffix, Size: ir.Sizeof(array), Go: array}
		arrays = append(arrays, s.Emit(ir.Local, ir.Ref.Scalar(), ir.Aux{Symbol: symbol, Go: types.NewPointer(array)}))
		s.Op(ir.Store, arrays[i], s.Identity(s.op(i), phi.Kind().Vector(size)))
	}
	return arrays
}

func element(b *ir.Builder, array, i *ir.Value) *ir.Value {
	return b.Emit(ir.Element, array.Type, ir.Aux{Go: types.NewPointer(ir.ElemOf(array.Go)), InRange: true}, array, i)
}

// halve does what [ir.Builder.Halve] does, from each array of the given size into one of a short block, lane by lane.
func (s *stager) halve(to, from []*ir.Value, size int) {
	s.Times(ir.ShortBlock, "lane", func(lane *ir.Value) {
		for i, phi := range s.sums {
			var part func(offset, width int) *ir.Value // once the array has been halved to that width
			part = func(offset, width int) *ir.Value {
				if width == size {
					return s.Typed(ir.Load, phi.Type, element(s.Builder, from[i], s.OpInt(ir.Add, lane, int64(offset))))
				}
				return s.Op(s.op(i), part(offset, 2*width), part(offset+width, 2*width))
			}
			x := part(0, ir.ShortBlock)
			s.Op(ir.Store, element(s.Builder, to[i], lane), x)
		}
	})
}

// stage runs the whole blocks of a size that are left, and returns the arrays of partial sums.
func (s *stager) stage(size int, suffix string) []*ir.Value {
	header, latch := s.loop.Header, s.loop.Latch()
	arrays := s.arrays(size, suffix)
	limit, top, after := s.OpInt(ir.AndNot, s.n, int64(size-1)), s.NewBlock(), s.NewBlock()
	limit.Name = "end"
	s.Enter(top)
	done := s.Get(s.done)
	body := s.NewBlock()
	s.Branch(s.Op(ir.Less, done, limit), body, after)
	s.Block = body

	c := header.Func.CopyRegion(s.loop.Blocks)
	bottom := ir.At(c.Blocks[latch])
	slot := func(b *ir.Builder, array *ir.Value) *ir.Value {
		return element(b, array, b.OpInt(ir.And, done, int64(size-1)))
	}
	bottom.Set(s.done, bottom.OpInt(ir.Add, done, 1))
	for _, phi := range header.Phis() {
		if i := slices.Index(s.sums, phi); i >= 0 {
			c.Of(phi).Replace(s.Typed(ir.Load, phi.Type, slot(s.Builder, arrays[i])))
			c.Of(phi.Args[1]).Name = ""
			bottom.Op(ir.Store, slot(bottom, arrays[i]), c.Of(phi.Args[1]))
		} else {
			c.Of(phi).Replace(s.Get(s.state[phi]))
			bottom.Set(s.state[phi], c.Of(phi.Args[1]))
		}
	}
	s.Jump(c.Blocks[header])
	bottom.Block.Unlink(latch.Succs[1-slices.Index(latch.Succs, header)])
	bottom.Block.Redirect(c.Blocks[header], top)

	s.Block = after
	return arrays
}

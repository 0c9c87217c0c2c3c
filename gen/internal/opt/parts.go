package opt

import "github.com/lanes/lanes/gen/internal/ir"

// expectWholeParts gives each LoadPart and StorePart of a loop a quick way for
// a whole vector, which all iterations but the last usually have.
func expectWholeParts(f *ir.Func) {
	nest, inLoop := f.Loops(), map[*ir.Value]bool{}
	for v := range f.Values {
		if (v.Op == ir.LoadPart || v.Op == ir.StorePart) && nest.Of(v.Block) != nil {
			inLoop[v] = true
		}
	}
	if len(inLoop) == 0 {
		return
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !inLoop[v] {
			return nil
		}
		last := len(v.Args) - 1
		room, t, whole := v.Args[last], v.Type, ir.Load
		if v.Op == ir.StorePart {
			t, whole = v.Args[1].Type, ir.Store
		}
		if room.Op == ir.Min && room.Args[1].IsInt(int64(t.Lanes)) {
			room = room.Args[0]
		}
		loaded := &ir.Var{Type: v.Type}
		keep := func(x *ir.Value) {
			if whole == ir.Load {
				b.Set(loaded, x)
			}
		}
		b.IfElse(b.Op(ir.LessEqual, b.Int(room.Type, int64(t.Lanes)), room),
			func() { keep(b.Emit(whole, v.Type, ir.Aux{Unbounded: v.Unbounded}, v.Args[:last]...)) },
			func() {
				b.Block.Unlikely = true
				keep(b.Emit(v.Op, v.Type, v.Aux, v.Args...))
			})
		if whole == ir.Load {
			return b.Get(loaded)
		}
		v.Remove()
		return nil
	})
}

package generic

import "github.com/lanes/lanes/gen/internal/ir"

// orderByLane moves the lanes of vectors, which are the values from the ID first on, to where they are needed.
// Go keeps to the order that is written, and has too few registers for every lane of one step at once.
func orderByLane(f *ir.Func, first int) {
	placed, needed := make([]bool, f.NumValues), make([]bool, f.NumValues)
	for v := range f.Values {
		for _, arg := range v.Args {
			needed[arg.ID] = needed[arg.ID] || v.Op != ir.Phi && arg.Block == v.Block
		}
	}
	for _, b := range f.Blocks {
		var loads []*ir.Value // that may still be waiting
		var place func(values ...*ir.Value)
		place = func(values ...*ir.Value) {
			for _, v := range values {
				if v.Block != b || v.Op == ir.Phi || placed[v.ID] {
					continue
				}
				placed[v.ID] = true
				if place(v.Args...); v.Op.Is(ir.Writes) {
					place(loads...)
					loads = nil
				}
				b.Values = append(b.Values, v)
			}
		}
		body := b.Body()
		b.Values = b.Phis()
		for _, v := range body {
			switch waits := v.ID >= first && needed[v.ID]; {
			case waits && v.Op == ir.Load && !v.Args[0].MayBeNil():
				loads = append(loads, v)
			case !waits || v.HasEffect() || v.MayTrap():
				place(v)
			}
		}
	}
}

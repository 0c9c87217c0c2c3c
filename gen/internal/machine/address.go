package machine

import "github.com/lanes/lanes/gen/internal/ir"

// Address is Base + Index<<Shift + Offset.
type Address struct {
	Base   *ir.Value // nil for the stack pointer
	Index  *ir.Value // an Int64, or nil
	Shift  int       // from 0 to 3
	Offset int       // less than 1<<30 either way
}

const maxOffset = 1 << 28

// Displace splits a pointer into a base and a constant offset. The base is nil for the stack pointer.
func (s *Selector) Displace(p *ir.Value) (base *ir.Value, offset int) { return s.displace(p, 0) }

func (s *Selector) displace(p *ir.Value, offset int) (*ir.Value, int) {
	for p.Op == ir.AddPtr {
		n, ok := p.Args[1].ConstInt()
		if sum := int64(offset) + n; !ok || sum <= -maxOffset || sum >= maxOffset {
			break
		}
		p, offset = p.Args[0], offset+int(n)
	}
	// go vet objects to an offset beyond the frame, even if an index undoes it or the code never runs.
	if p.Op == ir.Local && 0 <= offset && offset < p.Symbol.Size {
		return nil, offset + s.frame.locals[p.Symbol]
	}
	return p, offset
}

// Address takes a pointer apart. An index that was added outside the current loop stays in the base.
func (s *Selector) Address(p *ir.Value) Address {
	base, offset := s.Displace(p)
	if base == nil || base.Op != ir.AddPtr || base.Args[1].Op == ir.Const || s.Hoisted(base) {
		return Address{Base: base, Offset: offset}
	}
	a := Address{Index: base.Args[1]}
	a.Base, a.Offset = s.displace(base.Args[0], offset)
	if a.Index.Op == ir.ShiftLeft {
		if n, ok := a.Index.Args[1].ConstInt(); ok && 0 <= n && n <= 3 {
			a.Index, a.Shift = a.Index.Args[0], int(n)
		}
	}
	return a
}

// Hoisted reports whether v is computed outside the loop of the value being lowered.
func (s *Selector) Hoisted(v *ir.Value) bool { return !s.nest.Of(s.block).Contains(v.Block) }

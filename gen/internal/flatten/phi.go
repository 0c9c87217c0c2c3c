package flatten

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A carried is a Phi of Refs, as variables. Its pointer is a root and an
// offset, so that a Ptr that passes through a Phi always points into its object.
type carried struct {
	origin *ir.Value // the Ref that all its values derive from, if there is one
	root   *ir.Var   // otherwise
	words  []*ir.Var // the offset, then the length and capacity if it has them
}

// demotePhis replaces each Phi of Refs by a variable, since only those can be rewritten in order.
func (s *flattener) demotePhis() {
	for _, block := range s.f.Blocks {
		var scalars, gets []*ir.Value
		for _, phi := range block.Phis() {
			if phi.Kind() == ir.Ref {
				gets = append(gets, phi)
			} else {
				scalars = append(scalars, phi)
			}
		}
		block.Values = slices.Concat(scalars, gets, block.Body())
		for _, phi := range gets {
			variable := &ir.Var{Type: phi.Type, Go: phi.Go}
			s.phis[variable] = s.newCarried(phi)
			for i, pred := range block.Preds {
				ir.At(pred).Set(variable, phi.Args[i])
			}
			phi.Op, phi.Args, phi.Var = ir.Get, nil, variable
		}
	}
}

func (s *flattener) newCarried(phi *ir.Value) *carried {
	c := &carried{origin: s.origins[phi]}
	if c.origin == phi {
		c.origin, c.root = nil, &ir.Var{Type: ir.Ptr.Scalar(), Name: phi.Name}
	}
	for _, part := range []string{"_offset", "_len", "_cap"}[:words(phi.Go)] {
		c.words = append(c.words, &ir.Var{Type: ir.Int64.Scalar(), Name: phi.Name + part})
	}
	return c
}

// findOrigins maps each Ref to the one that it derives from on every path. A
// Phi where different ones meet is its own origin.
func (s *flattener) findOrigins() {
	s.origins = map[*ir.Value]*ir.Value{}
	mixed := map[*ir.Value]bool{}
	for settled := false; !settled; {
		// Assume that each Phi agrees with its first operand, then see which do not.
		for v := range s.f.Values {
			switch {
			case v.Kind() != ir.Ref:
			case v.Op == ir.Load || len(v.Args) == 0 || mixed[v]:
				s.origins[v] = v
			default:
				first := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return s.origins[arg] != nil })
				s.origins[v] = s.origins[v.Args[first]]
			}
		}
		settled = true
		for v := range s.f.Values {
			if v.Op == ir.Phi && !mixed[v] && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return s.origins[arg] != s.origins[v] }) {
				mixed[v], settled = true, false
			}
		}
		if !settled {
			clear(s.origins)
		}
	}
}

// carry assigns a Ref to a Phi's variable.
func (s *flattener) carry(variable *ir.Var, ref span) {
	c, root, offset := s.phis[variable], ref.ptr, s.Int64(0)
	for ; root.Op == ir.AddPtr; root = root.Args[0] {
		offset = s.Op(ir.Add, root.Args[1], offset)
	}
	if c.root != nil {
		s.Set(c.root, root)
	}
	for i, word := range c.words {
		s.Set(word, []*ir.Value{offset, ref.len, ref.cap}[i])
	}
}

// carried returns the words of what was a Phi.
func (s *flattener) carried(get *ir.Value) (parts []*ir.Value) {
	c := s.phis[get.Var]
	for _, word := range c.words {
		parts = append(parts, s.Get(word))
	}
	if c.root != nil {
		parts[0] = s.Op(ir.AddPtr, s.anchor(s.Get(c.root)), parts[0])
	} else {
		parts[0] = s.Op(ir.AddPtr, s.spans[c.origin].ptr.Root(), parts[0])
	}
	return parts
}

func (s *flattener) anchor(ptr *ir.Value) *ir.Value {
	return s.Emit(ir.Anchor, ptr.Type, ir.Aux{Int: s.spare("anchor")}, ptr)
}

// dropUnusedAnchors removes those of slices that are only measured.
func (s *flattener) dropUnusedAnchors() {
	uses, changed := s.f.Uses(), false
	for v := range s.f.Values {
		if v.Op == ir.Anchor && uses[v.ID] == 0 {
			v.Remove()
			changed = true
		}
	}
	if changed {
		s.f.Clean()
	}
}

package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Span is the entries that an access at a varying index may reach, as its check or the range of its index tells.
// All but the index is known before the loop, even for a slice that lies behind a pointer.
type Span struct {
	Root    *ir.Value
	Offsets []*ir.Value // from the root to entry 0
	Scale   int64       // the bytes from one entry to the next
	Index   *ir.Value
	Length  *ir.Value // that the index is checked against, if it is
	Most    int64     // entries that the index can reach
}

// anyNumber is the entries that an index reaches of which nothing is known.
const anyNumber = 1 << 62

// spanOf is the span of a Load or Store, or nil if that is not known.
func (p *Analysis) spanOf(v *ir.Value) *Span {
	s := &Span{Root: v.Args[0], Scale: 1, Most: anyNumber}
	for ; s.Root.Op == ir.AddPtr; s.Root = s.Root.Args[0] {
		switch offset := s.Root.Args[1]; {
		case p.isFixed(offset):
			s.Offsets = append(s.Offsets, offset)
		case s.Index != nil:
			return nil
		default:
			s.Index = offset
		}
	}
	if v.Unbounded || v.Op != ir.Load && v.Op != ir.Store || s.Index == nil || !p.isFixed(s.Root) {
		return nil
	}
	for {
		if length := p.checkedLength(s.Index, v); length != nil && p.isFixed(length) {
			s.Length = length
			break
		}
		factor, scales := facts.Factor(s.Index)
		if !scales || factor <= 0 || factor > region.GreatestStep/s.Scale || s.Index.Kind().Size() < 8 {
			break
		}
		s.Index, s.Scale = s.Index.Args[0], s.Scale*factor
	}
	s.Index = opt.Exact(p.Ranges, s.Index)
	if r := p.Ranges.Of(s.Index); r.Fits(ir.Int32) && (r.Lo >= 0 || s.Length != nil) {
		s.Most = max(r.Hi+1, 1)
	} else if s.Length == nil {
		return nil
	}
	return s
}

// checkedLength is the length that an index has been found to be below when an access runs, if any.
func (p *Analysis) checkedLength(index, access *ir.Value) *ir.Value {
	bare := func(v *ir.Value) *ir.Value {
		for factor, _ := facts.Factor(v); v.Op == ir.Bitcast && factor == 1; factor, _ = facts.Factor(v) {
			v = v.Args[0]
		}
		return opt.Exact(p.Ranges, v)
	}
	for v := range p.Values {
		if v.Op == ir.Check && v.Fault.Kind == ir.BadIndex && len(v.Args) == 3 && bare(v.Args[1]) == bare(index) &&
			p.Dom.Dominates(v.Block, access.Block) && p.Before(v, access) {
			return v.Args[2]
		}
	}
	return nil
}

// sameEntries reports whether two spans differ at most in their indices.
func (s *Span) sameEntries(t *Span) bool {
	return s.Root == t.Root && s.Scale == t.Scale && s.Length == t.Length && s.Most == t.Most && slices.EqualFunc(s.Offsets, t.Offsets, (*ir.Value).Same)
}

// isBounded reports whether the addresses that a stream reaches are known to lie between two that a test before the loop can compare.
func (s *Stream) isBounded() bool { return s.hasExtent() || s.HasSpans() }

// HasSpans reports whether every member of a stream has a span.
func (s *Stream) HasSpans() bool {
	return !slices.ContainsFunc(s.Members, func(a *Access) bool { return a.Span == nil })
}

// WidensIndex reports whether v only extends or scales the index of a table or an update, for its check or its address.
func (p *Analysis) WidensIndex(v *ir.Value) bool {
	_, scales := facts.Factor(v)
	if v.Type.Size() != 8 || !scales && (v.Op != ir.Convert || !v.Args[0].Kind().IsInteger()) || !p.Ranges.Of(v).Fits(ir.Int32) {
		return false
	}
	uses := 0
	for x := range p.Uses.Dependents(v) {
		if x.Op == ir.AddPtr && slices.ContainsFunc(p.Uses.Users[x], func(user *ir.Value) bool { return p.Tables[user] != nil || p.Updates[user] != nil }) {
			uses++
		}
	}
	return uses > 0 && p.onlyAddresses(v)
}

// onlyAddresses reports whether nothing but checks and addresses is made of v.
func (p *Analysis) onlyAddresses(v *ir.Value) bool {
	return len(p.Uses.Controls[v]) == 0 && !slices.ContainsFunc(p.Uses.Users[v], func(user *ir.Value) bool {
		_, scales := facts.Factor(user)
		passes := scales || user.Op.Is(ir.Compares)
		return user.Op != ir.Check && user.Op != ir.AddPtr && (!passes || !p.onlyAddresses(user))
	})
}

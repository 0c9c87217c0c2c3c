package nests

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// mostFields bounds a record, which is about a complex number or a pixel.
const mostFields = 4

// stream is the accesses to the fields of one record, which are of one kind and lie side by side.
type stream struct {
	*access             // to the first field
	fields  [][]*access // each in the order of the path
}

func (a *access) kind() ir.Kind {
	if a.Op == ir.Store {
		return a.Args[1].Kind()
	}
	return a.Kind()
}

// distanceTo is the bytes from a to b, if that is a constant.
func (a *access) distanceTo(b *access) (int64, bool) {
	gap := b.offset.plus(a.offset, -1)
	bytes, isConst := gap.base.number()
	return bytes, isConst && gap.isInvariant() && a.sharesRoot(b)
}

// streams sorts the accesses to data into records, none of which reaches into that of the next iteration.
func (n *nest) streams() (streams []*stream) {
	left := slices.DeleteFunc(slices.Clone(n.accesses), func(a *access) bool { return n.isHeader(a.Value) })
	for len(left) > 0 {
		var near []*access
		first := left[0]
		distance := func(a *access) int64 { bytes, _ := first.distanceTo(a); return bytes }
		left = slices.DeleteFunc(left, func(a *access) bool {
			_, isNear := first.distanceTo(a)
			if isNear {
				near = append(near, a)
			}
			return isNear
		})
		slices.SortStableFunc(near, func(a, b *access) int { return cmp.Compare(distance(a), distance(b)) })
		for i, a := range near {
			if i == 0 || !streams[len(streams)-1].admit(a, n.innermost()) {
				streams = append(streams, &stream{a, [][]*access{{a}}})
			}
		}
	}
	return streams
}

// admit adds an access to the last field of the record, or as the next, if it is there.
func (s *stream) admit(a *access, level int) bool {
	distance, _ := s.distanceTo(a)
	switch last := len(s.fields) - 1; {
	case a.kind() != s.kind():
		return false
	case distance == s.bytes()-s.size:
		s.fields[last] = append(s.fields[last], a)
	case distance == s.bytes() && len(s.fields) < mostFields && !s.isDense(level):
		s.fields = append(s.fields, []*access{a})
	default:
		return false
	}
	return true
}

func (s *stream) bytes() int64 { return int64(len(s.fields)) * s.size }

// isDense reports whether the turns of a level find their records side by side.
func (s *stream) isDense(level int) bool { return s.steps(level, int64(len(s.fields))) }

// stored is the value that each field is left with, or nil for one that is only read.
func (s *stream) stored() []*ir.Value {
	values := make([]*ir.Value, len(s.fields))
	for i, field := range s.fields {
		for _, a := range field {
			if a.Op == ir.Store {
				values[i] = a.Args[1]
			}
		}
	}
	return values
}

func (s *stream) isWritten() bool {
	return slices.ContainsFunc(s.stored(), func(v *ir.Value) bool { return v != nil })
}

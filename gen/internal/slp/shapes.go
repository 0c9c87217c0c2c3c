package slp

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A kinship is equal for operations that one vector operation can do together.
type kinship struct {
	op           ir.Op
	result, from ir.Type
	promise      int
}

// kinshipOf counts a difference as a sum, since a vector can do some lanes of each.
func kinshipOf(v *ir.Value) kinship {
	return kinship{terse.If(v.Op == ir.Sub, ir.Add, v.Op), v.Type, v.Args[len(v.Args)-1].Type, v.Int}
}

// shapes numbers values, so that those which are computed in the same way get the same number.
type shapes struct {
	*iteration
	byRoot  bool // loads differ by what they read
	numbers map[string]int
	of      map[*ir.Value]int
	carried map[*ir.Value]int
}

// shapeRounds is how far back a variable's shape looks, which is enough to tell the taps of a delay line apart.
const shapeRounds = 4

func newShapes(it *iteration, byRoot bool) *shapes {
	s := &shapes{iteration: it, byRoot: byRoot, numbers: map[string]int{}}
	for range shapeRounds {
		carried := map[*ir.Value]int{}
		s.of = map[*ir.Value]int{}
		for _, v := range it.variables {
			carried[v] = s.shape(it.next[v])
		}
		s.carried = carried
	}
	s.of = map[*ir.Value]int{}
	return s
}

func (s *shapes) shape(v *ir.Value) int {
	if s.of[v] == 0 {
		text := s.describe(v)
		if s.numbers[text] == 0 {
			s.numbers[text] = len(s.numbers) + 1
		}
		s.of[v] = s.numbers[text]
	}
	return s.of[v]
}

func (s *shapes) describe(v *ir.Value) string {
	switch {
	case s.isOutside(v):
		return fmt.Sprint("outside", v.Type)
	case s.next[v] != nil:
		return fmt.Sprint("carried", v.Type, s.carried[v])
	case v.Op == ir.Load:
		return fmt.Sprint("load", v.Type, terse.If(s.byRoot, v.Args[0].Root().ID, 0))
	}
	operands := make([]int, len(v.Args))
	for i := range operands {
		operands[i] = s.shape(s.operand(v, i))
	}
	kin := kinshipOf(v)
	if kin.op.Is(ir.Commutative) {
		slices.Sort(operands[:2])
	}
	return fmt.Sprint(kin, operands)
}

// chains groups the variables that are updated alike, each group in the order of the source.
func (it *iteration) chains() (groups [][]*ir.Value) {
	s := newShapes(it, false)
	// A variable that only takes another's value has no update to place it by, so its first reader does.
	position := func(v *ir.Value) int {
		return slices.IndexFunc(it.Body.Body(), func(w *ir.Value) bool {
			return slices.ContainsFunc(w.Args, func(arg *ir.Value) bool { return it.resolve(arg) == v })
		})
	}
	positions := map[*ir.Value][]int{}
	for _, v := range it.variables {
		positions[v] = []int{terse.If(it.next[it.next[v]] == nil, it.place[it.next[v]], 0), position(v)}
	}
	for _, v := range slices.SortedStableFunc(slices.Values(it.variables), func(v, w *ir.Value) int { return slices.Compare(positions[v], positions[w]) }) {
		if i := slices.IndexFunc(groups, func(g []*ir.Value) bool { return s.shape(g[0]) == s.shape(v) }); i >= 0 {
			groups[i] = append(groups[i], v)
		} else if isNumber(v.Type) {
			groups = append(groups, []*ir.Value{v})
		}
	}
	return groups
}

func isNumber(t ir.Type) bool { return t.Kind.IsInteger() || t.Kind.IsFloat() }

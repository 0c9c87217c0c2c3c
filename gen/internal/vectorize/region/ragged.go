package region

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// EndsInTurn reports whether one lane after another leaves an inner loop at b, as with "for j := i; j < n; j++".
func (r *Region) EndsInTurn(b *ir.Block) bool {
	l := r.Nest.Of(b)
	if l == r.Loop || len(r.Stays(b)) < 2 || l.Contains(b.Succs[0]) == l.Contains(b.Succs[1]) {
		return false
	}
	test := b.Controls[0]
	return l.Contains(test.Block) && r.Shapes[test].Varying && r.comparesSteps(test)
}

// IsUnanimous reports whether v is the test of such an exit, which all lanes are to take together with the first.
func (r *Region) IsUnanimous(v *ir.Value) bool {
	b := v.Block
	return b.Unanimous && len(b.Controls) == 1 && b.Controls[0] == v && r.Nest.Of(b) != r.Loop && r.comparesSteps(v)
}

// comparesSteps reports whether a value orders two Int64 whose difference changes evenly from lane to lane.
func (r *Region) comparesSteps(test *ir.Value) bool {
	isOther := func(arg *ir.Value) bool {
		s := r.ShapeAt(arg, test.Block)
		return s.Varying || s.Packed || arg.Type != ir.Int64.Scalar()
	}
	return (test.Op == ir.Less || test.Op == ir.LessEqual) && !slices.ContainsFunc(test.Args, isOther) && r.Closing(test) != 0
}

// IsRagged reports whether lanes leave an inner loop apart, but only in turn.
func (r *Region) IsRagged(l *ir.Loop) bool {
	exits := l.Exits()
	isOther := func(e ir.Edge) bool {
		return r.Holds(e.To) && !r.EndsInTurn(e.From) && !r.Shapes[e.From.Controls[0]].Uniform()
	}
	return slices.ContainsFunc(exits, func(e ir.Edge) bool { return r.EndsInTurn(e.From) }) && !slices.ContainsFunc(exits, isOther)
}

package spread

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// streaming is the cost of a load or store in the outermost loop, whose memory is in no near cache if that is long.
const streaming = 3

// usualTrips stands in for the length of an inner loop that may end at any time.
const usualTrips = 48

// work estimates the cost of an iteration, in the units of parallel.Worthwhile. Too low an estimate
// only forgoes a gain, so it leaves out the arithmetic on indices, which vector code mostly does without.
func (a *analysis) work() (cost int, expression string) {
	isData, bytes := map[*ir.Value]bool{}, map[*ir.Loop]int{}
	for v := range a.outer.Values {
		isData[v] = v.Op.Is(ir.Reads) || v.Kind().IsFloat() || v.Type.IsVector() || v.Op == ir.Phi && !a.isCounter(v) ||
			slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return isData[arg] })
		if isData[v] && v.Op != ir.Check {
			typ := v.Type
			if v.Op.Is(ir.Writes) {
				typ = v.Args[min(1, len(v.Args)-1)].Type
			}
			bytes[a.nest.Of(v.Block)] += terse.If(v.Op.Is(ir.Reads|ir.Writes) && a.nest.Of(v.Block) == a.outer, streaming, facts.Cost(v)) * typ.Size()
		}
	}
	var of func(l *ir.Loop) (float64, []string)
	of = func(l *ir.Loop) (cost float64, terms []string) {
		cost = float64(bytes[l]) / 4
		for _, inner := range l.Children {
			innerCost, innerTerms := of(inner)
			trips, factor := a.trips(inner)
			if factor == "" && innerTerms == nil {
				cost += trips * innerCost
				continue
			}
			terms = append(terms, fmt.Sprintf("%s*(%s)", terse.If(factor == "", fmt.Sprint(trips), factor), strings.Join(append(innerTerms, fmt.Sprint(innerCost)), " + ")))
		}
		return cost, terms
	}
	own, terms := of(a.outer)
	if cost = int(min(max(own, 1), 1<<30)); terms == nil {
		return cost, ""
	}
	return cost, strings.Join(append(terms, fmt.Sprint(cost)), " + ")
}

func (a *analysis) isCounter(phi *ir.Value) bool {
	l := a.nest.Of(phi.Block)
	if l.Header != phi.Block {
		return false
	}
	_, steps := facts.Step(phi)
	return steps
}

// trips estimates how often an inner loop repeats, as a number or else as an expression.
func (a *analysis) trips(l *ir.Loop) (float64, string) {
	c := a.count(l)
	if c.room == nil {
		return usualTrips, ""
	}
	stride, isConstant := c.stride.constant()
	length := c.room.plus(c.stride, 1)
	for _, f := range a.always { // A tile is mostly whole.
		if _, isFixed := length.plus(f.margin, 1).constant(); isFixed {
			length = length.plus(f.margin, 1)
			break
		}
	}
	others, known := length.split(func(i rune) bool { return a.atoms[i].guess == "" })
	n, isFixed := known.constant()
	switch {
	case !isConstant || isFixed && len(others) > 0:
		return unknownTrips, ""
	case len(l.Exits()) > 1:
		return terse.If(isFixed, min(float64(n/stride), usualTrips), usualTrips), ""
	case isFixed:
		return float64(n / stride), ""
	}
	var terms []string
	for _, product := range known.products() {
		factors := terse.Map([]rune(product), func(i rune) string { return "float64(" + a.atoms[i].guess + ")" })
		if scale := float64(known[product]) / float64(stride); scale != 1 || factors == nil {
			factors = append(factors, fmt.Sprint(scale))
		}
		terms = append(terms, strings.Join(factors, "*"))
	}
	return 0, "(" + strings.Join(terms, " + ") + ")"
}

// guess returns an expression for an int that a load finds through a parameter, or in the middle element if that is a slice.
func (a *analysis) guess(load *ir.Value, size, offset int64) string {
	root := load.Args[0].Root()
	if root.Op != ir.Param || load.Kind() != ir.Int64 {
		return ""
	}
	param, count := a.f.Params[root.Int], "1"
	if param.Len != 0 {
		if count = a.f.Params[param.Len].Expr; size == 0 {
			return ""
		}
	}
	return fmt.Sprintf("%s.Glance(%s, %s, %d, %d)", Package, param.Expr, count, size, offset)
}

// unknownTrips stands in for a length that is fixed, but not by the arguments alone.
const unknownTrips = 128

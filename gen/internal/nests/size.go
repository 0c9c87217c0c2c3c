package nests

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// If no loop of a nest can fill a vector, a call of assembly costs more than it saves, and the Go compiler does
// better with the scalar loops. This file words the test for that, which the caller makes.

// sizeTest is a Go condition on the function's arguments, that some loop has at least leastColumns
// turns. It is "" if the nest is not the function's only one, or if only assembly can tell.
func (n *nest) sizeTest() string {
	f := n.levels[0].Header.Func
	// The test also tells the caller that no sum is long enough for the fixed order, which a triangle's later rows may be.
	if len(f.Loops().All) > len(n.levels) || n.mark != nil && n.hasTriangle() {
		return ""
	}
	var tests []string
	for _, l := range n.levels {
		variable := slices.DeleteFunc(slices.Clone(l.count), func(t term) bool { return t.factors == nil })
		offset, _ := l.count.plus(variable, -1).number()
		switch {
		case l.divisor != nil || max(offset, -offset) >= leastColumns || len(variable) > 1:
			return ""
		case len(variable) == 0:
			continue
		case variable[0].scale != 1 || len(variable[0].factors) > 1:
			return ""
		}
		count := n.spell(variable[0].factors[0])
		if count == "" {
			return ""
		}
		if test := fmt.Sprintf("%s >= %d", count, leastColumns-offset); !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	return strings.Join(tests, " || ")
}

// spell is the start of a comparison with an argument, or with the length of the first row of one. It is "" for other values.
func (n *nest) spell(v *ir.Value) string {
	params := v.Block.Func.Params
	if v.Op == ir.Param {
		return params[v.Int].Expr
	}
	a := n.accessOf(v)
	if a == nil || a.root.Op != ir.Param || !a.offset.base.is(wordBytes) || !isSliceOfSlices(params[a.root.Int].Source) {
		return ""
	}
	length := params[params[a.root.Int].Len].Expr
	return fmt.Sprintf("%s > 0 && %s[0])", length, strings.TrimSuffix(length, ")"))
}

func isSliceOfSlices(v *types.Var) (ok bool) {
	if v == nil {
		return false
	}
	if rows, isSlice := v.Type().Underlying().(*types.Slice); isSlice {
		_, ok = rows.Elem().Underlying().(*types.Slice)
	}
	return ok
}

package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectype"
	"github.com/lanes/lanes/intrinsic"
)

var (
	constraints = map[intrinsic.Types]string{intrinsic.Numbers: "Number", intrinsic.Integers: "Integer", intrinsic.Floats: "Float"}
	outputs     = map[intrinsic.Type][]variable{
		intrinsic.Same: {{"dst", "[]T"}},
		intrinsic.Bool: {{"dst", "[]bool"}},
		intrinsic.Pair: {{"sin", "[]T"}, {"cos", "[]T"}},
	}
	// mirrors gives the operator that is the same with its operands swapped.
	mirrors = map[string]string{">": "<", ">=": "<="}
)

// shortCost is the cost up to which a few elements are quicker in Go than in assembly.
const shortCost = 6

// laneWise returns a function for each form of each lane-wise row of the table.
func laneWise() (all []*function) {
	byOperator := map[string]*function{}
	for _, op := range intrinsic.All() {
		if !op.LaneWise() || !op.Packages.Has(intrinsic.InLanes) || op.Withdrawn {
			continue
		}
		forms := terse.Map(op.Variants(), func(v intrinsic.Variant) *function { return form(op, v) })
		byOperator[op.Operator] = forms[0]
		if mirror, ok := mirrors[op.Operator]; ok {
			forms[0].twin, forms[0].arguments = byOperator[mirror], map[string]string{"a": "b", "b": "a"}
		}
		if op.Forms&intrinsic.ScalarLeft != 0 && ir.Op(op.Name).Is(ir.Commutative) {
			forms[2].twin = forms[1]
		}
		all = append(all, forms...)
	}
	return all
}

func form(op intrinsic.Record, v intrinsic.Variant) *function {
	types := family{Constraint: constraints[op.Types], types: op.Types}
	if op.SignAgnostic {
		types.shared = intrinsic.Signed
	}
	written := outputs[op.Result]
	f := &function{Name: v.Name, Op: op.Name, TypeParams: []typeParam{{"T", types}}, Params: slices.Clone(written), Outputs: len(written)}

	rename := map[string]string{}
	for i, arg := range v.Args {
		p := variable{arg.Name, "[]T"}
		if arg.Length == intrinsic.One {
			p.Type = "T"
		}
		switch {
		case len(v.Args) == 2 && !p.IsSlice():
			p.Name = "s"
		case i == 1 && rename["a"] == "s":
			p.Name = "a"
		}
		rename[arg.Name], f.Params = p.Name, append(f.Params, p)
	}
	f.Doc = fmt.Sprintf("%s stores in %s, for each element, %s.", f.Name, strings.Join(names(written), " and "), vectype.Describe(op, rename))
	if op.MaxULP > 0 {
		f.Doc += fmt.Sprintf("\nThe error is at most %v ULP.", op.MaxULP)
	}
	if op.Operator == "/" || op.Operator == "%" {
		f.Divisor = f.Params[len(f.Params)-1].Name
		f.Doc += "\nAt an integer division by zero it panics, and has then written only the elements before."
	}
	f.body = func(elems []intrinsic.Elem) string { return f.loop(op, elems[0]) }
	if op.Cost <= shortCost && f.Divisor == "" {
		f.Short = strings.TrimSpace(f.loop(op, intrinsic.Uint8)) // an integer's has no conversion, so it suits any type
	}
	return f
}

// loop is the body of a lane-wise kernel.
func (f *function) loop(op intrinsic.Record, e intrinsic.Elem) string {
	lanes := terse.Map(f.Params, func(v variable) string {
		if v.IsSlice() {
			return v.Name + "[i]"
		}
		return v.Name
	})
	var before, within, after string
	switch divisor := f.Params[len(f.Params)-1]; {
	case f.Divisor == "":
	case e.IsFloat():
		after = "return -1"
	case divisor.IsSlice():
		within, after = "if "+f.Divisor+"[i] == 0 { return int64(i) }\n", "return -1"
	default:
		before, after = "if "+f.Divisor+" == 0 { return min(int64(len(dst))-1, 0) }\n", "return -1"
	}
	return fmt.Sprintf("%sfor i := range %s {\n%s%s = %s\n}\n%s",
		before, f.Params[0].Name, within, strings.Join(lanes[:f.Outputs], ", "), op.Expr(e, lanes[f.Outputs:]...), after)
}

package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// The domains that are not ordinary, as Go source.
const (
	ordinary = "trial.Domain{}"
	positive = "trial.Domain{Lo: 0.5, Hi: 8}"
	unit     = "trial.Domain{Lo: -1, Hi: 1}"
	nearOne  = "trial.Domain{Lo: 0.998, Hi: 1.002}"
	modest   = "trial.Domain{Lo: 0, Hi: 100}"
	divisor  = "trial.Domain{Lo: 2, Hi: 100}"
	count    = "trial.Domain{Lo: 1, Hi: 8}"
	low      = "trial.Domain{Lo: 1, Hi: 3}"
	high     = "trial.Domain{Lo: 4, Hi: 100}"
)

// domains holds those of an operation's arguments, in order.
var domains = map[string][]string{
	"Mul": {ordinary, "trial.Factor[T]()"}, "Div": {ordinary, "trial.Divisor[T]()"}, "Rem": {ordinary, divisor},
	"MulAdd":    {ordinary, nearOne},
	"ShiftLeft": {ordinary, count}, "ShiftRight": {ordinary, count},
	"Clamp": {ordinary, low, high}, "Smoothstep": {low, high}, "Lerp": {ordinary, ordinary, nearOne},
	"AbsDiff": {modest, modest}, "DotWide": {modest, modest}, "Convert": {modest},
	"Sqrt": {positive}, "Rsqrt": {positive}, "Pow": {positive},
	"Log": {positive}, "Log2": {positive}, "Log10": {positive}, "Log1p": {positive},
	"Asin": {unit}, "Acos": {unit}, "Atanh": {unit}, "Acosh": {divisor},
	"Sum": {modest}, "Mean": {modest}, "Dot": {modest, modest}, "Cosine": {modest, modest}, "Product": {"trial.Factor[T]()"},
	"Float16ToFloat32": {"trial.Domain{Lo: 0x3000, Hi: 0x5000}"}, "BFloat16ToFloat32": {"trial.Domain{Lo: 0x3000, Hi: 0x5000}"},
}

// A form is an operation with some of its arguments broadcast. Its code refers
// to the operands by fixed names, and to the element type as T.
type form struct {
	intrinsic.Record
	Variant string
	args    []string // a, b and c for slices; s and t for scalars
}

func forms(r intrinsic.Record) []form {
	var all []form
	for _, v := range r.Variants() {
		f := form{Record: r, Variant: v.Name}
		sliceNames, scalarNames := []string{"a", "b", "c"}, []string{"s", "t"}
		for _, arg := range v.Args {
			switch {
			case arg.Type == intrinsic.Bool:
				f.args = append(f.args, "mask")
			case arg.Length == intrinsic.One:
				f.args, scalarNames = append(f.args, scalarNames[0]), scalarNames[1:]
			default:
				f.args, sliceNames = append(f.args, sliceNames[0]), sliceNames[1:]
			}
		}
		if r.Variadic {
			f.args = append(f.args, sliceNames[0])
		}
		all = append(all, f)
	}
	return all
}

// operands spells the operands that are not arguments of type T.
var operands = []struct{ name, value string }{
	{"mask", `trial.View[bool](trial.Input[uint8](x, "mask", x.N, trial.Domain{Hi: 2}))`},
	{"indices", `trial.Input[int32](x, "indices", x.N, trial.Domain{Hi: float64(min((x.N+1)/2, 1024))})`},
	{"long", `trial.Input[T](x, "long", 2*x.N, trial.Domain{})`},
	{"bits", `trial.Input[uint8](x, "bits", (x.N+7)/8, trial.Domain{})`},
	{"dst", `trial.Output[T](x, "dst", x.N)`},
	{"second", `trial.Output[T](x, "second", x.N)`},
	{"other", `trial.Output[D](x, "other", x.N)`},
	{"pairs", `trial.Output[T](x, "pairs", 2*x.N)`},
	{"flags", `trial.View[bool](trial.Output[uint8](x, "flags", x.N))`},
	{"packed", `trial.Output[uint8](x, "packed", (x.N+7)/8)`},
	{"value", `(*[2]T)(trial.Output[T](x, "value", 2))`},
	{"number", `&trial.Output[int64](x, "number", 1)[0]`},
}

var identifier = regexp.MustCompile(`\.?\w+`)

func mentions(code, name string) bool {
	return slices.Contains(identifier.FindAllString(code, -1), name)
}

// replace puts text for each use of an identifier.
func replace(code, name, text string) string {
	return identifier.ReplaceAllStringFunc(code, func(word string) string {
		if word == name {
			return text
		}
		return word
	})
}

// fetch declares the operands that code mentions, inputs first.
func (f form) fetch(code string) string {
	var lines []string
	for i, name := range f.args {
		domain := ordinary
		if i < len(domains[f.Name]) {
			domain = cmp.Or(domains[f.Name][i], ordinary)
		}
		switch {
		case name == "mask" || !mentions(code, name):
		case name == "s" || name == "t":
			lines = append(lines, fmt.Sprintf("%s := trial.Scalar[T](%[1]q, %s)", name, domain))
		default:
			lines = append(lines, fmt.Sprintf("%s := trial.Input[T](x, %[1]q, x.N, %s)", name, domain))
		}
	}
	for _, o := range operands {
		if mentions(code, o.name) {
			lines = append(lines, o.name+" := "+o.value)
		}
	}
	return strings.Join(lines, "\n")
}

// bind spells an entrant's Bind, for code that does the work once after setup has run.
func (f form) bind(guard, setup, code string) string {
	lines := []string{"func(x *trial.Operands) trial.Run {"}
	if guard != "" {
		lines = append(lines, "if "+guard+" {\nreturn nil\n}")
	}
	lines = append(lines, f.fetch(setup+" "+code), setup, "return func(reps int) {", sameLengths(code), "for range reps {", code, "}\n}\n}")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

var loopHead = regexp.MustCompile(`for i(?:, \w+)? := range (\w+) \{`)

// sameLengths frees a loop of its bounds checks, as a careful author would.
func sameLengths(code string) string {
	head := loopHead.FindStringSubmatch(code)
	if head == nil {
		return ""
	}
	var names, values []string
	for _, name := range indexed.FindAllString(code, -1) {
		if name = strings.TrimSuffix(name, "[i]"); name != head[1] && !slices.Contains(names, name) {
			names, values = append(names, name), append(values, name+"[:len("+head[1]+")]")
		}
	}
	if names == nil {
		return ""
	}
	return strings.Join(names, ", ") + " := " + strings.Join(values, ", ")
}

var indexed = regexp.MustCompile(`\w+\[i\]`)

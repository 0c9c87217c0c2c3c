// Minimax derives the polynomials, split constants and tables behind the math
// functions of package scalar, and prints them as Go source:
//
//	go run ./internal/minimax > scalar/coefficients.go
package main

import (
	_ "embed"
	"fmt"
	"io"
	"log"
	"math"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/lanes/lanes/internal/exact"
)

// precisions holds the significant bits of a float32 and of a float64.
var precisions = [2]uint{24, 53}

//go:embed coefficients.go.tmpl
var source string

var templates = template.Must(template.New("file").Funcs(template.FuncMap{"join": strings.Join}).Parse(source))

func main() {
	if err := write(os.Stdout, polynomials); err != nil {
		log.Fatal(err)
	}
}

// write prints the constants and tables, and then the given polynomials.
func write(w io.Writer, polynomials []polynomial) error {
	return templates.Execute(w, struct {
		Constants   []constant
		TwoOverPi   [][]uint64
		Polynomials []polynomial
	}{constants, slices.Collect(slices.Chunk(twoOverPiWords(), 4)), polynomials})
}

// Literals returns the parts of c as Go source, for each precision.
func (c constant) Literals() (parts [2][]string) {
	for i, bits := range precisions {
		parts[i] = literals(c.split(bits))
	}
	return parts
}

// A solution is a fitted polynomial, ready to print.
type solution struct {
	Statements []string
	Error      float64 // its binary logarithm
}

// Range returns the range of x as text.
func (p polynomial) Range() string { return fmt.Sprintf("[%g, %g]", p.lo, p.hi) }

// Solve fits p for each precision.
func (p polynomial) Solve() (solutions [2]solution) {
	samples := p.samples()
	for i, bits := range precisions {
		c, worst := fitRounded(samples, p.terms[i], bits)
		solutions[i] = solution{evaluation(literals(c)), math.Log2(worst)}
	}
	return solutions
}

// evaluation returns statements that evaluate c[0] + c[1]*x + ... by Horner's
// rule. A long polynomial runs its higher terms as two independent chains in
// x², which nearly halves the latency and hardly changes the rounding error.
func evaluation(c []string) []string {
	const long, lowTerms = 9, 3
	var lines []string
	if len(c) < long {
		lines = chain("p", "x", c, 1)
	} else {
		lines = slices.Concat(
			[]string{"x2 := T(x * x)"},
			chain("p", "x2", c[lowTerms+1:], 2),
			chain("q", "x2", c[lowTerms:], 2),
			steps("p", "x", append(c[:lowTerms:lowTerms], "q")),
		)
	}
	last := len(lines) - 1
	_, value, _ := strings.Cut(lines[last], "= ")
	return append(lines[:last], "return "+value)
}

// chain returns statements that set sum to the polynomial in x that has every
// stride'th coefficient of all.
func chain(sum, x string, all []string, stride int) []string {
	var c []string
	for group := range slices.Chunk(all, stride) {
		c = append(c, group[0])
	}
	n := len(c)
	first := fmt.Sprintf("%s := MulAdd(%s, %s, %s)", sum, c[n-1], x, c[n-2])
	return append([]string{first}, steps(sum, x, c[:n-2])...)
}

// steps returns a step of Horner's rule for each coefficient, last first.
func steps(sum, x string, c []string) (lines []string) {
	for _, term := range slices.Backward(c) {
		lines = append(lines, fmt.Sprintf("%s = MulAdd(%[1]s, %s, %s)", sum, x, term))
	}
	return lines
}

func literals(values []*big.Float) (text []string) {
	for _, v := range values {
		text = append(text, strconv.FormatFloat(exact.Float64(v), 'x', -1, 64))
	}
	return text
}

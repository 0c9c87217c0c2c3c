package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/vectype"
	"github.com/lanes/lanes/intrinsic"
)

// A meaning tells what an operation does with complex vectors.
type meaning int

const (
	realOnly    meaning = iota
	onParts             // what it does with the same floats in a real vector
	function            // the cplx.Function of its name
	operator            // the operator of its name in package array
	handwritten         // the method complexName in package array
)

var meanings = map[string]meaning{
	"Add": operator, "Sub": operator, "Mul": operator, "Div": operator,
	"Abs": function, "Sqrt": function, "Exp": function, "Log": function,
	"Floor": onParts, "Ceil": onParts, "Trunc": onParts, "Round": onParts, "RoundToEven": onParts,
	"Neg": onParts, "Norm": onParts, "Normalize": onParts,
	"Distance": handwritten,
}

var remarks = map[meaning]string{
	realOnly:    "It takes only real vectors.",
	onParts:     "It treats the parts of a complex vector as so many real numbers.",
	function:    "If a is complex, so is the result.",
	operator:    "If a source is complex, so is the result.",
	handwritten: "Either vector may be complex.",
}

// checks names the method of array.Vector that checks one, two or three real sources.
var checks = []string{"unary", "binary", "ternary"}

// A method is one variant of an operation, as the templates see it.
type method struct {
	Name string
	// Variadic is set if the table has a row of its own, with any number of
	// sources, under the name of the Of form.
	Variadic bool

	op      intrinsic.Record
	meaning meaning
	params  []param
}

type param struct {
	name     string
	isVector bool
}

func newMethod(op intrinsic.Record, v intrinsic.Variant) method {
	m := method{Name: v.Name, op: op, meaning: meanings[op.Name]}
	for _, arg := range v.Args {
		m.params = append(m.params, param{arg.Name, arg.Length == intrinsic.Full})
	}
	if i := slices.IndexFunc(m.params, func(p param) bool { return !p.isVector }); i >= 0 && len(m.params) == 2 {
		m.params[i].name = "s"
		if m.params[1].name == "b" {
			m.params[1].name = "a"
		}
	}
	return m
}

// Sources lists the parameters that are vectors.
func (m method) Sources() (names []string) {
	for _, p := range m.params {
		if p.isVector {
			names = append(names, p.name)
		}
	}
	return names
}

// InPlace returns m with the receiver as its first source.
func (m method) InPlace() method {
	m.params = slices.Clone(m.params)
	m.params[slices.IndexFunc(m.params, func(p param) bool { return p.isVector })].name = "v"
	return m
}

// Params declares the parameters, other than the receiver.
func (m method) Params() string {
	params := slices.DeleteFunc(slices.Clone(m.params), func(p param) bool { return p.name == "v" })
	var list []string
	for i, p := range params {
		switch {
		case i+1 < len(params) && params[i+1].isVector == p.isVector:
			list = append(list, p.name)
		case p.isVector:
			list = append(list, p.name+" *Vector[T]")
		default:
			list = append(list, p.name+" T")
		}
	}
	return strings.Join(list, ", ")
}

// Args lists the parameters, with the suffix after the name of each vector.
func (m method) Args(suffix string) string {
	var list []string
	for _, p := range m.params {
		if p.isVector {
			p.name += suffix
		}
		list = append(list, p.name)
	}
	return strings.Join(list, ", ")
}

// Result describes the result in terms of the parameters.
func (m method) Result() string {
	rename := map[string]string{}
	for i, arg := range m.op.Args {
		rename[arg.Name] = m.params[i].name
	}
	return strings.ReplaceAll(vectype.Describe(m.op, rename), "lane", "element")
}

// Remark tells which kinds of vector m takes.
func (m method) Remark() string { return remarks[m.meaning] }

// Pairwise names the operation that a variadic one repeats.
func (m method) Pairwise() string { return strings.TrimSuffix(m.Name, "Of") }

// OnParts reports whether the slice function serves complex vectors as it is.
func (m method) OnParts() bool { return m.meaning == onParts }

// Check names the method that checks the sources and reshapes the receiver.
func (m method) Check() string {
	if m.OnParts() {
		return "parts"
	}
	return checks[len(m.Sources())-1]
}

// Complex returns the call that takes over if a source is complex, if there is one.
func (m method) Complex() string {
	sources := m.Sources()
	switch {
	case m.meaning == function:
		return fmt.Sprintf("v.apply(%q, cplx.%[1]s, %s)", m.Name, sources[0])
	case m.meaning == handwritten:
		return fmt.Sprintf("v.complex%s(%s)", m.Name, strings.Join(sources[1:], ", "))
	case m.meaning != operator:
		return ""
	case len(sources) == 2:
		return fmt.Sprintf("v.arithmetic(%q, op%s, %s)", m.Name, m.op.Name, m.Args(""))
	}
	side := "left"
	if m.params[0].isVector {
		side = "right"
	}
	return fmt.Sprintf("v.broadcast(%q, op%s, %s, %s, s)", m.Name, m.op.Name, sources[0], side)
}

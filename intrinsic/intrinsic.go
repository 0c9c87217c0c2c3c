// Package intrinsic is the table that describes every operation of Lanes. The
// vector types, the slice functions, the compiler's checks, the tests and the
// reference pages are all made from it.
package intrinsic

import (
	"slices"
	"strings"
)

// A Record describes one operation.
type Record struct {
	Name     string
	ID       int // the position in [All], counted from 1; a release that adds rows may change it
	Group    Group
	Types    Types    // the element types that it applies to
	Packages Packages // where it is offered
	Signature

	// Operator is the Go operator that computes a lane, or "min" or "max" for
	// the built-in functions. See [Record.Expr].
	Operator string
	// Forms tells which forms with a scalar operand exist.
	Forms Forms

	// Primitive is set if each target lowers the operation itself. Any other
	// lane-wise operation is derived: the compiler widens its Go body.
	Primitive bool
	// SignAgnostic is set if signed and unsigned lanes give the same bits.
	SignAgnostic bool
	// Special is set if the operation is more than one function applied to
	// each lane, so that each package spells it out.
	Special bool
	// Withdrawn is set if the operation is no longer offered. Its row stays,
	// so that [Lookup] can say so.
	Withdrawn bool

	// Cost is about how many simple instructions a lane takes in plain Go.
	Cost int
	// MaxULP bounds a math function's error, in units in the last place. It is
	// 0 where Doc defines the result to the bit.
	MaxULP float64

	// Doc names the result in terms of Args. It completes "Name returns".
	Doc string
	// OpenCL lists OpenCL's spellings of the operation, such as "fmod" or "a % b", separated by ", ".
	OpenCL string
	// Differs tells how the meaning departs from OpenCL's, if it does.
	Differs string
}

// A Group is a family of operations, and a heading in the reference.
type Group string

// The groups, in the order of the table.
const (
	Arithmetic  Group = "arithmetic"
	Comparison  Group = "comparison"
	IntegerOnly Group = "integer"
	FloatOnly   Group = "float"
	Math        Group = "math"
	Conversion  Group = "conversion"
	Reduction   Group = "reduction"
	Geometry    Group = "geometry"
	Movement    Group = "lane movement"
	SliceOnly   Group = "slices"
)

// Packages is a set of the packages that offer an operation.
type Packages uint8

// The packages.
const (
	InScalar Packages = 1 << iota
	InVec
	InLanes
	InArray
)

// Has reports whether p holds all of q.
func (p Packages) Has(q Packages) bool { return p&q == q }

// Forms is a set of the forms that broadcast a scalar to every lane.
type Forms uint8

// The forms of an operation X.
const (
	ScalarRight Forms = 1 << iota // XScalar: every argument but the first is a scalar
	ScalarLeft                    // ScalarX: the first argument is a scalar
)

// A Variant is an operation in one of its forms, such as Sub, SubScalar or ScalarSub.
type Variant struct {
	Name string
	Args []Arg // in the operation's order; a broadcast one has the Length [One]
}

// Variants returns the plain form of r, followed by its broadcast forms.
func (r Record) Variants() []Variant {
	broadcast := func(name string, from, to int) Variant {
		args := slices.Clone(r.Args)
		for i := from; i < to; i++ {
			args[i].Length = One
		}
		return Variant{name, args}
	}
	variants := []Variant{{r.Name, slices.Clone(r.Args)}}
	if r.Forms&ScalarRight != 0 {
		variants = append(variants, broadcast(r.Name+"Scalar", 1, len(r.Args)))
	}
	if r.Forms&ScalarLeft != 0 {
		variants = append(variants, broadcast("Scalar"+r.Name, 0, 1))
	}
	return variants
}

// LaneWise reports whether r applies one function of fixed arity to each lane,
// with arguments all of one type. [Record.Expr] spells that function.
func (r Record) LaneWise() bool { return r.Shape == Either }

// HasOperator reports whether Go computes r on e without package scalar.
func (r Record) HasOperator(e Elem) bool {
	return r.Operator != "" && (r.Operator != "%" || !e.IsFloat())
}

// Expr returns the Go expression for one lane of a lane-wise operation on e,
// such as "a + b" or "scalar.Abs(a)". The args must be primary expressions. A
// float product or quotient is converted to e, which stops Go from fusing it.
func (r Record) Expr(e Elem, args ...string) string {
	list := "(" + strings.Join(args, ", ") + ")"
	switch {
	case !r.HasOperator(e):
		return "scalar." + r.Name + list
	case r.Operator == "min" || r.Operator == "max":
		return r.Operator + list
	case len(args) == 1:
		return r.Operator + args[0]
	}
	expr := strings.Join(args, " "+r.Operator+" ")
	if e.IsFloat() && (r.Operator == "*" || r.Operator == "/") {
		return e.String() + "(" + expr + ")"
	}
	return expr
}

// Lookup returns the operation with the given name, such as "Floor".
func Lookup(name string) (Record, bool) {
	i := slices.IndexFunc(table, func(r Record) bool { return r.Name == name })
	if i < 0 {
		return Record{}, false
	}
	return table[i].clone(), true
}

// All returns a copy of the table, in the order of the IDs.
func All() []Record {
	all := make([]Record, len(table))
	for i, r := range table {
		all[i] = r.clone()
	}
	return all
}

func (r Record) clone() Record {
	r.Args = slices.Clone(r.Args)
	return r
}

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/intrinsic"
)

// referencePage returns the page that lists the operations.
func referencePage(kernels []*kernel) (string, error) {
	r, err := newReference(kernels)
	if err != nil {
		return "", err
	}
	return render("operations.tmpl", r)
}

// reference is what the page of the operations says.
type reference struct {
	Backends []backendColumn
	Groups   []group
	ByLane   []entry // the primitives that some back end runs lane by lane
	Differs  []intrinsic.Record
}

type backendColumn struct {
	Name   string
	byLane map[string]intrinsic.Types // by primitive
}

type group struct {
	Title   string
	Entries []entry
}

type entry struct {
	intrinsic.Record
	TypeList, PackageList, FormList string
	Cells                           []string // for each back end
	Reason                          string
}

// reasons tells why a back end lacks a primitive. Generation fails if one is missing.
var reasons = map[string]string{
	"MulHigh":     "No vector instruction gives the upper half of a 64-bit product. For two lanes, scalar ones are fewer than it takes to build it.",
	"Div":         "Vectors divide by way of floats. For two 64-bit lanes, that takes more instructions than two scalar divisions.",
	"Rem":         "As for Div.",
	"Gather":      "NEON has no gather, and that of x86 loads only 32-bit and 64-bit elements. Many CPUs gather slowly with AVX2, so there only `lanes.Gather` uses the instruction.",
	"Scatter":     "Only AVX-512 has a scatter, which stores only 32-bit and 64-bit elements.",
	"StoreMasked": "This is also a store under an `if` in a kernel. There is no masked store for these lanes that is safe at the end of a page.",
}

// builtOn gives the primitive whose speed decides that of an operation.
var builtOn = map[string]string{"MulHighAdd": "MulHigh", "MulAddSaturated": "MulHigh"}

func newReference(kernels []*kernel) (*reference, error) {
	r := &reference{Backends: backendColumns()}
	for _, op := range intrinsic.All() {
		if op.Withdrawn {
			continue
		}
		if name := title(string(op.Group)); len(r.Groups) == 0 || r.Groups[len(r.Groups)-1].Title != name {
			r.Groups = append(r.Groups, group{Title: name})
		}
		last := &r.Groups[len(r.Groups)-1]
		last.Entries = append(last.Entries, r.entry(op, sequential(kernels, op)))
		if op.Differs != "" {
			r.Differs = append(r.Differs, op)
		}
	}
	for _, b := range r.Backends {
		for name := range b.byLane {
			if reasons[name] == "" {
				return nil, fmt.Errorf("%s runs %s lane by lane, and the reference has no reason why", b.Name, name)
			}
			if !slices.ContainsFunc(r.ByLane, func(e entry) bool { return e.Name == name }) {
				cells := terse.Map(r.Backends, func(b backendColumn) string { return typeList(b.byLane[name]) })
				r.ByLane = append(r.ByLane, entry{Record: intrinsic.Record{Name: name}, Cells: cells, Reason: reasons[name]})
			}
		}
	}
	slices.SortFunc(r.ByLane, func(a, b entry) int { return cmp.Compare(a.Name, b.Name) })
	return r, nil
}

func backendColumns() (columns []backendColumn) {
	for _, t := range emit.Targets() {
		if t.Traits().Needs != "" {
			continue
		}
		column := backendColumn{t.Traits().Name, map[string]intrinsic.Types{}}
		for _, f := range legalize.LaneByLane(t) {
			for _, e := range intrinsic.Numbers.Elems() {
				if slices.ContainsFunc(f.Kinds, func(k ir.Kind) bool { return k.String() == e.String() }) {
					column.byLane[string(f.Op)] |= 1 << e
				}
			}
		}
		columns = append(columns, column)
	}
	return columns
}

// sequential returns the types for which op's slice function has no vector loop.
func sequential(kernels []*kernel, op intrinsic.Record) (types intrinsic.Types) {
	for _, k := range kernels {
		if k.function.Op == op.Name && len(k.Loops) > 0 && !slices.ContainsFunc(k.Loops, func(l compile.Report) bool { return l.Vectorized }) {
			types |= k.serves[0]
		}
	}
	return types
}

func (r *reference) entry(op intrinsic.Record, sequential intrinsic.Types) entry {
	e := entry{Record: op, TypeList: typeList(op.Types)}
	var packages []string
	for i, name := range []string{"scalar", "vec", "lanes", "array"} {
		if op.Packages.Has(1 << i) {
			packages = append(packages, name)
		}
	}
	e.PackageList = strings.Join(packages, ", ")
	e.FormList = strings.Join(terse.Map(op.Variants(), func(v intrinsic.Variant) string { return "`" + v.Name + "`" }), " ")
	e.Cells = terse.Map(r.Backends, func(b backendColumn) string {
		switch slow := (b.byLane[cmp.Or(builtOn[op.Name], op.Name)] | sequential) & op.Types; slow {
		case 0:
			return "all"
		case op.Types:
			return "none"
		default:
			return "not " + typeList(slow)
		}
	})
	return e
}

// typeList names a set of types, with a word for each whole family in it.
func typeList(types intrinsic.Types) string {
	var words []string
	for _, f := range []struct {
		types intrinsic.Types
		word  string
	}{{intrinsic.Numbers, "all"}, {intrinsic.Integers, "integers"}, {intrinsic.Unsigned, "unsigned"}, {intrinsic.Floats, "floats"}} {
		if types&f.types == f.types {
			words, types = append(words, f.word), types&^f.types
		}
	}
	return strings.Join(append(terse.Map(types.Elems(), intrinsic.Elem.String), words...), ", ")
}

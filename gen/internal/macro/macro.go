// Package macro shortens a file of assembly by writing once, as a macro, the
// code that recurs in it with other mnemonics, registers, numbers or labels.
// The machine code stays the same.
//
// A macro is always a unit that a reader knows: a whole routine, the block under
// a label, or a straight run up to a branch, a store or a blend. It is defined
// in the first routine that uses it, because go vet does not expand macros: there
// it checks the references to arguments, and the other users have the same layout.
package macro

import (
	"slices"
	"strings"
)

// A body is the lines of a routine or of a macro.
type body struct {
	name  string
	lines []line
}

type macro struct {
	body
	params []string
}

// Routine is one function in assembly.
type Routine struct {
	Name      string
	Signature string // in Go, with a type after each name
	Text      string // from its TEXT directive on, with one instruction on a line
}

// Share returns the text of the routines, rewritten with macros.
func Share(routines []Routine) string {
	headers, bodies := make([]string, len(routines)), make([]*body, len(routines))
	for i, r := range routines {
		headers[i], bodies[i] = parseRoutine(r)
	}
	all, names := slices.Clone(bodies), namer{}
	for _, split := range []splitter{wholeRoutine, blocks, runs, steps} {
		for _, m := range shareUnits(all, split, names) {
			all = append(all, &m.body)
		}
	}
	p := printer{defined: map[*macro]bool{}}
	for i, b := range bodies {
		p.routine(headers[i], b)
	}
	return p.String()
}

// parseRoutine keeps only the first quotation of each line of the source.
func parseRoutine(r Routine) (header string, b *body) {
	lines := strings.Split(r.Text, "\n")
	b, quoted := &body{name: r.Name}, map[string]bool{}
	for _, text := range lines[1:] {
		if text == "" || quoted[text] {
			continue
		}
		l := parse(text, r.Signature)
		if b.lines = append(b.lines, l); l.role == quote {
			quoted[text] = true
		}
	}
	return lines[0] + "\n", b
}

// shareUnits cuts the bodies into units, and replaces those that recur with uses of the macros that it returns.
func shareUnits(bodies []*body, split splitter, names namer) (macros []*macro) {
	units := make([][]*unit, len(bodies))
	var families []*family
	byShape := map[string][]*family{}
	for i, b := range bodies {
		units[i] = split(b)
		for _, u := range units[i] {
			if len(u.code) < shortestMacro {
				continue
			}
			if shape := u.shape(); !joinClosest(byShape[shape], u) {
				f := newFamily(u)
				families, byShape[shape] = append(families, f), append(byShape[shape], f)
			}
		}
	}
	for _, f := range families {
		if f.savesLines() {
			macros = append(macros, f.replaceWithMacro(names.name(f.members[0])))
		}
	}
	for i, b := range bodies {
		b.lines = nil
		for _, u := range units[i] {
			b.lines = append(b.lines, u.lines...)
		}
	}
	return macros
}

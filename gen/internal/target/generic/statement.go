package generic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

type kind uint8

const (
	simple kind = iota // text is all of it
	leave              // likewise, and control does not go on to the next
	branch             // text is the condition
	loop               // text is the label, if any
	label              // text is the name
)

// A statement is a Go statement.
type statement struct {
	kind      kind
	text      string
	body, alt block
	touched   []*ir.Value // the variables that it reads or sets, outside body and alt
	vars      []string    // the declarations that come before it

	// Of an assignment to one variable:
	sets     *ir.Value
	name     string
	value    expr
	declares bool
	lastUse  *statement // in the same block, if it declares

	opposite  string // of a branch's condition
	continued bool   // a continue names this loop
	isGoto    bool
}

type block []*statement

// leaves reports whether control never runs off the end of b.
func (b block) leaves() bool { return len(b) > 0 && b[len(b)-1].kind == leave }

func (s *statement) hasGoto() bool {
	return s.isGoto || slices.ContainsFunc(s.body, (*statement).hasGoto) || slices.ContainsFunc(s.alt, (*statement).hasGoto)
}

// A span is a run of the statements of a block.
type span struct {
	in          block
	first, last int
}

// declare gives each variable its declaration, in the innermost block that holds all its uses.
func (fn *function) declare(body block) {
	var order []*ir.Value
	homes := map[*ir.Value][]span{} // from the outermost block in
	var walk func(b block, outer []span)
	walk = func(b block, outer []span) {
		for i, s := range b {
			here := append(slices.Clip(outer), span{b, i, i})
			for _, v := range s.touched {
				if homes[v] == nil {
					order, homes[v] = append(order, v), slices.Clone(here)
				}
				homes[v] = widen(homes[v], here)
			}
			walk(s.body, here)
			walk(s.alt, here)
		}
	}
	walk(body, nil)

	skipped := map[*statement]span{}
	for _, v := range order {
		home := homes[v][len(homes[v])-1]
		if _, known := skipped[home.in[0]]; !known {
			skipped[home.in[0]] = home.in.skipped()
		}
		// A goto may not jump over a declaration.
		if over := skipped[home.in[0]]; over.first < home.first && home.first < over.last {
			home.first = over.first
		}
		if s := home.in[home.first]; s.sets == v {
			s.declares, s.lastUse = true, home.in[home.last]
		} else {
			s.vars = append(s.vars, fn.names[v]+" "+fn.variableType(v))
		}
	}
}

func (fn *function) variableType(v *ir.Value) string {
	switch {
	case isByteOfString(v):
		return "byte"
	case v.Kind() == ir.Ref && isString(v.Go) && v.Op != ir.Phi:
		return fn.pkg.Type(v.Go)
	}
	return fn.typeOf(v)
}

// widen extends the spans that hold a variable to a later statement.
func widen(home, here []span) []span {
	for depth := range home {
		if depth == len(here) || home[depth].in[0] != here[depth].in[0] {
			return home[:depth]
		}
		if home[depth].last = here[depth].last; home[depth].first != here[depth].first {
			return home[:depth+1]
		}
	}
	return home
}

// skipped is the span from the first goto of b to its last label.
func (b block) skipped() span {
	for i, s := range slices.Backward(b) {
		if s.kind == label {
			return span{b, slices.IndexFunc(b, (*statement).hasGoto), i}
		}
	}
	return span{}
}

func (b block) print(out *strings.Builder) {
	for i := 0; i < len(b); i++ {
		s := b[i]
		for _, declaration := range s.vars {
			fmt.Fprintf(out, "var %s\n", declaration)
		}
		switch {
		case s.declares && i+1 < len(b) && s.lastUse == b[i+1] && b[i+1].counts(s.sets):
			i++
			b[i].printLoop(out, s.simple())
		case s.kind == loop:
			s.printLoop(out, "")
		case s.kind == branch:
			s.printBranch(out)
		case s.kind == label:
			fmt.Fprintf(out, "%s:\n", s.text)
		default:
			fmt.Fprintln(out, s.simple())
		}
	}
}

func (s *statement) simple() string {
	if s.declares {
		return s.name + " := " + s.value.text
	}
	return s.text
}

func (s *statement) printBranch(out *strings.Builder) {
	fmt.Fprintf(out, "if %s {\n", s.text)
	s.body.print(out)
	switch {
	case len(s.alt) == 1 && s.alt[0].kind == branch && s.alt[0].vars == nil:
		out.WriteString("} else ")
		s.alt[0].printBranch(out)
		return
	case len(s.alt) > 0:
		out.WriteString("} else {\n")
		s.alt.print(out)
	}
	out.WriteString("}\n")
}

// test is the condition of a loop that starts with "if ... { break }", or "".
func (s *statement) test() string {
	if len(s.body) == 0 {
		return ""
	}
	first := s.body[0]
	if first.kind != branch || first.vars != nil || len(first.body) != 1 || first.body[0].text != "break" {
		return ""
	}
	return first.opposite
}

// step is the last statement of a loop with a test, if it can be the loop's post statement.
func (s *statement) step() *statement {
	if s.kind != loop || s.test() == "" || s.continued {
		return nil
	}
	last := s.body[len(s.body)-1]
	if last.sets == nil || last.vars != nil || !slices.Contains(s.body[0].touched, last.sets) || len(without(last.touched, last.sets)) > 0 {
		return nil
	}
	return last
}

// counts reports whether s is a loop that steps v.
func (s *statement) counts(v *ir.Value) bool {
	return s.vars == nil && s.step() != nil && s.step().sets == v
}

func (s *statement) printLoop(out *strings.Builder, init string) {
	if s.text != "" {
		fmt.Fprintf(out, "%s:\n", s.text)
	}
	body, clauses := s.body, s.test()
	if clauses != "" {
		body = body[1:]
	}
	if step := s.step(); step != nil {
		body, clauses = body[:len(body)-1], init+"; "+clauses+"; "+step.text
	}
	fmt.Fprintf(out, "for %s {\n", clauses)
	body.print(out)
	out.WriteString("}\n")
}

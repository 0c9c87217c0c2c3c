// Package random writes the source of random kernels, from the rules in the grammar files.
package random

import (
	"embed"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

//go:embed grammar*.txt
var ruleFiles embed.FS

// Prelude declares the helpers, types and tables that kernels use. It has no package clause.
//
//go:embed prelude.txt
var Prelude string

// Callees declares the kernels that others call. It has no package clause.
//
//go:embed callees.txt
var Callees string

// A Grammar is all that a kernel may be made of.
type Grammar struct {
	rules      map[string][]alternative
	operations map[string][]alternative // more values, by the name of their type
	types      []*typ
	byName     map[string]*typ
}

// An alternative is one way to expand a rule.
type alternative struct {
	weight  float64
	lines   []string
	classes []string // of the types that it is for; nil for all
	needs   *typ     // of an operation: its operand
}

func (a alternative) suits(t *typ) bool {
	return a.classes == nil || slices.ContainsFunc(a.classes, t.is)
}

// rules is the text of all the grammar files. One may add alternatives to another's rule.
func rules() (text string) {
	files, _ := ruleFiles.ReadDir(".") // Reading embedded files cannot fail.
	for _, file := range files {
		content, _ := ruleFiles.ReadFile(file.Name())
		text += string(content)
	}
	return text
}

// New returns the grammar of kernels that use the vector types of the given packages.
func New(vectors ...*types.Package) *Grammar {
	g := &Grammar{rules: map[string][]alternative{}, operations: map[string][]alternative{}, byName: map[string]*typ{}}
	var rule string
	var classes []string
	for line := range strings.SplitSeq(rules(), "\n") {
		first, rest, _ := strings.Cut(line, " ")
		weight, err := strconv.ParseFloat(first, 64)
		switch {
		case first == "#":
			words := strings.Fields(rest)
			rule, classes = words[0], append([]string(nil), words[1:]...)
		case strings.HasPrefix(line, "\t"):
			last := &g.rules[rule][len(g.rules[rule])-1]
			last.lines = append(last.lines, line[1:])
		case err == nil:
			g.rules[rule] = append(g.rules[rule], alternative{weight: weight, lines: []string{rest}, classes: classes})
		}
	}
	g.addScalars()
	g.addVectors(vectors)
	return g
}

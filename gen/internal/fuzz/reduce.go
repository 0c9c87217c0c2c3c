package main

import (
	"cmp"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// An edit replaces some bytes of a program.
type edit struct {
	from, to int
	text     string
}

// edited applies those edits that overlap no earlier one.
func edited(text string, edits []edit) string {
	var apart []edit
	for _, e := range edits {
		if !slices.ContainsFunc(apart, func(d edit) bool { return d.from < e.to && e.from < d.to }) {
			apart = append(apart, e)
		}
	}
	slices.SortFunc(apart, func(a, b edit) int { return b.from - a.from })
	for _, e := range apart {
		text = text[:e.from] + e.text + text[e.to:]
	}
	return text
}

// editsPerRound bounds the work between two chances to drop a large part.
const editsPerRound = 40

// reduce shrinks a program for as long as it fails in the same way.
func (w *workshop) reduce(v *verdict) (*verdict, error) {
	for _, tidy := range []func(string) string{withoutUnused, strings.Clone} {
		for tried := map[string]bool{v.text: true}; ; {
			var edits []edit
			var texts []string
			for _, e := range w.edits(v.text) {
				if text := tidy(edited(v.text, []edit{e})); len(texts) < editsPerRound && !tried[text] && w.valid(text) {
					edits, texts, tried[text] = append(edits, e), append(texts, text), true
				}
			}
			if len(texts) == 0 {
				break
			}
			single, err := w.stillFailing(v, texts)
			if err != nil {
				return nil, err
			}
			// Edits that keep the failure one by one mostly do so together.
			var good []edit
			texts = nil
			for _, s := range single {
				good = append(good, edits[s.index])
				if text := tidy(edited(v.text, good)); len(good) > 1 && !tried[text] && w.valid(text) {
					texts, tried[text] = append(texts, text), true
				}
			}
			together, err := w.stillFailing(v, texts)
			if err != nil {
				return nil, err
			}
			v = slices.MinFunc(slices.Concat(single, together, []*verdict{v}), func(a, b *verdict) int { return len(a.text) - len(b.text) })
		}
	}
	return v, nil
}

func (w *workshop) valid(text string) bool {
	_, err := w.parse(text)
	return err == nil
}

// stillFailing returns the verdicts of those texts that fail as v does.
func (w *workshop) stillFailing(v *verdict, texts []string) ([]*verdict, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	var programs []program
	for _, text := range texts {
		programs = append(programs, program{v.title, text})
	}
	b, err := w.compile(programs)
	if err == nil && v.stage != compiling {
		err = b.run()
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(b.verdicts, func(other *verdict) bool { return !other.failed() || other.kind() != v.kind() }), nil
}

var particulars = regexp.MustCompile(`\S*\d\S*`)

// kind is the same for failures that are likely to have one cause.
func (v *verdict) kind() string {
	if v.stage != compiling {
		return string(v.stage)
	}
	line, _, _ := strings.Cut(v.err.Error(), "\n")
	return strings.Join(strings.Fields(particulars.ReplaceAllString(line, "")), " ")
}

// edits lists ways to shorten a program, the greatest first. It spares what
// makes a loop end, and each line with a comment.
func (w *workshop) edits(text string) (edits []edit) {
	p, err := w.parse(text)
	if err != nil {
		return nil
	}
	span := func(n ast.Node) (int, int) {
		return p.file.Offset(n.Pos()) - len(header), p.file.Offset(n.End()) - len(header)
	}
	lineAround := func(from, to int) (int, int) {
		return strings.LastIndex(text[:from], "\n") + 1, to + strings.Index(text[to:], "\n") + 1
	}
	spared := func(n ast.Node) bool {
		from, _ := span(n)
		from, to := lineAround(from, from)
		return strings.Contains(text[from:to], "//") || strings.Contains(text[from:to], "/*")
	}
	replace := func(n, with ast.Node) {
		from, to := span(n)
		start, end := span(with)
		edits = append(edits, edit{from, to, text[start:end]})
	}
	remove := func(n ast.Node) {
		if from, to := lineAround(span(n)); !spared(n) {
			edits = append(edits, edit{from, to, ""})
		}
	}
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			remove(n)
			return false
		case *ast.BlockStmt:
			for _, s := range n.List {
				remove(s)
			}
		case *ast.CaseClause:
			remove(n)
			for _, s := range n.Body {
				remove(s)
			}
		case *ast.IfStmt:
			if !spared(n) {
				replace(n, n.Body)
			}
		case *ast.ForStmt:
			ast.Inspect(n.Body, visit)
			return false
		case *ast.RangeStmt:
			ast.Inspect(n.Body, visit)
			return false
		case *ast.CallExpr, *ast.BinaryExpr, *ast.UnaryExpr, *ast.IndexExpr:
			if e := n.(ast.Expr); !spared(n) && !pinsMeaning(text, span, e) {
				for _, part := range p.partsLike(e) {
					replace(n, part)
				}
			}
		}
		return true
	}
	ast.Inspect(p.decl, visit)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(b.to-b.from-len(b.text), a.to-a.from-len(a.text)) })
	return edits
}

// meaningful matches the expressions that keep Go from fusing a product, or from reading a NaN.
var meaningful = regexp.MustCompile(`^(float\d+\(.*[*/]|choose\(\w+ == |\w+\.IfElse\(\w+\.Equal|m(in|ax)\((max\()?choose)`)

func pinsMeaning(text string, span func(ast.Node) (int, int), e ast.Expr) bool {
	from, to := span(e)
	return meaningful.MatchString(text[from:to])
}

// partsLike is the largest parts of e that have its type and can stand in its place.
func (p *parsed) partsLike(e ast.Expr) (parts []ast.Expr) {
	ast.Inspect(e, func(n ast.Node) bool {
		part, ok := n.(ast.Expr)
		_, binary := n.(*ast.BinaryExpr)
		if !ok || part == e || binary || !p.info.Types[part].IsValue() || !types.Identical(p.info.TypeOf(part), p.info.TypeOf(e)) {
			return true
		}
		parts = append(parts, part)
		return false
	})
	return parts
}

var (
	declaration = regexp.MustCompile(`(?m)^\t+(\w+) (:= .*; _ = \w+|[^=\n]*,|= [\w().+-]+)\n`)
	word        = regexp.MustCompile(`\w+`)
)

// withoutUnused drops the variables, parameters and results that only their declarations mention.
func withoutUnused(text string) string {
	uses := map[string]int{}
	for _, name := range word.FindAllString(text, -1) {
		uses[name]++
	}
	for _, match := range declaration.FindAllStringSubmatch(text, -1) {
		if !strings.HasPrefix(match[0], "\t\t") || strings.Contains(match[0], ":=") {
			uses[match[1]] -= 1 + strings.Count(match[0], "; _ = ")
		}
	}
	shorter := declaration.ReplaceAllStringFunc(text, func(line string) string {
		if uses[word.FindString(line)] == 0 {
			return ""
		}
		return line
	})
	if shorter == text {
		return text
	}
	return withoutUnused(shorter)
}

package random

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Past these, a kernel gets no more nested statements.
const (
	deepestBlock = 4
	longKernel   = 30 // lines
)

// A variable is one that an expression may read.
type variable struct {
	name       string
	typ        *typ
	assignable bool
}

// A generator writes one kernel.
type generator struct {
	*Grammar
	*rand.Rand
	palette []*typ // the types that it mostly uses
	depth   int    // how many more levels an expression may have
	holders bool   // some of its slices lie in other values

	params, results, starts, lines []string

	named   map[string][]string // the parameters, by their prefix and type
	scopes  [][]variable
	pending []variable // declared by the line that is being expanded
	names   int
}

// Kernel returns the source of func kernel, with its directive. It depends only
// on the seed and the attempt. A few are not valid Go, as when constants overflow.
func (g *Grammar) Kernel(seed, attempt uint64) string {
	w := &generator{Grammar: g, Rand: rand.New(rand.NewPCG(seed, attempt)), named: map[string][]string{}, scopes: [][]variable{nil}}
	w.depth, w.holders = 1+w.IntN(3), w.IntN(6) == 0
	rule, word := "kernel", ""
	switch style := w.IntN(20); {
	case style < 2:
		rule, word = "reordered", " reorder"
		w.palette = append(w.palette, w.oneOf(g.types, "float"))
	case style < 3:
		w.palette = append(w.palette, w.such(nil, func(t *typ) bool { return t.is("vector") && t.lanes <= 4 }))
	case style < 6:
		w.palette = append(w.palette, w.oneOf(g.types, "vector"))
	case style == 19 && w.IntN(4) == 0:
		rule, word = "approximated", " approx"
	case style < 9:
		w.palette = append(w.palette, w.oneOf(g.types, "float"))
	}
	if word == "" && seed%8 == 7 {
		word = " parallel"
	}
	for len(w.palette) == 0 || len(w.palette) < 4 && w.IntN(5) < 2 {
		w.palette = append(w.palette, w.oneOf(g.types, "number"))
	}
	if w.IntN(12) == 0 {
		w.palette = append(w.palette, g.byName["bool"])
	}
	top := &frame{typ: w.palette[0], bound: map[string]string{"statement": "@nested", "low": "0", "i": "k"}}
	w.write(w.expand("start", top))
	w.write(w.expand(rule, top))
	list := func(items []string) string { return strings.Join(append(items, ""), "\n") }
	name, rest := "kernel", fmt.Sprintf("(\n\tn int,\n\tm int,\n\tk int,\n%s) (\n%s) {\n%s%s\treturn\n}\n",
		list(w.params), list(w.results), list(w.starts), list(w.lines))
	switch first := w.palette[0]; w.IntN(12) {
	case 0:
		name = "(holder) kernel"
	case 1:
		if first.is("number") {
			name, rest = "kernel[E ~"+first.name+"]", regexp.MustCompile(`\b`+first.name+`\b`).ReplaceAllString(rest, "E")
		}
	}
	return "//lanes:kernel Kernel" + word + "\nfunc " + name + rest
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// oneOf picks a type of a class: from the given ones if it can, else from all.
func (g *generator) oneOf(from []*typ, class string) *typ {
	return g.such(from, func(t *typ) bool { return t.is(class) })
}

func (g *generator) such(from []*typ, ok func(*typ) bool) *typ {
	for _, types := range [][]*typ{from, g.types} {
		if fit := slices.DeleteFunc(slices.Clone(types), func(t *typ) bool { return !ok(t) }); len(fit) > 0 {
			return pick(g.Rand, fit)
		}
	}
	return nil
}

// A frame is one expansion of an alternative.
type frame struct {
	typ    *typ
	bound  map[string]string
	parent *frame
}

func (f *frame) lookUp(name string) (string, bool) {
	for ; f != nil; f = f.parent {
		if text, ok := f.bound[name]; ok || len(name) == 1 && name != "i" {
			return text, ok
		}
	}
	return "", false
}

func (f *frame) with(t *typ) *frame { return &frame{typ: t, bound: map[string]string{}, parent: f} }

// expand picks an alternative of a rule, writes its statements, and returns its value.
func (g *generator) expand(rule string, outer *frame) string {
	choices := g.rules[rule]
	if rule == "value" {
		choices = slices.Concat(choices, g.operations[outer.typ.name])
	}
	var chosen alternative
	total := 0.0
	for _, a := range choices {
		if a.suits(outer.typ) && (a.needs == nil || g.uses(a.needs) || outer.typ.lanes > 0 && !outer.typ.is("mask")) {
			if total += a.weight; g.Float64()*total < a.weight {
				chosen = a
			}
		}
	}
	if total == 0 {
		panic("random: no rule " + rule + " for " + outer.typ.name)
	}
	f, value := outer.with(outer.typ), ""
	for _, line := range chosen.lines {
		g.write(value)
		switch {
		case line[0] == '~':
			g.substitute(line, f)
			value = ""
		case line[0] == '!' && line != "!=":
			value = g.let(f.typ, g.substitute(line[1:], f))
		default:
			value = g.substitute(line, f)
		}
	}
	return value
}

func (g *generator) uses(t *typ) bool {
	return slices.ContainsFunc(g.palette, func(p *typ) bool { return p == t || p.mask == t })
}

var placeholder = regexp.MustCompile(`\$(\w+|\{[^}]*\})`)

func (g *generator) substitute(line string, f *frame) string {
	earlier := g.pending
	var declared []variable
	line = placeholder.ReplaceAllStringFunc(line, func(p string) string {
		g.pending = nil
		text := g.resolve(strings.Trim(p[1:], "{}"), f)
		declared = append(declared, g.pending...)
		return text
	})
	g.pending = append(earlier, declared...)
	return line
}

// resolve gives the text of a placeholder, which is [name=]rule[ argument].
func (g *generator) resolve(p string, f *frame) string {
	head, argument, _ := strings.Cut(p, " ")
	name, rule, binds := strings.Cut(head, "=")
	if !binds {
		rule = name
	}
	switch {
	case rule == "text":
		f.bound[name] = g.substitute(argument, f)
		return ""
	case rule[0] == '@':
		f.bound[name] = rule
		return ""
	case rule == "function":
		return f.typ.function(argument)
	}
	text, known := f.lookUp(rule)
	switch {
	case known && !strings.HasPrefix(text, "@"):
	case len(rule) == 1 && strings.ToUpper(rule) == rule:
		text = g.typeNamed(rule, f).name
	case rule == "a" || rule == "b" || rule == "d":
		text = g.apply("let", f)
		f.bound[rule] = text
	case known:
		text = g.apply(text[1:], f.with(g.typeNamed(argument, f)))
	default:
		text = g.apply(rule, f.with(g.typeNamed(argument, f)))
	}
	if binds {
		f.bound[name] = text
	}
	return text
}

// typeNamed is the type with a name, or that a letter stands for in a frame.
func (g *generator) typeNamed(name string, f *frame) *typ {
	if bound, ok := f.bound[name]; ok {
		name = bound
	}
	sized := func(ok func(bits int) bool) *typ {
		if t := g.such(nil, func(t *typ) bool { return t.is("integer") && ok(t.bits()) }); t != nil {
			return t
		}
		return f.typ
	}
	var t *typ
	switch name {
	case "", "T":
		return f.typ
	case "X":
		return g.palette[0]
	case "L":
		return g.byName[f.typ.elem.String()]
	case "M":
		return f.typ.mask
	case "U":
		return f.typ.twin
	case "P":
		t = pick(g.Rand, g.palette)
	case "N", "I", "F":
		from := g.palette
		if g.IntN(10) == 0 {
			from = nil
		}
		t = g.oneOf(from, map[string]string{"N": "number", "I": "integer", "F": "float"}[name])
	case "V":
		t = g.such(g.palette, func(t *typ) bool { return t.is("vector") && t.mask == f.typ })
	case "W":
		t = sized(func(bits int) bool { return bits > f.typ.bits() })
	case "S":
		t = sized(func(bits int) bool { return bits < f.typ.bits() })
	default:
		if t = g.byName[name]; t == nil {
			t = &typ{name: g.substitute(name, f)}
		}
		return t
	}
	f.bound[name] = t.name
	return t
}

// apply expands a rule, whether of the grammar or one that needs code.
func (g *generator) apply(rule string, f *frame) string {
	t := f.typ
	if from, to, ok := strings.Cut(rule, ".."); ok {
		lo, _ := strconv.Atoi(from)
		hi, _ := strconv.Atoi(to)
		return strconv.Itoa(lo + g.IntN(hi-lo+1))
	}
	switch rule {
	case "x":
		if g.depth == 0 || g.IntN(4) == 0 {
			return g.expand("leaf", f)
		}
		g.depth--
		defer func() { g.depth++ }()
		return g.expand("value", f)
	case "nested":
		if len(g.scopes) > deepestBlock || len(g.lines) > longKernel {
			rule = "plain"
		}
	case "let":
		return g.let(t, g.apply("x", f))
	case "variable", "local":
		return g.variable(f, rule == "local")
	case "fresh":
		return g.fresh("t")
	case "new":
		g.pending = append(g.pending, variable{name: g.fresh("v"), typ: t})
		return g.pending[len(g.pending)-1].name
	case "result":
		return g.result(t, pick(g.Rand, []string{"param", "const"}), f)
	case "cursor":
		return g.result(t, "0..1", f)
	case "in", "out":
		if g.holders && g.byName[t.name] != nil && g.IntN(2) == 0 {
			return g.expand(rule+"Held", f)
		}
		fallthrough
	case "param", "pointer":
		return g.parameter(rule, t)
	case "x0":
		if g.named[rule] == nil {
			g.named[rule], g.params = []string{rule}, append(g.params, "\tx0 []"+g.palette[0].name+",")
		}
		return rule
	}
	if text, ok := g.constant(rule, t); ok {
		return text
	}
	return g.expand(rule, f)
}

func (g *generator) fresh(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

// let declares a variable that holds value.
func (g *generator) let(t *typ, value string) string {
	name, earlier := g.fresh("v"), g.pending
	g.pending = []variable{{name, t, true}}
	g.write(fmt.Sprintf("%s := %s; _ = %[1]s", name, value))
	g.pending = earlier
	return name
}

// variable picks one that is in scope, and otherwise declares one.
func (g *generator) variable(f *frame, assignable bool) string {
	fit := slices.DeleteFunc(slices.Concat(g.scopes...), func(v variable) bool { return v.typ != f.typ || assignable && !v.assignable })
	switch {
	case len(fit) > 0:
		return fit[len(fit)-1-g.IntN(1+g.IntN(len(fit)))].name
	case assignable:
		return g.apply("let", f)
	}
	return g.expand("load", f)
}

func (g *generator) result(t *typ, start string, f *frame) string {
	name := g.fresh("r")
	if !t.is("number") {
		start = "param"
	}
	g.results = append(g.results, fmt.Sprintf("\t%s %s,", name, t.name))
	g.starts = append(g.starts, fmt.Sprintf("\t%s = %s", name, g.apply(start, f.with(t))))
	return name
}

// parameter picks or adds one. A slice that is written is seldom used again, since that keeps most loops sequential.
func (g *generator) parameter(role string, t *typ) string {
	reuse := 60
	if role == "out" {
		reuse = 8
	}
	if written := g.named["out"+t.name]; role == "in" && len(written) > 0 && g.IntN(25) == 0 {
		return pick(g.Rand, written)
	}
	if old := g.named[role+t.name]; len(old) > 0 && (len(old) > 2 && role != "out" || g.IntN(100) < reuse) {
		return pick(g.Rand, old)
	}
	name := g.fresh(role)
	g.named[role+t.name] = append(g.named[role+t.name], name)
	g.params = append(g.params, fmt.Sprintf("\t%s %s%s,", name, map[string]string{"in": "[]", "out": "[]", "pointer": "*"}[role], t.name))
	return name
}

var comment = regexp.MustCompile(` ?(/\*.*?\*/|//.*)`)

// write adds a statement, or a line that opens or closes a block.
func (g *generator) write(line string) {
	if line == "" {
		return
	}
	code := comment.ReplaceAllString(line, "")
	clause := strings.HasPrefix(code, "case ") || code == "default:"
	if clause || strings.HasPrefix(code, "}") {
		g.scopes = g.scopes[:len(g.scopes)-1]
	}
	g.lines = append(g.lines, strings.Repeat("\t", len(g.scopes))+line)
	if clause || strings.HasSuffix(code, "{") {
		g.scopes = append(g.scopes, nil)
	}
	last := len(g.scopes) - 1
	g.scopes[last], g.pending = append(g.scopes[last], g.pending...), nil
}

package generic

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A nester turns blocks into nested statements, by walking the dominator tree.
// A block that is reached one way is written where it is reached. Any other
// follows the code of its dominator, or the loop that it is reached from.
type nester struct {
	*function
	nest       *ir.Nest
	afterBlock map[*ir.Block][]*ir.Block
	afterLoop  map[*ir.Loop][]*ir.Block
	follows    map[*ir.Block]bool
	labels     map[*ir.Block]string // of the followers that a goto names
}

// A context says where the ways out of a statement lead.
type context struct {
	next  *ir.Block // by running off its end
	loops []frame   // from the outermost
}

type frame struct {
	header, after *ir.Block
	statement     *statement
}

func (fn *function) structure(nest *ir.Nest) block {
	n := &nester{fn, nest, map[*ir.Block][]*ir.Block{}, map[*ir.Loop][]*ir.Block{}, map[*ir.Block]bool{}, map[*ir.Block]string{}}
	dom := fn.f.Dominators()
	for _, b := range fn.f.Blocks[1:] {
		parent := dom.Parent(b)
		var left *ir.Loop
		for l := nest.Of(parent); !l.Contains(b); l = l.Parent {
			left = l
		}
		merges := len(b.Preds) > 1 && !n.isHeader(b)
		switch {
		case left != nil && (merges || parent == left.Header || len(left.Exits()) == 1):
			n.afterLoop[left], n.follows[b] = append(n.afterLoop[left], b), true
		case merges:
			n.afterBlock[parent], n.follows[b] = append(n.afterBlock[parent], b), true
		}
	}
	return n.tree(fn.f.Entry(), context{})
}

func (n *nester) isHeader(b *ir.Block) bool { return n.nest.Of(b) != nil && n.nest.Of(b).Header == b }

// tree is the code of b and of the blocks that it dominates.
func (n *nester) tree(b *ir.Block, c context) block {
	plain := func(c context) block {
		return n.sequence(n.afterBlock[b], c, func(c context) block { return n.code(b, c) })
	}
	if !n.isHeader(b) {
		return plain(c)
	}
	return n.sequence(n.afterLoop[n.nest.Of(b)], c, func(c context) block {
		s := &statement{kind: loop}
		s.body = plain(context{b, append(slices.Clip(c.loops), frame{b, c.next, s})})
		return block{s}
	})
}

// sequence is the code of first, and then that of each follower.
func (n *nester) sequence(followers []*ir.Block, c context, first func(context) block) block {
	before := func(i int) context {
		if i < len(followers) {
			return context{followers[i], c.loops}
		}
		return c
	}
	code := first(before(0))
	for i, b := range followers {
		if name := n.labels[b]; name != "" {
			code = append(code, &statement{kind: label, text: name})
		}
		code = append(code, n.tree(b, before(i+1))...)
	}
	return code
}

// code is the statements of b, with its exit.
func (n *nester) code(b *ir.Block, c context) block {
	var code block
	for _, v := range b.Body() {
		if !n.isInline(v) {
			code = append(code, n.statementOf(v))
		}
	}
	switch b.Exit {
	case ir.Jump:
		return append(code, n.edge(b, b.Succs[0], c)...)
	case ir.Branch:
		return append(code, n.branch(b, c)...)
	}
	if len(b.Controls) == 0 && c.next == nil && len(c.loops) == 0 {
		return code
	}
	results := terse.Map(terse.Map(b.Controls, n.use), expr.bare)
	return append(code, n.finish(&statement{kind: leave, text: "return " + join(results)}))
}

func (n *nester) statementOf(v *ir.Value) *statement {
	switch {
	case v.Op == ir.Check:
		s := n.finish(&statement{kind: branch, text: n.negated(v.Args[0]).text})
		s.body = block{n.finish(&statement{kind: leave, text: n.failure(v)})}
		return s
	case v.Kind() == ir.Void:
		return n.finish(&statement{text: n.store(v)})
	case n.uses[v.ID] == 0:
		return n.finish(&statement{text: "_ = " + n.compute(v).text})
	}
	return n.assign(v, v, n.compute(v))
}

func (n *nester) branch(b *ir.Block, c context) block {
	s := &statement{kind: branch, text: n.use(b.Controls[0]).text, opposite: n.negated(b.Controls[0]).text}
	n.finish(s)
	s.body, s.alt = n.edge(b, b.Succs[0], c), n.edge(b, b.Succs[1], c)
	if len(s.body) == 0 || s.alt.leaves() && (!s.body.leaves() || len(s.alt) < len(s.body)) {
		s.text, s.opposite, s.body, s.alt = s.opposite, s.text, s.alt, s.body
	}
	if !s.body.leaves() {
		return block{s}
	}
	rest := s.alt
	s.alt = nil
	return append(block{s}, rest...)
}

// edge is the code that takes one way out of a block.
func (n *nester) edge(from, to *ir.Block, c context) block {
	code := n.copies(from, to)
	jump := func(text string) block { return append(code, &statement{kind: leave, text: text}) }
	if to == c.next {
		return code
	}
	for i, f := range slices.Backward(c.loops) {
		if to != f.header && to != f.after {
			continue
		}
		word := "break"
		if to == f.header {
			word, f.statement.continued = "continue", true
		}
		if i == len(c.loops)-1 {
			return jump(word)
		}
		if f.statement.text == "" {
			f.statement.text = n.scope.Declare("outer")
		}
		return jump(word + " " + f.statement.text)
	}
	if !n.follows[to] {
		return append(code, n.tree(to, c)...)
	}
	if n.labels[to] == "" {
		n.labels[to] = n.scope.Declare("next")
	}
	return append(code, &statement{kind: leave, text: "goto " + n.labels[to], isGoto: true})
}

// copies sets the Phis of a block for one of its Preds. A Phi is set only when
// no other copy still needs it, and those in a cycle are set at once.
func (n *nester) copies(from, to *ir.Block) block {
	var waiting, code block
	for _, phi := range slices.Backward(to.Phis()) {
		if v := phi.Incoming(from); n.leader(v) != n.leader(phi) {
			// A loop's counter goes last, next to the for statement that may take it in.
			at := 0
			if to.Exit == ir.Branch && slices.Contains(to.Controls[0].Args, phi) {
				at = len(waiting)
			}
			waiting = slices.Insert(waiting, at, n.assign(phi, v, n.use(v)))
		}
	}
	readers := map[*ir.Value]int{} // among the other copies that wait
	count := func(s *statement, change int) {
		for _, v := range without(s.touched, s.sets) {
			readers[v] += change
		}
	}
	for _, s := range waiting {
		count(s, 1)
	}
	for {
		i := slices.IndexFunc(waiting, func(s *statement) bool { return readers[s.sets] == 0 })
		if i < 0 {
			break
		}
		count(waiting[i], -1)
		code = append(code, waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
	if len(waiting) == 0 {
		return code
	}
	return append(code, &statement{
		text: join(terse.Map(waiting, func(s *statement) expr { return expr{text: s.name} })) + " = " +
			join(terse.Map(waiting, func(s *statement) expr { return s.value.bare() })),
		touched: slices.Concat(terse.Map(waiting, func(s *statement) []*ir.Value { return s.touched })...),
	})
}

// assign sets the variable of v to the value x, which e spells.
func (n *nester) assign(v, x *ir.Value, e expr) *statement {
	if v.Op == ir.Phi && v.Kind() == ir.Ref && e.untyped != "nil" && n.pkg.Type(x.Go) != n.typeOf(v) {
		e = call("("+n.typeOf(v)+")", e)
	}
	name := n.variable(v)
	s := &statement{text: name + " = " + e.bare().text, sets: n.leader(v), name: name, value: e}
	if (x.Op == ir.Add || x.Op == ir.Sub) && (x == v || n.folded[x.ID]) && n.leader(x.Args[0]) == s.sets {
		op, step := operators[x.Op].String(), n.use(x.Args[1]).bare().text
		if s.text = name + " " + op + "= " + step; step == "1" {
			s.text = name + op + op
		}
	}
	return n.finish(s)
}

// finish gives s the variables that have been touched since the last statement.
func (n *nester) finish(s *statement) *statement {
	s.touched, n.touched = n.touched, nil
	return s
}

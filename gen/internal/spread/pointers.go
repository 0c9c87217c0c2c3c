package spread

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// peek returns the call by which the probe reads what a load does, if that is the same in every iteration.
// It need not prove that: the load is among the reads that no write may meet.
func (a *analysis) peek(load *ir.Value, goType string) (string, bool) {
	form := facts.FormOf(load.Args[0])
	base, ok := a.pointer(form.Root)
	if !ok || len(form.Terms) > 0 || isOwn(load.Args[0]) {
		return "", false
	}
	// A pointer can be tested for nil, but only the checks before a load show that an element exists.
	if !base.toOne && !a.dom.Dominates(load.Block, a.outer.Latch()) {
		return "", false
	}
	return peekText(goType, base.text, form.Const), true
}

func peekText(goType, base string, offset int64) string {
	return fmt.Sprintf("%s.Peek[%s](&probe, %s, %d)", Package, goType, base, offset)
}

// A pointer is one that the probe can compute.
type pointer struct {
	text  string
	toOne bool   // it is known to be no slice's
	count string // of its elements, if it is a slice's
}

func (a *analysis) pointer(root *ir.Value) (pointer, bool) {
	switch root.Op {
	case ir.Param:
		return pointer{a.f.Params[root.Int].Name, a.f.Params[root.Int].Len == 0, a.countOf(root)}, true
	case ir.Anchor:
		return a.pointer(root.Args[0])
	case ir.Load:
		if text, ok := a.peek(root, "unsafe.Pointer"); ok {
			return pointer{text: text, count: a.countOf(root)}, true
		}
	}
	return pointer{}, false
}

// start takes a pointer apart.
func (a *analysis) start(v *ir.Value) (root *ir.Value, offset poly) {
	switch v.Op {
	case ir.AddPtr:
		root, offset = a.start(v.Args[0])
		return root, offset.plus(a.poly(v.Args[1]), 1)
	case ir.Anchor:
		return a.start(v.Args[0])
	}
	return v, poly{}
}

// address is start, for a pointer whose root the probe can compute.
func (a *analysis) address(v *ir.Value) (base pointer, offset poly, ok bool) {
	root, offset := a.start(v)
	base, ok = a.pointer(root)
	return base, offset, ok
}

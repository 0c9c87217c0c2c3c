package spread

import (
	"fmt"
	"maps"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/support/parallel"
)

// A cell is a word in an element of a slice, such as the length of one row of a matrix. The probe can visit each.
type cell struct {
	base         pointer
	size, offset int64
	index        poly
}

func (c cell) key(offset int64) string { return fmt.Sprintf("%s %d %#v", c.base.text, offset, c.index) }

// cellOf describes what a load reads, if that lies in an element of at least three words, as a slice's header does.
func (a *analysis) cellOf(load *ir.Value) (cell, bool) {
	if load.Op != ir.Load || load.Type.Size() != 8 {
		return cell{}, false
	}
	base, offset, ok := a.address(load.Args[0])
	moving, _ := offset.split(func(rune) bool { return true })
	if !ok || base.count == "" || len(moving) == 0 {
		return cell{}, false
	}
	for _, check := range a.indexChecks(load) {
		index := a.poly(check.Args[1])
		size := moving.period() / max(index.minus(constant(index[""])).period(), 1)
		within, isConstant := offset.plus(index, -size).constant()
		if a.isNamed(check.Args[2], base.count) && isConstant && size >= 24 && 0 <= within && within < size {
			return cell{base, size, within, index}, true
		}
	}
	return cell{}, false
}

// isNamed reports whether v is the atom with the given key.
func (a *analysis) isNamed(v *ir.Value, key string) bool {
	p := a.poly(v)
	return a.named[key] != nil && maps.Equal(p, a.named[key])
}

// indexChecks returns the tests of an index that come before v.
func (a *analysis) indexChecks(v *ir.Value) (checks []*ir.Value) {
	for b := v.Block; b != a.f.Entry(); b = a.dom.Parent(b) {
		for _, earlier := range b.Values {
			if earlier == v {
				break
			}
			if earlier.Op == ir.Check && earlier.Fault.Kind == ir.BadIndex && len(earlier.Args) == 3 {
				checks = append(checks, earlier)
			}
		}
	}
	return checks
}

func (a *analysis) rows(c cell) string {
	return fmt.Sprintf("%s.Rows{Base: %s, Count: %s, Size: %d, Index: %s}", Package, c.base.text, c.base.count, c.size, a.bound(c.index).text)
}

// length is the atom for a load of the length or the capacity of a row, or nil.
func (a *analysis) length(load *ir.Value) poly {
	c, ok := a.cellOf(load)
	if !ok || load.Kind() != ir.Int64 {
		return nil
	}
	key := c.key(c.offset)
	if a.named[key] == nil {
		a.named[key] = a.newAtom(&atom{loop: a.variesWith(load, c.index), guess: a.guess(load, c.size, c.offset), define: func() term {
			return term{fmt.Sprintf("probe.Lengths(%s, %d)", a.rows(c), c.offset), func(s sample) parallel.Bound { return parallel.Exactly(s.value(key)) }}
		}})
	}
	return a.named[key]
}

// follow makes the probe note an access through a row. It reports whether the access is one.
func (a *analysis) follow(v *ir.Value, size int64) (bool, *Obstacle) {
	root, offset := a.start(v.Args[0])
	c, ok := a.cellOf(root)
	if !ok {
		return false, nil
	}
	writes, index := v.Op.Is(ir.Writes), a.bound(c.index).eval(0)
	if inner, _ := c.index.split(func(i rune) bool { return a.atoms[i].loop != nil && a.turn(a.outer)[string(i)] == 0 }); writes && (len(inner) > 0 || !a.varies(c.index, a.outer)) {
		return true, &Obstacle{v.Pos, sharedWrite}
	}
	if index.Least() < -1<<30 {
		return true, &Obstacle{v.Pos, unboundedRead}
	}
	reach := "Within: " + a.bound(offset).with("Plus", parallel.Bound.Plus, between(0, size-1)).text
	for _, check := range a.indexChecks(v) {
		for _, element := range []int64{size, offset.minus(constant(offset[""])).period()} {
			within, isConstant := offset.plus(a.poly(check.Args[1]), -element).constant()
			if a.isNamed(check.Args[2], c.key(c.offset+8)) && isConstant && 0 <= within && within+size <= element {
				reach = fmt.Sprint("Element: ", element)
			}
		}
	}
	a.probe.add(fmt.Sprintf("probe.Follow(%s, %s.Reach{Offset: %d, %s%s})", a.rows(c), Package, c.offset, reach, terse.If(writes, ", Writes: true", "")))
	return true, nil
}

// countOf returns how the probe would read the length that goes with a pointer, if that is a slice's.
func (a *analysis) countOf(pointer *ir.Value) string {
	if pointer.Op == ir.Param {
		return terse.If(a.f.Params[pointer.Int].Len == 0, "", a.f.Params[a.f.Params[pointer.Int].Len].Name)
	}
	form := facts.FormOf(pointer.Args[0])
	holder, _ := a.pointer(form.Root)
	return peekText("int64", holder.text, form.Const+8)
}

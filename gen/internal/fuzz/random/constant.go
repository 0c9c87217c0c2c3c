package random

import (
	"fmt"
	"strconv"
	"strings"
)

var floats = strings.Fields("0 1 -1 2 0.5 0.25 -4 3 0.1 1.5 -2.5 10 255 1e-3 1e-30 1e30 16777216 1e-40 3e38")

// constant expands the rules that give a fact about a type, or a constant of it.
func (g *generator) constant(rule string, t *typ) (string, bool) {
	least, greatest := t.limits()
	switch rule {
	case "const":
		return t.name + "(" + g.number(t) + ")", true
	case "literal":
		return g.literal(t), true
	case "least":
		return fmt.Sprint(least), true
	case "greatest":
		return fmt.Sprint(greatest), true
	case "bits":
		return strconv.Itoa(t.bits()), true
	case "bit":
		return strconv.Itoa(g.IntN(t.bits())), true
	case "lanes":
		return strconv.Itoa(t.lanes), true
	case "lane":
		fixed := strconv.Itoa(g.IntN(t.lanes))
		return pick(g.Rand, []string{fixed, fixed, fixed, fixed, fmt.Sprintf("n%%%d", t.lanes), "m"}), true
	}
	return "", false
}

// number is small, near a power of two, or anything.
func (g *generator) number(t *typ) string {
	if t.elem.IsFloat() {
		return pick(g.Rand, floats)
	}
	near := uint64(1)<<pick(g.Rand, []int{g.IntN(t.bits()), 7, 8, 15, 16, t.bits() - 1}) - g.Uint64N(2)
	bits := pick(g.Rand, []uint64{g.Uint64N(10), g.Uint64N(300), near, near, -near, -g.Uint64N(4), g.Uint64()})
	spare := 64 - t.bits()
	if t.elem.IsSigned() {
		return fmt.Sprint(int64(bits) << spare >> spare)
	}
	return fmt.Sprint(bits << spare >> spare)
}

// literal is a constant vector. Half of them count up, as the indices of a regular shuffle do.
func (g *generator) literal(t *typ) string {
	regular, first, step, flip := g.IntN(2) == 0, g.IntN(t.lanes), g.IntN(4), g.IntN(4)
	lanes := make([]string, t.lanes)
	for i := range lanes {
		if lanes[i] = g.number(g.byName[t.elem.String()]); regular {
			lanes[i] = strconv.Itoa((first + (i^flip)*step) % 128)
		}
	}
	return fmt.Sprintf("%s([]%v{%s})", t.function("Load"), t.elem, strings.Join(lanes, ", "))
}

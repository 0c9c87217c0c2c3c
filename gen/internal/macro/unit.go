package macro

import (
	"slices"
	"strconv"
	"strings"
)

// A unit is a stretch of a body that could become a macro.
type unit struct {
	lines  []line
	code   []line  // the lines but for the quotes
	fields []field // of all the code
	label  string  // the nearest one above
	whole  string  // the name of the routine, if the unit is all of one
}

func newUnit(lines []line, label string) *unit {
	u := &unit{lines: lines, label: label}
	for _, l := range lines {
		if l.role != quote {
			u.code, u.fields = append(u.code, l), append(u.fields, l.fields...)
		}
	}
	return u
}

// shape is the same for units that differ only in the text of their fields.
func (u *unit) shape() string {
	var shape strings.Builder
	for _, l := range u.code {
		shape.WriteString(l.pattern + l.layout + "\n")
	}
	for _, f := range u.fields {
		shape.WriteString(string(f.kind))
	}
	return shape.String()
}

// A splitter cuts all of a body into units.
type splitter func(*body) []*unit

func wholeRoutine(b *body) []*unit {
	u := newUnit(b.lines, "")
	u.whole = b.name
	return []*unit{u}
}

// blocks leaves each label a unit of its own, so that a reader can find where a jump goes.
func blocks(b *body) []*unit { return cutAfter(b, target) }

func runs(b *body) []*unit { return cutAfter(b, target, branch) }

// steps finds the copies in an unrolled loop, and the parts that math functions have in common.
func steps(b *body) []*unit { return cutAfter(b, target, branch, store, choice) }

// cutAfter cuts a body before each label, and after each line that has one of the roles.
func cutAfter(b *body, roles ...role) (units []*unit) {
	start, above := 0, "entry"
	for i, l := range b.lines {
		if l.role == target {
			above = l.fields[0].text
		}
		if i+1 == len(b.lines) || b.lines[i+1].role == target || slices.Contains(roles, l.role) {
			units, start = append(units, newUnit(b.lines[start:i+1], above)), i+1
		}
	}
	return units
}

// A namer counts the macros that have each stem.
type namer map[string]int

// name names a macro after the first unit that it replaces, as in LIKE_addInt8AVX2, LOOP_7 or YIELD_2.
func (n namer) name(first *unit) string {
	if first.whole != "" {
		return "LIKE_" + first.whole
	}
	stem := strings.ToUpper(strings.TrimRight(first.label, "0123456789_"))
	exit := slices.IndexFunc(first.code, func(l line) bool { return l.role == branch })
	if exit >= 0 && strings.HasPrefix(first.code[exit].pattern, "CALL\tyield") {
		stem = "YIELD"
	}
	n[stem]++
	return stem + "_" + strconv.Itoa(n[stem])
}

package macro

import (
	"slices"
	"strconv"
	"strings"
)

// These keep macros readable. A short one would hide more than it saves, and
// so would a list of arguments that is long beside the code that it stands for.
const (
	shortestMacro    = 3
	paramsOfShortest = 8
	linesPerParam    = 3
	mostParams       = 16
	// encodingWeight is how many parameters an encoding counts as, since its comment comes with it.
	encodingWeight = 3
)

// A family is units of one shape that one macro can replace.
type family struct {
	members []*unit
	// params has, for each field, the number of its parameter from 1, or 0 if all members agree on it.
	// Fields that are equal in every member have the same parameter.
	params []int
	weight int
}

func newFamily(first *unit) *family {
	return &family{members: []*unit{first}, params: make([]int, len(first.fields))}
}

// joinClosest adds u to the family that it gives the fewest new parameters, and reports whether any had room.
func joinClosest(families []*family, u *unit) bool {
	var best *family
	var bestParams []int
	bestWeight := 0
	for _, f := range families {
		params, weight, ok := f.paramsWith(u)
		if ok && (best == nil || weight-f.weight < bestWeight-best.weight) {
			if best, bestParams, bestWeight = f, params, weight; weight == f.weight {
				break
			}
		}
	}
	if best != nil {
		best.members, best.params, best.weight = append(best.members, u), bestParams, bestWeight
	}
	return best != nil
}

// paramsWith returns the parameters that the family would have with u in it, unless they are too many.
func (f *family) paramsWith(u *unit) (params []int, weight int, ok bool) {
	type column struct {
		param        int
		first, added field
	}
	columns := make([]column, 0, mostParams)
	limit := min(paramsOfShortest+(len(u.code)-shortestMacro)/linesPerParam, mostParams)
	for i, added := range u.fields {
		c := column{f.params[i], f.members[0].fields[i], added}
		if c.param == 0 && c.first == added && !added.isParam {
			params = append(params, 0)
			continue
		}
		if !slices.Contains(columns, c) {
			if weight++; added.kind == encoding {
				weight += encodingWeight - 1
			}
			if weight > limit {
				return nil, 0, false
			}
			columns = append(columns, c)
		}
		params = append(params, 1+slices.Index(columns, c))
	}
	return params, weight, true
}

func (f *family) savesLines() bool {
	length, uses := len(f.members[0].code), len(f.members)
	return 1+length+uses < length*uses
}

// replaceWithMacro makes each member a use of a new macro. The member's quotes go above the use.
func (f *family) replaceWithMacro(name string) *macro {
	first, m := f.members[0], &macro{body: body{name: name}}
	var sources []int // for each parameter, a field that has it
	fields, counts := slices.Clone(first.fields), map[kind]int{}
	for i, param := range f.params {
		if k := fields[i].kind; param > len(sources) {
			counts[k]++
			sources, m.params = append(sources, i), append(m.params, string(k)+strconv.Itoa(counts[k]))
		}
		if param > 0 {
			fields[i].text, fields[i].isParam = m.params[param-1], true
		}
	}
	for _, l := range first.code {
		l.fields, fields = fields[:len(l.fields)], fields[len(l.fields):]
		m.lines = append(m.lines, l)
	}
	pattern := name
	if len(sources) > 0 {
		pattern += "(" + strings.Repeat(gap+", ", len(sources)-1) + gap + ")"
	}
	for _, u := range f.members {
		use := line{pattern: pattern, uses: m}
		for _, i := range sources {
			use.fields = append(use.fields, u.fields[i])
		}
		quotes := slices.DeleteFunc(slices.Clone(u.lines), func(l line) bool { return l.role != quote })
		u.lines = append(quotes, use)
	}
	return m
}

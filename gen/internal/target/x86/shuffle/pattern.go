package shuffle

import "slices"

// Pattern says where each byte of a register comes from. With n = len(p), an
// entry below n is that byte of the first input, and any other is n plus a byte
// of the second. The length is 16, 32 or 64.
type Pattern []int

// The entries of a Pattern that name no input.
const (
	Anything = -1
	Zero     = -2
)

// block is the number of bytes that most instructions keep their lanes within.
const block = 16

// build is the pattern of n entries that at gives.
func build(n int, at func(i int) int) Pattern {
	p := make(Pattern, n)
	for i := range p {
		p[i] = at(i)
	}
	return p
}

func blank(n int) Pattern { return build(n, func(int) int { return Anything }) }

// uses reports whether p reads an input.
func (p Pattern) uses(input int) bool {
	return slices.ContainsFunc(p, func(x int) bool { return x >= 0 && x/len(p) == input })
}

// all reports whether ok holds for each entry that names an input.
func (p Pattern) all(ok func(i, x int) bool) bool {
	for i, x := range p {
		if x >= 0 && !ok(i, x) {
			return false
		}
	}
	return true
}

// remap changes each entry that names an input.
func (p Pattern) remap(change func(i, x int) int) Pattern {
	return build(len(p), func(i int) int {
		if p[i] < 0 {
			return p[i]
		}
		return change(i, p[i])
	})
}

// inPlace reports whether no byte moves.
func (p Pattern) inPlace() bool { return p.all(func(i, x int) bool { return x%len(p) == i }) }

// inBlocks reports whether no byte leaves its block.
func (p Pattern) inBlocks() bool {
	return p.all(func(i, x int) bool { return x%len(p)/block == i/block })
}

// widen is p over units of several bytes, or nil if it takes one apart.
func (p Pattern) widen(unit int) Pattern {
	wide := blank(len(p) / unit)
	for i, x := range p {
		if x >= 0 {
			if x%unit != i%unit {
				return nil
			}
			x /= unit
		}
		if !wide.claim(i/unit, x) {
			return nil
		}
	}
	return wide
}

// claim sets entry i to x, and fails if it already says something else.
func (p Pattern) claim(i, x int) bool {
	if p[i] == Anything {
		p[i] = x
	}
	return x == Anything || p[i] == x
}

// narrow is p on the smallest registers that hold all that it reads and writes.
func (p Pattern) narrow() Pattern {
	n, half := len(p), len(p)/2
	if n == block || slices.ContainsFunc(p[half:], func(x int) bool { return x != Anything }) ||
		!p.all(func(_, x int) bool { return x%n < half }) {
		return p
	}
	return p[:half].remap(func(_, x int) int { return x/n*half + x%n }).narrow()
}

// mask has a bit for each entry, which is set if ok holds for it.
func (p Pattern) mask(ok func(x int) bool) (set uint64) {
	for i, x := range p {
		if ok(x) {
			set |= 1 << i
		}
	}
	return set
}

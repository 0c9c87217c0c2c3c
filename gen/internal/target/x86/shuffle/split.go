package shuffle

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/terse"
)

// split tries the ways to get p from simpler patterns. They are for registers of two blocks.
func (pl planner) split(p Pattern, a, b *Step) *Step {
	var plans []*Step
	if !p.inBlocks() {
		plans = append(plans, pl.joinLast(p, a, b), pl.slideZeros(p, a))
		for _, swapped := range []bool{false, true} {
			plans = append(plans, pl.gatherFirst(p, block, swapped, a, b))
		}
		for _, unit := range []int{8, 4} {
			plans = append(plans, pl.crossLast(p, unit, a, b))
			if !p.uses(1) {
				plans = append(plans, pl.gatherFirst(p, unit, false, a, a))
			}
		}
	}
	if (p.uses(1) || slices.Contains(p, Zero)) && !p.inPlace() {
		plans = append(plans, pl.blendFirst(p, a, b), pl.blendLast(p, a, b))
	}
	if p.uses(1) {
		plans = append(plans, pl.unpackLast(p, a, b), pl.mergeLast(p, a, b))
	}
	return cheapest(plans...)
}

// gatherFirst brings the units that each block of the result reads into that
// block of two registers, and then works within blocks. If swapped is set, the
// upper block fills the second register first.
func (pl planner) gatherFirst(p Pattern, unit int, swapped bool, a, b *Step) *Step {
	n := len(p)
	if p.widen(unit) != nil {
		return nil
	}
	gathered := blank(2 * n)
	within := slices.Clone(p)
	for start := 0; start < n; start += block {
		var units []int
		for _, x := range p[start : start+block] {
			if x >= 0 && !slices.Contains(units, x/unit) {
				units = append(units, x/unit)
			}
		}
		if len(units)*unit > 2*block {
			return nil
		}
		slices.Sort(units)
		for i := start; i < start+block; i++ {
			if p[i] < 0 {
				continue
			}
			offset := slices.Index(units, p[i]/unit) * unit
			register := offset / block
			if swapped && start > 0 {
				register = 1 - register
			}
			within[i] = register*n + start + offset%block + p[i]%unit
			gathered[within[i]] = p[i]
		}
	}
	return pl.plan(within, pl.plan(gathered[:n], a, b), pl.plan(gathered[n:], a, b))
}

// crossLast makes each unit of the result in the block that its bytes are in, and then moves it.
func (pl planner) crossLast(p Pattern, unit int, a, b *Step) *Step {
	n := len(p)
	within, across := blank(n), blank(n)
	var filled [2]int
	for start := 0; start < n; start += unit {
		part := p[start : start+unit]
		if !slices.ContainsFunc(part, func(x int) bool { return x != Anything }) {
			continue
		}
		home := max(slices.Max(part), 0) % n / block
		if filled[home] == block || !part.all(func(_, x int) bool { return x%n/block == home }) {
			return nil
		}
		for i, x := range part {
			at := home*block + filled[home] + i
			within[at], across[start+i] = x, at
		}
		filled[home] += unit
	}
	made := pl.plan(within, a, b)
	return pl.plan(across, made, made)
}

// joinLast makes each block of the result in a register of its own, and then joins the two.
func (pl planner) joinLast(p Pattern, a, b *Step) *Step {
	n := len(p)
	apart, joined := blank(2*n), blank(n)
	for start := 0; start < n; start += block {
		part := p[start : start+block]
		home := max(slices.Max(part), 0) % n / block
		if slices.Max(part) < 0 || !part.all(func(_, x int) bool { return x%n/block == home }) {
			return nil
		}
		for i, x := range part {
			at := start/block*n + home*block + i
			apart[at], joined[start+i] = x, at
		}
	}
	return pl.plan(joined, pl.plan(apart[:n], a, b), pl.plan(apart[n:], a, b))
}

// slideZeros takes the zeros that follow or precede a run of bytes from a second input.
func (pl planner) slideZeros(p Pattern, a *Step) *Step {
	n, last := len(p), slices.Max(p)
	distance := last - slices.Index(p, last)
	slid := build(n, func(i int) int { return (i + distance + 2*n) % (2 * n) })
	for i, x := range p {
		if x != Anything && x != terse.If(slid[i] < n, slid[i], Zero) {
			return nil
		}
	}
	return pl.plan(slid, a, zero(n))
}

// blendFirst merges the inputs, if they are read at different places, and then moves the bytes.
func (pl planner) blendFirst(p Pattern, a, b *Step) *Step {
	n := len(p)
	merged := blank(n)
	if !p.uses(1) || !p.all(func(_, x int) bool { return merged.claim(x%n, x) }) {
		return nil
	}
	both := pl.plan(merged, a, b)
	return pl.plan(p, both, both)
}

// only is the part of p that reads one input, with other in place of the rest.
func (p Pattern) only(input, other int) Pattern {
	return build(len(p), func(i int) int {
		return terse.If(p[i] == Anything || p[i] >= 0 && p[i]/len(p) == input, p[i], other)
	})
}

// blendLast moves the bytes of each input, and then merges the two.
func (pl planner) blendLast(p Pattern, a, b *Step) *Step {
	n := len(p)
	merged := p.remap(func(i, x int) int { return x/n*n + i })
	return pl.plan(merged, pl.plan(p.only(0, Anything), a, b), pl.plan(p.only(1, Anything), a, b))
}

// mergeLast is as blendLast, but each input leaves zeros where the other goes.
func (pl planner) mergeLast(p Pattern, a, b *Step) *Step {
	return pl.step("VPOR", "", costBlend, len(p), pl.plan(p.only(0, Zero), a, b), pl.plan(p.only(1, Zero), a, b))
}

// unpackLast moves the bytes of each input, and then interleaves them.
func (pl planner) unpackLast(p Pattern, a, b *Step) *Step {
	n := len(p)
	for unit := 1; unit <= 4; unit *= 2 {
		if slices.Contains(p, Zero) || !p.all(func(i, x int) bool { return x/n == i/unit%2 }) {
			continue
		}
		moved := blank(2 * n)
		woven := p.remap(func(i, x int) int {
			at := x/n*n + i/block*block + i%block/(2*unit)*unit + i%unit
			moved[at] = x
			return at
		})
		return pl.plan(woven, pl.plan(moved[:n], a, b), pl.plan(moved[n:], a, b))
	}
	return nil
}

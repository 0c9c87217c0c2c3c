// Package shuffle finds cheap x86 instructions for a constant rearrangement of
// the bytes of one or two registers.
package shuffle

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/lanes/lanes/gen/internal/terse"
)

// Set is an instruction set.
type Set uint8

// The instruction sets. Plans for AVX512 use only instructions that reach all 32 registers.
const (
	AVX2 Set = 1 << iota
	AVX512
)

// Step is an instruction, or with no Op a leaf: a constant, or else an input.
type Step struct {
	Op       string
	Size     int // of the result's register, in bytes
	Operands []Operand
	Imm      int
	HasImm   bool
	// Mask, if it is not 0, is the instruction's write mask. Unless it blends, it zeroes the other lanes.
	Mask uint64

	Data  []byte
	Input int

	cost int // of this step alone
}

// Operand is the low bytes of the result of a step. Operands are in Intel's order.
type Operand struct {
	*Step
	Bytes int
}

// Plan is the steps that give p. It prefers the float forms of instructions if float is set.
// Callers share the steps, and must not change them.
func Plan(p Pattern, set Set, float bool) *Step {
	key := fmt.Sprint(p, set, float)
	plan, known := plans.Load(key)
	if !known {
		plan, _ = plans.LoadOrStore(key, planner{set, float, 3}.plan(p, &Step{Input: 0}, &Step{Input: 1}))
	}
	return plan.(*Step)
}

// plans holds the outcome of each search, since kernels ask for the same few patterns again and again.
var plans sync.Map

// A planner searches for a plan.
type planner struct {
	set   Set
	float bool
	depth int // how many more times a pattern may be split
}

// plan is the cheapest way found to get p from a and b, or nil.
func (pl planner) plan(p Pattern, a, b *Step) *Step {
	if a == nil || b == nil {
		return nil
	}
	if p = p.narrow(); a == b || !p.uses(0) {
		p, a = p.remap(func(_, x int) int { return x % len(p) }), b
	}
	zeros := slices.Contains(p, Zero)
	switch {
	case zeros && !p.uses(0):
		return zero(len(p))
	case !zeros && !p.uses(1) && p.inPlace():
		return a
	}
	best := cheapest(pl.single(p, a, b), pl.controlled(p, a, b))
	if pl.depth == 0 || best != nil && best.cost <= terse.If(pl.set == AVX2, 2*costInBlock, costTwoTables) {
		return best
	}
	if pl.set == AVX512 {
		pl.depth = 0
		return cheapest(best, pl.gatherFirst(p, block, false, a, b))
	}
	pl.depth--
	return cheapest(best, pl.split(p, a, b))
}

// single matches p with one of the moves.
func (pl planner) single(p Pattern, a, b *Step) *Step {
	size := len(p)
	inputs := map[int]*Step{0: a, 1: b, Zero: zero(size)}
	orders := [][2]int{{0, 0}}
	switch {
	case p.uses(1):
		orders = [][2]int{{0, 1}, {1, 0}}
	case slices.Contains(p, Zero):
		orders = append(orders, [2]int{0, Zero}, [2]int{Zero, 0})
	}
	widened := map[int]Pattern{1: p}
	for unit := 2; unit < size; unit *= 2 {
		widened[unit] = p.widen(unit)
	}
	for i := range moves { // which are in order of cost
		m := &moves[i]
		if m.sets&pl.set == 0 || m.sizes&size == 0 || widened[m.unit] == nil {
			continue
		}
		for _, order := range orders {
			imm, ok := m.immediate(widened[m.unit], order)
			if !ok {
				continue
			}
			s := pl.step(m.integer, m.float, m.cost, size, []*Step{inputs[order[0]], inputs[order[1]]}[:m.inputs]...)
			s.Imm, s.HasImm = imm, m.choices > 0
			if m.shrink > 0 {
				s.Operands[m.inputs-1].Bytes = max(size/m.shrink, m.unit)
			}
			if m.extracts {
				s.Size = m.unit
			}
			return s
		}
	}
	return nil
}

// controlled matches p with one instruction that a constant vector or mask controls.
func (pl planner) controlled(p Pattern, a, b *Step) *Step {
	size, zeros, two := len(p), slices.Contains(p, Zero), p.uses(1)
	switch {
	case !two && p.inPlace():
		keep := control(p, 1, func(x int) int { return terse.If(x == Zero, 0, -1) })
		return pl.step("VANDPS", "", costBlend+costControl, size, a, keep)
	case !two && p.inBlocks():
		indices := control(p, 1, func(x int) int { return terse.If(x < 0, 0x80, x%block) })
		return pl.step("VPSHUFB", "", costInBlock+costControl, size, a, indices)
	case zeros && two:
		return nil
	case p.inPlace() && pl.set == AVX2:
		second := control(p, 1, func(x int) int { return terse.If(x < size, 0, -1) })
		return pl.step("VPBLENDVB", "", 2*costInBlock+costControl, size, a, b, second)
	}
	unit, integer, float := 4, "D", "PS"
	if p.widen(unit) == nil {
		unit, integer, float = 1, "B", "B"
	}
	indices := control(p.widen(unit), unit, func(x int) int { return max(x, 0) })
	switch {
	case p.inPlace():
		s := pl.step("VPBLENDM"+integer, terse.If(unit == 4, "VBLENDMPS", ""), costBlend+costControl, size, a, b)
		s.Mask = p.widen(unit).mask(func(x int) bool { return x >= size/unit })
		return s
	case pl.set == AVX2 && (two || zeros || unit == 1):
		return nil
	case two:
		return pl.step("VPERMT2"+integer, "VPERMT2"+float, terse.If(unit == 1, costTwoTables, costAcross)+costControl, size, a, indices, b)
	}
	s := pl.step("VPERM"+integer, "VPERM"+float, costAcross+costControl, size, indices, a)
	if zeros {
		s.Mask = p.widen(unit).mask(func(x int) bool { return x != Zero })
	}
	return s
}

func (pl planner) step(integer, float string, cost, size int, operands ...*Step) *Step {
	s := &Step{Op: integer, Size: size, cost: cost}
	if pl.float && float != "" {
		s.Op = float
	}
	for _, operand := range operands {
		if operand == nil {
			return nil
		}
		s.Operands = append(s.Operands, Operand{operand, size})
	}
	return s
}

func zero(size int) *Step { return &Step{Data: make([]byte, size)} }

// control is the constant with a lane of the given size for each entry of p.
func control(p Pattern, unit int, lane func(x int) int) *Step {
	var data []byte
	for i, x := range p {
		data = binary.LittleEndian.AppendUint32(data, uint32(lane(x)))[:(i+1)*unit]
	}
	return &Step{Data: data}
}

// cheapest is the first of the plans with the least cost. It skips nil.
func cheapest(plans ...*Step) (best *Step) {
	least := 0
	for _, s := range plans {
		if s == nil {
			continue
		}
		if cost := s.total(map[*Step]bool{}); best == nil || cost < least {
			best, least = s, cost
		}
	}
	return best
}

// total is the cost of s and of all that it needs, apart from the steps seen.
func (s *Step) total(seen map[*Step]bool) int {
	if seen[s] {
		return 0
	}
	seen[s] = true
	cost := s.cost
	for _, operand := range s.Operands {
		cost += operand.total(seen)
	}
	return cost
}

package plan

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// WidestNear is the most registers that a group of lanes of a near Load picks from.
const WidestNear = 2

// NearGroup is the lanes of a near Load that pick from one stretch of memory. They fill what a shuffle of theirs can reach.
func (p *Plan) NearGroup(load *ir.Value) int {
	size := load.Type.Size()
	permutes := p.Near[load].Scale == int64(size) && (size >= 4 || p.Traits.MaskRegisters)
	return terse.If(permutes, p.Traits.VectorBytes, shuffledBytes) / size
}

// LongestStep is the step of its position up to which each group of a near Load lies within so many times its own size.
func (p *Plan) LongestStep(load *ir.Value, registers int) int64 {
	near, lanes, size := p.Near[load], int64(p.NearGroup(load)), int64(load.Type.Size())
	return (int64(registers)*lanes - 1) * size / near.Scale << p.Parts[near.Part].Bits / (lanes - 1)
}

// loadingNear is one lane's share of a near Load: the address of each group, its load, its indices and its shuffle.
func (m *model) loadingNear(p *Plan, load *ir.Value) float64 {
	return (4*scalarOp + m.load + 4*m.vectorOp) / float64(min(p.NearGroup(load), p.Lanes))
}

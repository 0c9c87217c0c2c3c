package plan

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// shuffledBytes is the bytes of a table that one shuffle reaches, on a target without mask registers.
const shuffledBytes = 16

// LooksUp reports whether a pass of so many lanes takes a Load's value from a table in registers.
func (p *Plan) LooksUp(load *ir.Value, lanes int) bool {
	t := p.Tables[load]
	return t != nil && (legality.InRegisters(int64(t.Kind.Size()), t.Bytes) || p.Traits.MaskRegisters || t.Bytes <= int64(lanes)*shuffledBytes/2)
}

// shuffles is the number that go through a table.
func (p *Plan) shuffles(t *legality.Table) float64 {
	reach := shuffledBytes
	if p.Traits.MaskRegisters {
		reach = p.Traits.VectorBytes / t.Kind.Size()
	}
	return float64((int(t.Bytes) + reach - 1) / reach)
}

// lookingUp is one lane's share of those shuffles, and of the work that joins their results.
func (m *model) lookingUp(p *Plan, t *legality.Table) float64 {
	return min(m.vectorOp*(2*p.shuffles(t)-1)/float64(p.Lanes), m.gatherLane)
}

// loadingTables is the cycles to make the tables ready, and to go through them for the last few iterations, which takes as long as a whole pass.
func (m *model) loadingTables(p *Plan) (cycles float64) {
	const instructions = 10 // for each shuffle
	for v := range p.Values {
		if p.LooksUp(v, p.Lanes) {
			cycles += instructions * m.vectorOp * (p.shuffles(p.Tables[v].Table) - 1)
		}
	}
	return cycles
}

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

// lookingUp is one lane's share of the shuffles that go through a table, and of the work that joins their results.
func (m *model) lookingUp(p *Plan, t *legality.Table) float64 {
	reach := shuffledBytes
	if p.Traits.MaskRegisters {
		reach = p.Traits.VectorBytes / t.Kind.Size()
	}
	shuffles := (int(t.Bytes) + reach - 1) / reach
	return min(m.vectorOp*float64(2*shuffles-1)/float64(p.Lanes), m.gatherLane)
}

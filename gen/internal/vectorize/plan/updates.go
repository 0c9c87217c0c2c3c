package plan

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// Grouping says when the updates of a loop go to totals of its own, which reach memory as vector code ends.
type Grouping struct {
	// With at most Few entries, a pass compares all its keys with each, and adds up the lanes that match.
	Few int64
	// With at most SpreadEntries, the lanes take turns among so many Copies, so that a repeated key seldom waits for its own store.
	Copies int
	// InTurn says that vector code gains without either.
	InTurn bool
}

// SpreadEntries bounds the entries that have copies in the frame.
const SpreadEntries = 256

const (
	updateLane   = 1    // the cycles for the load, the first step and the store of one lane
	framedByte   = 0.05 // and for each byte of its key and operands that goes through the frame
	groupTurn    = 1.5  // for going on to the next entry, and adding to its total
	slowVectorOp = 0.6  // a simple instruction on the makes whose units are half a register wide
	usualGroups  = 4    // the entries that a slice is taken to have
	mostGroups   = 32
	copies       = 4
	// fusedWork is what the model counts for scalar code, but that hides behind the store of an update.
	fusedWork = 0.7
	// repeatedKey is what scalar code is taken to wait, on average, for an entry that it has just stored.
	repeatedKey = 0.5
)

// updatingStage is wide, as each pass has a loop over its lanes or its entries. Its operands still stay in registers.
func (p *Plan) updatingStage() Stage {
	lanes := p.Lanes
	if p.canWiden() && len(p.Loop.Children) == 0 && p.work <= heavyCost/4 {
		// A loop over the lanes of a mask is mispredicted once in each pass.
		isMasked := slices.ContainsFunc(p.Keyed, func(u *legality.Update) bool { return !p.Unconditional(u.Store.Block) })
		lanes = min(terse.If(p.work <= lightCost || isMasked, 4, 2)*lanes, 64, FloorPowerOfTwo(p.mostLanes))
	}
	for _, u := range p.Keyed {
		if u.Op != "" && !p.Counts(u) {
			lanes = min(lanes, 4*p.Traits.VectorBytes/p.TermKind(u).Size())
		}
	}
	return Stage{Lanes: max(lanes, p.Lanes), Copies: 1}
}

// TermKind is the lanes in which the terms of an update are picked by key.
func (p *Plan) TermKind(u *legality.Update) ir.Kind {
	if u.Combiner() == ir.Add {
		return opt.Exact(p.Ranges, u.Term).Kind()
	}
	return u.Term.Kind()
}

// chooseGrouping compares each way to make the updates with scalar code, and adds the best to an estimate that has left them out.
func (m *model) chooseGrouping(p *Plan) {
	g, e := &p.Grouping, &p.Estimate
	if len(p.Keyed) == 0 {
		return
	}
	rest, inTurn := e.vector*slowVectorOp/m.vectorOp, m.updatingInTurn(p)
	// The scalar loop converts floats to integers more slowly than Go does, as it gives the same on every machine.
	g.InTurn = p.TruncationBits > 0 || e.scalar > rest+inTurn+2*fusedWork*float64(len(p.Keyed)) || p.Loop.Header.Vectorize || !p.MayGuess()
	if !slices.ContainsFunc(p.Keyed, func(u *legality.Update) bool { return u.Op == "" }) {
		g.Few = min(int64(max(min(inTurn, e.scalar-rest), 0)/m.grouping(p)), mostGroups)
		g.Copies = terse.If(len(p.Keyed) == 1, copies, 0) // Several updates overlap each other's waits.
	}
	for _, u := range p.Keyed {
		if !mayHave(u, g.Few) || g.Few < min(usualGroups, u.Most) {
			g.Few = 0
		}
		if !mayHave(u, SpreadEntries) || !p.Unconditional(u.Store.Block) || e.scalar < rest+inTurn+fusedWork {
			g.Copies = 0
		}
	}
	switch {
	case g.InTurn:
		e.vector += inTurn
	case g.Few > 0:
		e.scalar, e.vector = e.scalar+repeatedKey, e.vector+float64(min(g.Few, usualGroups))*m.grouping(p)
	case g.Copies > 0:
		e.scalar, e.vector = e.scalar+repeatedKey, e.vector+inTurn
	default:
		g.InTurn, e.vector = true, max(rest+inTurn, e.scalar)
	}
}

// mayHave reports whether run time may find that an update has no more than so many entries.
func mayHave(u *legality.Update, entries int64) bool {
	if u.Length == nil || u.Most <= entries {
		return u.Most <= entries
	}
	n, isConst := u.Length.ConstInt()
	return !isConst || n <= entries
}

// updatingInTurn is one lane's share of the updates, where scalar code makes them.
func (m *model) updatingInTurn(p *Plan) (cycles float64) {
	for _, u := range p.Keyed {
		lane := updateLane + scalarOp*float64(len(u.Steps)-1)
		for _, x := range append(u.Operands(), u.Index) {
			if !p.Shapes[x].Uniform() {
				lane += scalarOp + terse.If(p.Rereads(x) != nil, 0, framedByte*float64(terse.If(x == u.Index, min(x.Type.Size(), 4), x.Type.Size())))
			}
		}
		if !p.Unconditional(u.Store.Block) {
			lane = keptShare*(laneTurn/2+lane) + mispredict/float64(p.Main().Lanes)
		}
		cycles += lane
	}
	return cycles
}

// grouping is one lane's share of comparing the keys with one entry.
func (m *model) grouping(p *Plan) (cycles float64) {
	lanes := float64(p.Main().Lanes)
	registers := func(size int) float64 { return math.Ceil(lanes * float64(size) / float64(p.Traits.VectorBytes)) }
	for _, u := range p.Keyed {
		instructions := 3 * registers(1)
		if !p.Counts(u) {
			size := p.TermKind(u).Size()
			instructions = registers(size) * float64(3+min(u.Term.Kind().Size()/size-1, 3))
		}
		cycles += (groupTurn + slowVectorOp*instructions) / lanes
	}
	return cycles
}

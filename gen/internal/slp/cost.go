package slp

import (
	"go/types"
	"math/bits"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The model counts cycles. An iteration takes as long as it does to issue its
// instructions, or to get through its longest recurrence, whichever is more.

// The cycles that an instruction takes to issue.
const (
	integerOp = 0.25
	vectorOp  = 0.35 // or one on a float
	loadOp    = 0.35
	storeOp   = 0.6
	shuffleOp = 0.5
	laneMove  = 0.7 // an Insert or an Extract
	loopTurn  = 0.5
	// call is what it costs to enter assembly and leave it, beyond a call of the source.
	call = 8
)

// The cycles that pass before a result can be used. Those of vectors are of the slower makes.
const (
	vectorLatency, shuffleLatency, laneLatency = 2, 2, 4
	scalarProduct, vectorProduct               = 3, 6 // of integers
	// A load takes a value from a recent store at once only if it reads just that store's bytes.
	scalarForwarding, vectorForwarding, forwardingStall = 4, 9, 22
)

// recentIterations is how long a store is taken to be under way.
const recentIterations = 4

// model estimates blocks on one target.
type model struct{ target.Traits }

// cycles is the time of one run of a block, which may be all of a loop.
func (m model) cycles(b *ir.Block) float64 { return overlap(m.issue(b), m.recurrence(b)) }

// overlap is the time of an iteration that has two bounds. The lesser still gets in the way now and then.
func overlap(issue, recurrence float64) float64 {
	return max(issue, recurrence) + min(issue, recurrence)/8 + loopTurn
}

// stall is the cycles that a block waits for a struct argument. Go hands that over in registers, and the wrapper stores them one by one.
func stall(b *ir.Block) float64 {
	for _, v := range b.Values {
		if v.Op != ir.Load || !v.Type.IsVector() || v.Args[0].Root().Op != ir.Param {
			continue
		}
		if p := b.Func.Params[v.Args[0].Root().Int]; p.Private && p.Source != nil {
			if _, isStruct := p.Source.Type().Underlying().(*types.Struct); isStruct {
				return forwardingStall
			}
		}
	}
	return 0
}

// issue is the cycles that it takes to issue a block.
func (m model) issue(b *ir.Block) (cycles float64) {
	for _, v := range data(b) {
		cycles += m.issueOne(v)
	}
	return cycles
}

// data is the values of a block, without the addresses and checks, most of which Go drops or folds.
func data(b *ir.Block) (values []*ir.Value) {
	isAuxiliary := map[*ir.Value]bool{}
	for _, v := range slices.Backward(b.Values) {
		if v.Kind() != ir.Ptr && v.Op != ir.Check && (!isAuxiliary[v] || !v.Kind().IsInteger() && v.Kind() != ir.Bool || v.Op == ir.Load) {
			values = append(values, v)
			continue
		}
		for _, arg := range v.Args {
			isAuxiliary[arg] = true
		}
	}
	return values
}

func (m model) registers(t ir.Type) int { return (t.Size() + m.VectorBytes - 1) / m.VectorBytes }

func (m model) issueOne(v *ir.Value) float64 {
	switch v.Op {
	case ir.Load, ir.Store:
		size := moved(v).Size()
		pieces := float64(size/m.VectorBytes + bits.OnesCount(uint(size%m.VectorBytes)))
		joints := float64(max(bits.OnesCount(uint(size%m.VectorBytes))-1, 0))
		return pieces*terse.If(v.Op == ir.Load, loadOp, storeOp) + joints*shuffleOp
	case ir.Splat:
		return terse.If(v.Args[0].Op == ir.Load, 0, terse.If(v.Kind().IsFloat(), shuffleOp, 2*shuffleOp))
	case ir.Insert:
		return laneMove * float64(terse.If(v.Int*v.Kind().Size()%m.VectorBytes < 16, 1, 2))
	case ir.Extract:
		return laneMove
	case ir.Shuffle:
		return shuffleOp * float64(m.shuffles(v))
	}
	if !v.Type.IsVector() {
		isFree := v.Op == ir.Convert && v.Kind().IsInteger() && v.Args[0].Kind().IsInteger()
		return terse.If(isFree, 0, float64(facts.Cost(v))) * terse.If(v.Kind().IsFloat(), vectorOp, integerOp)
	}
	registers := m.registers(v.Type)
	for _, arg := range v.Args {
		registers = max(registers, m.registers(arg.Type))
	}
	return vectorOp * float64(registers*m.instructions(v))
}

// shuffles is about the instructions of a Shuffle. Each register of the result takes one, and more if it draws on several.
func (m model) shuffles(v *ir.Value) (n int) {
	type register struct{ operand, number int }
	if fields := v.Args[0].Type.Lanes / len(v.Index); len(v.Args) == 1 && isStrided(v.Index, fields) {
		return m.registers(v.Type) * bits.Len(uint(fields-1)) // The fields of records share the steps of a transposition.
	}
	perRegister := m.VectorBytes / v.Kind().Size()
	for index := range slices.Chunk(v.Index, perRegister) {
		sources, inPlace := map[register]bool{}, true
		for i, from := range index {
			operand := 0
			for ; from >= v.Args[operand].Type.Lanes; operand++ {
				from -= v.Args[operand].Type.Lanes
			}
			sources[register{operand, from / perRegister}], inPlace = true, inPlace && from%perRegister == i
		}
		n += terse.If(inPlace, len(sources)-1, 2*len(sources)-1)
	}
	return n
}

// isStrided reports whether the indices go up by a stride of more than one.
func isStrided(indices []int, stride int) bool {
	for i, x := range indices {
		if x != indices[0]+i*stride {
			return false
		}
	}
	return stride > 1
}

// instructions is about how many a lane-wise operation takes for one register.
func (m model) instructions(v *ir.Value) int {
	k := v.Kind()
	varies := func(count *ir.Value) bool { _, isConst := count.ConstBits(); return !isConst }
	switch {
	case v.Op == ir.Convert && (k.IsFloat() || v.Args[0].Kind().IsFloat()):
		return terse.If(k.IsFloat() && (v.Args[0].Kind().IsFloat() || v.Args[0].Kind() == ir.Int32), 1, 5)
	case v.Op == ir.Convert:
		return 1 + terse.Log2(max(v.Args[0].Kind().Size()/k.Size(), 1))
	case k.IsFloat():
		return facts.Cost(v) * terse.If(v.Op == ir.Min || v.Op == ir.Max, 3, 1)
	}
	switch v.Op {
	case ir.Mul:
		return terse.If(k.Size() == 1 || k.Size() == 8, 6, 2)
	case ir.MulHigh, ir.Div, ir.Rem:
		return terse.If(k.Size() == 8 || varies(v.Args[1]) && v.Op != ir.MulHigh, 30, 8)
	case ir.ShiftLeft, ir.ShiftRight:
		return terse.If(k.Size() < 4 && varies(v.Args[1]), 6, terse.If(k.Size() == 1 || k == ir.Int64, 3, 1))
	case ir.RotateLeft:
		return terse.If(k.Size() < 4, 6, terse.If(m.MaskRegisters, 1, 3))
	case ir.LeadingZeros, ir.TrailingZeros, ir.OnesCount:
		return 10
	case ir.Min, ir.Max, ir.Abs:
		return terse.If(k.Size() == 8 && !m.MaskRegisters, 3, 1)
	}
	return facts.Cost(v)
}

func (m model) latency(v *ir.Value) int {
	switch {
	case facts.Cost(v) == 0:
		return 0
	case v.Op == ir.Insert || v.Op == ir.Extract || v.Op == ir.Splat:
		return laneLatency
	case v.Op == ir.Shuffle:
		return shuffleLatency * min(m.shuffles(v), 2)
	case v.Kind().IsFloat() || v.Op == ir.Convert && v.Args[0].Kind().IsFloat():
		return max(facts.Latency(v), facts.Cost(v))
	case !v.Type.IsVector():
		return terse.If(v.Op == ir.Mul, scalarProduct, terse.If(v.Op == ir.Convert, 0, facts.Cost(v)))
	case v.Op == ir.Mul:
		return vectorProduct * terse.If(m.instructions(v) > 2, 2, 1)
	}
	// About half the instructions of an expansion run side by side.
	return vectorLatency * (m.instructions(v)/2 + 1)
}

// recurrence is the cycles that an iteration waits for those before it, through its Phis or through memory.
func (m model) recurrence(b *ir.Block) (cycles float64) {
	if len(b.Phis()) == 0 {
		return 0
	}
	// Only what comes round again counts, so the first few iterations are left out.
	cycles = float64(m.finish(b, 2*recentIterations)-m.finish(b, recentIterations)) / recentIterations
	accesses := slices.DeleteFunc(slices.Clone(b.Values), func(v *ir.Value) bool { return v.Op != ir.Load && v.Op != ir.Store })
	places := terse.Map(accesses, facts.AccessOf)
	for i, load := range accesses {
		for j, store := range accesses {
			if load.Op != ir.Load || store.Op != ir.Store {
				continue
			}
			if distance, isExact := lag(b, places[j], places[i]); distance > 0 {
				wait := terse.If(!isExact, forwardingStall, terse.If(load.Type.IsVector(), vectorForwarding, scalarForwarding))
				if chain, depends := m.propagate(b, map[*ir.Value]int{load: 0})[store.Args[1]]; depends || !isExact {
					cycles = max(cycles, float64(chain+wait)/float64(distance))
				}
			}
		}
	}
	return cycles
}

// finish is the cycle at which the Phis of a loop are ready after so many iterations.
func (m model) finish(b *ir.Block, iterations int) (last int) {
	var ready map[*ir.Value]int
	for range iterations + 1 {
		starts := map[*ir.Value]int{}
		for _, phi := range b.Phis() {
			starts[phi], last = ready[phi.Args[1]], max(last, ready[phi.Args[1]])
		}
		ready = m.propagate(b, starts)
	}
	return last
}

// propagate takes the cycles at which some values of a block are ready, and adds those of the values that depend on them.
func (m model) propagate(b *ir.Block, ready map[*ir.Value]int) map[*ir.Value]int {
	for _, v := range b.Body() {
		for _, arg := range v.Args {
			if at, depends := ready[arg]; depends && v.Op != ir.Load {
				ready[v] = max(ready[v], at+m.latency(v))
			}
		}
	}
	return ready
}

// lag is the iterations of a loop after which a load meets what a store has written, or 0 if that is not soon.
func lag(header *ir.Block, store, load facts.Access) (iterations int, isExact bool) {
	if !store.Parallel(load.Form) {
		return 0, false
	}
	var step int64
	for _, t := range load.Terms {
		if t.Value.Op == ir.Phi && t.Value.Block == header {
			n, _ := facts.Step(t.Value)
			step += n * t.Scale
		}
	}
	for iterations = 1; iterations <= recentIterations; iterations++ {
		if load.Const += step; load.MayOverlap(store) {
			return iterations, load.Const == store.Const && load.Size == store.Size && bits.OnesCount64(uint64(load.Size)) == 1
		}
	}
	return 0, false
}

// source is the cycles of an iteration as Go compiles it. Go keeps the elements of an
// array in memory, and does not unroll the loop over them. The optimiser has named the variables that it made of them.
func (m model) source(it *iteration) float64 {
	issue, recurrence := m.issue(it.Body), m.recurrence(it.Body)
	inMemory := 0
	for _, v := range it.variables {
		if v.Op == ir.Phi && strings.HasSuffix(v.Name, "]") {
			inMemory++
		}
	}
	if inMemory > 0 {
		issue, recurrence = issue+float64(inMemory)*(loadOp+storeOp+loopTurn), recurrence+scalarForwarding
	}
	return overlap(issue, recurrence)
}

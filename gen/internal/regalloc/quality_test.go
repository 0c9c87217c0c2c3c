package regalloc

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

var sixteen = Registers{Vector: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}}

func (p *program) constants(n int) []Reg {
	regs := make([]Reg, n)
	for i := range regs {
		regs[i] = p.reg(RegInfo{Class: Vector, Size: 32, Home: true})
	}
	return regs
}

// op appends an instruction that reads its operands in the given role.
func (p *program) op(role Role, args ...Reg) Reg {
	operands := []Operand{{Reg: p.reg(RegInfo{Class: Vector, Size: 32}), Role: Def}}
	for _, arg := range args {
		operands = append(operands, Operand{Reg: arg, Role: role, Memory: 32})
	}
	p.emit(operands...)
	return operands[0].Reg
}

func (p *program) values(n int) []Reg {
	regs := make([]Reg, n)
	for i := range regs {
		regs[i] = p.op(Use)
		p.block.Instrs[len(p.block.Instrs)-1].Access = Reads
	}
	return regs
}

func (p *program) store(regs ...Reg) {
	for _, r := range regs {
		p.emit(Operand{Reg: r}).Access = Writes
	}
}

type traffic struct{ copies, loads, stores int }

// hotTraffic allocates p, and counts the moves on the hot paths of its loops.
func (p *program) hotTraffic() (t traffic) {
	Allocate(&p.Func, sixteen, true)
	for _, b := range p.Blocks {
		if b.Loop == nil || b.Cold {
			continue
		}
		var moves []Move
		for _, in := range b.Instrs {
			moves = append(moves, in.Before...)
		}
		for i, succ := range b.Succs {
			if b.Loop.Contains(succ.Index) && !succ.Cold {
				moves = append(moves, b.Edges[i]...)
			}
		}
		for _, m := range moves {
			switch {
			case m.To.At == InMemory:
				t.stores++
			case m.From.At == InMemory:
				t.loads++
			default:
				t.copies++
			}
		}
	}
	return t
}

// accumulate is a loop that adds a product to each of n sums, and then runs more.
func (p *program) accumulate(n int, more func()) {
	constants := p.constants(2)
	p.store(p.repeat(slices.Repeat(constants[:1], n), func(sums []Reg) (next []Reg) {
		for _, sum := range sums {
			next = append(next, p.op(Tied, p.values(1)[0], constants[1], sum))
		}
		more()
		return next
	})...)
}

func TestLoopThatFitsHasNoMoves(t *testing.T) {
	p := newProgram()
	p.accumulate(14, func() {})
	assert.Zero(t, p.hotTraffic())
}

func TestValuesThatPassThroughALoopAreSpilledOutside(t *testing.T) {
	p := newProgram()
	passing := p.values(30)
	p.accumulate(12, func() {})
	p.store(passing...)
	assert.Zero(t, p.hotTraffic())
}

func TestColdBlockPaysForItsOwnPressure(t *testing.T) {
	p := newProgram()
	p.accumulate(12, func() {
		p.emit()
		fork := p.block
		p.cold = true
		p.start(fork)
		p.store(append(p.values(20), p.constants(20)...)...)
		p.cold = false
		p.start(fork, p.block)
	})
	assert.Zero(t, p.hotTraffic())
}

func TestOnlyTheSumsThatDoNotFitAreSpilled(t *testing.T) {
	p := newProgram()
	p.accumulate(40, func() {})
	got := p.hotTraffic()
	assert.LessOrEqual(t, got.stores, 40-16+spare)
	assert.LessOrEqual(t, got.copies, 2)
}

func TestConstantsThatDoNotFitAreMemoryOperands(t *testing.T) {
	p := newProgram()
	constants := p.constants(40)
	p.repeat(nil, func([]Reg) []Reg {
		x := p.values(1)[0]
		y := p.op(Use, x, x)
		for _, c := range constants {
			y = p.op(Tied, y, x, c)
		}
		p.store(y)
		return nil
	})
	assert.Zero(t, p.hotTraffic())
}

func TestInterleavedChainsAreSeparatedOnlyToAvoidSpills(t *testing.T) {
	for _, chains := range []int{2, 6} {
		p := newProgram()
		p.repeat(nil, func([]Reg) []Reg {
			inputs := p.values(chains)
			var terms []Reg
			for range 5 {
				for _, x := range inputs {
					terms = append(terms, p.op(Use, x))
				}
			}
			sums := inputs
			for row := range slices.Chunk(terms, chains) {
				for i := range row {
					sums[i] = p.op(Use, sums[i], row[i])
				}
			}
			p.store(sums...)
			return nil
		})
		given := slices.Clone(p.Blocks[1].Instrs)
		assert.Zero(t, p.hotTraffic())
		assert.Equal(t, chains == 2, slices.Equal(given, p.Blocks[1].Instrs))
	}
}

func TestReorderingKeepsLoadsAscending(t *testing.T) {
	p := newProgram()
	p.repeat(nil, func([]Reg) []Reg {
		level := p.values(32)
		for len(level) > 1 {
			level = append(level[2:], p.op(Use, level[1], level[0]))
		}
		p.store(level[0])
		return nil
	})
	loads := func() []*Instr {
		return slices.DeleteFunc(slices.Clone(p.Blocks[1].Instrs), func(in *Instr) bool { return in.Access != Reads })
	}
	given := loads()
	assert.Zero(t, p.hotTraffic())
	assert.True(t, slices.Equal(given, loads()))
}

func BenchmarkAllocateLargeLoop(b *testing.B) {
	for b.Loop() {
		p := newProgram()
		p.repeat(p.values(40), func(state []Reg) []Reg {
			state = slices.Clone(state)
			for i := range 10000 {
				state[i%40] = p.op(Use, state[i%40], state[(i*7+3)%40])
			}
			return state
		})
		p.hotTraffic()
	}
}

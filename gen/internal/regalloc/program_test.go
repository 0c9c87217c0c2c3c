package regalloc

import (
	"math/rand/v2"
	"slices"
)

// program builds structured code for the tests.
type program struct {
	Func
	block *Block
	loop  *Loop
	cold  bool
	count int
}

func newProgram() *program {
	p := &program{Func: Func{Regs: make([]RegInfo, 1)}}
	p.start()
	return p
}

func (p *program) reg(info RegInfo) Reg {
	p.Regs = append(p.Regs, info)
	return Reg(len(p.Regs) - 1)
}

// start goes on in a new block.
func (p *program) start(preds ...*Block) *Block {
	p.block = &Block{Index: len(p.Blocks), Loop: p.loop, Cold: p.cold}
	p.Blocks = append(p.Blocks, p.block)
	for _, pred := range preds {
		link(pred, p.block)
	}
	return p.block
}

func link(from, to *Block) { from.Succs, to.Preds = append(from.Succs, to), append(to.Preds, from) }

func (p *program) emit(operands ...Operand) *Instr {
	p.count++
	in := &Instr{ID: p.count, Operands: operands}
	p.block.Instrs = append(p.block.Instrs, in)
	return in
}

// repeat builds a loop whose Phis start as initial, and go on as body says. It returns their last values.
func (p *program) repeat(initial []Reg, body func(phis []Reg) []Reg) []Reg {
	p.loop = &Loop{First: len(p.Blocks), Parent: p.loop, Depth: p.block.depth() + 1}
	header := p.start(p.block)
	phis := make([]Reg, len(initial))
	for i, r := range initial {
		phis[i] = p.reg(RegInfo{Class: p.Regs[r].Class, Size: p.Regs[r].Size})
	}
	next := body(phis)
	for i := range phis {
		header.Phis = append(header.Phis, Phi{phis[i], []Reg{initial[i], next[i]}})
	}
	p.emit()
	link(p.block, header)
	p.loop.Last, p.loop = p.block.Index, p.loop.Parent
	p.start(p.block)
	return next
}

// generator makes a random program.
type generator struct {
	*program
	*rand.Rand
	scope []Reg // the values that reach here
}

// fewRegisters are just enough for the generator's largest instruction.
var fewRegisters = Registers{{0, 1, 2, 3, 5, 9, 31}, {6, 5, 4, 3, 2, 1, 0}}

func generate(seed uint64) *Func {
	g := &generator{program: newProgram(), Rand: rand.New(rand.NewPCG(seed, 0))}
	for i := range 2 + g.IntN(8) {
		g.scope = append(g.scope, g.reg(RegInfo{Class: Class(i % 2), Size: 8, Home: true, Opaque: g.IntN(3) == 0}))
	}
	g.statements(3)
	for range g.IntN(6) {
		g.emit(Operand{Reg: g.any()}).Access = Writes
	}
	return &g.Func
}

// any favours recent values.
func (g *generator) any() Reg {
	return g.scope[len(g.scope)-1-g.IntN(min(len(g.scope), 1<<g.IntN(7)))]
}

func (g *generator) of(class Class) Reg {
	for range 8 {
		if r := g.any(); g.Regs[r].Class == class {
			return r
		}
	}
	return g.scope[class]
}

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(4) {
		switch choice := g.IntN(4); {
		case depth > 0 && choice == 0:
			g.branch(depth - 1)
		case depth > 0 && choice == 1:
			g.cycle(depth - 1)
		default:
			for range g.IntN(1 << g.IntN(6)) {
				g.instruction()
			}
		}
	}
}

func (g *generator) instruction() {
	class := Class(g.IntN(2))
	result := func(role Role) Operand {
		return Operand{Reg: g.reg(RegInfo{Class: class, Size: 8 << g.IntN(2)}), Role: role}
	}
	source := func(role Role) Operand { return Operand{Reg: g.of(class), Role: role, Memory: 8 * g.IntN(3)} }
	var operands []Operand
	switch g.IntN(10) {
	case 0:
		operands = []Operand{result(Def), source(Tied), source(Tied), source(Tied)}
	case 1:
		operands = []Operand{result(Def + Role(g.IntN(2))), source(Tied), source(Use)}
	case 2:
		operands = []Operand{result(Early), result(Early), source(Use), {Reg: g.any()}}
	case 3:
		operands = []Operand{result(Def).In(0), result(Early).In(2), source(Role(g.IntN(2))).In(0), source(Use)}
	case 4:
		operands = []Operand{result(Def), source(Tied), source(Use).In(1)}
	case 5:
		operands = []Operand{result(Def).Among(0b101111), source(Role(g.IntN(2))).Among(0b101111), source(Use)}
	case 6:
		operands = []Operand{result(Def), result(Def), {Reg: g.any()}}
	default:
		operands = []Operand{result(Def), source(Use), {Reg: g.any(), Memory: 8}}
	}
	in := g.emit(operands...)
	in.Access, in.Region = []Access{Reads, Writes, Pure, Pure, Pure}[g.IntN(5)], g.IntN(2)
	for _, o := range operands {
		if o.Writes() && g.IntN(8) > 0 {
			g.scope = append(g.scope, o.Reg)
		}
	}
	if g.IntN(20) == 0 {
		poll := g.emit(result(Early))
		poll.Access, poll.Safepoint = Barrier, true
	}
}

func (g *generator) branch(depth int) {
	g.emit(Operand{Reg: g.any(), Memory: 8})
	fork, outer, cold := g.block, slices.Clip(g.scope), g.cold
	phis := make([]Phi, g.IntN(10))
	for i := range phis {
		phis[i].Reg = g.reg(RegInfo{Class: Class(g.IntN(2)), Size: 8 << g.IntN(2)})
	}
	var ends []*Block
	for arm := range 2 {
		if g.block = fork; arm == 0 || g.IntN(2) == 0 {
			g.cold = cold || arm == 0 && g.IntN(3) == 0
			g.start(fork)
			g.statements(depth)
		}
		for i := range phis {
			phis[i].Args = append(phis[i].Args, g.of(g.Regs[phis[i].Reg].Class))
		}
		ends, g.scope, g.cold = append(ends, g.block), outer, cold
	}
	g.start(ends...).Phis = phis
	for _, phi := range phis {
		g.scope = append(g.scope, phi.Reg)
	}
}

func (g *generator) cycle(depth int) {
	initial := make([]Reg, g.IntN(1<<g.IntN(6)))
	for i := range initial {
		initial[i] = g.any()
	}
	g.repeat(initial, func(phis []Reg) []Reg {
		g.scope = append(g.scope, phis...)
		g.statements(depth)
		next := make([]Reg, len(phis))
		for i, phi := range phis {
			next[i] = g.of(g.Regs[phi].Class)
		}
		return next
	})
}

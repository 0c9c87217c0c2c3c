package machine

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/regalloc"
)

const mnemonicWidth = 12

// printer turns allocated code into text.
type printer struct {
	*Selector
	nodes  []*node
	serial int // the last number that an @ became

	yields    []*node // the slow paths of the polls
	usesSlots bool    // outside those
}

// function is the whole TEXT block.
func (p *printer) function() string {
	starts := make([]*node, len(p.code.Blocks))
	for i, b := range p.code.Blocks {
		starts[i] = &node{loop: b.Loop, cold: b.Cold}
		starts[i].heads = b.Loop != nil && b.Loop.First == i
	}
	for _, i := range p.loopsToAlign() {
		starts[i].aligned = true
	}
	p.setBase(starts[0])
	for i, widest := range p.widestVectors() {
		p.printBlock(p.code.Blocks[i], starts, widest)
	}

	var out strings.Builder
	flags, size := p.makeFrame()
	fmt.Fprintf(&out, "TEXT ·%s(SB), %s, $%d-%d\n", p.File.Symbol(p.f), flags, size, p.frame.argumentSize)
	if size > 0 || len(p.yields) > 0 {
		out.WriteString("\tNO_LOCAL_POINTERS\n")
	}
	for _, line := range p.lay(arrange(p.nodes)) {
		out.WriteString(format(line))
	}
	return out.String()
}

// makeFrame returns the flags and the frame size of the TEXT line. If only the
// slow paths of polls need a frame, they make it themselves.
func (p *printer) makeFrame() (flags string, size int) {
	if size = p.frame.size(p.spec); len(p.yields) > 0 {
		size = max(size, wordSize)
	}
	// The base register is set on entry, so it can only point into a frame that exists by then.
	needsFrame := p.usesSlots || len(p.frame.locals) > 0 || p.frame.base.IsRegister()
	switch {
	case size > maxNoSplit:
		return "0", size
	case needsFrame || len(p.yields) == 0 || p.spec.OpenFrame == "":
		return "NOSPLIT", size
	}
	for _, n := range p.yields {
		n.lines = append(strings.Split(fmt.Sprintf(p.spec.OpenFrame, size), "\n"), n.lines...)
		n.add(fmt.Sprintf(p.spec.CloseFrame, size))
	}
	return "NOSPLIT|NOFRAME", 0
}

// loopsToAlign is the headers of the inner loops that may run for long. Beside a
// vector loop, a scalar one mostly just finishes, and padding would slow short calls.
func (p *printer) loopsToAlign() []int {
	var vector, scalar []int
	for i, header := range p.f.Blocks {
		l := p.nest.Of(header)
		if l == nil || l.Header != header || len(l.Children) > 0 || header.Brief || p.code.Blocks[i].Cold {
			continue
		}
		scalar = append(scalar, i)
		if slices.ContainsFunc(slices.Collect(l.Values), (*ir.Value).HasVectors) {
			vector = append(vector, i)
		}
	}
	if len(vector) > 0 {
		return vector
	}
	return scalar
}

// format indents a line, and lines up its operands.
func format(line string) string {
	if strings.HasPrefix(line, "//") {
		return "\t" + line + "\n"
	}
	mnemonic, operands, ok := strings.Cut(line, " ")
	if !ok && strings.HasSuffix(line, ":") {
		return "\n" + line + "\n"
	}
	return strings.TrimRight("\t"+mnemonic+strings.Repeat(" ", max(mnemonicWidth-len(mnemonic), 1))+operands, " ") + "\n"
}

// widestVectors is, for each block, the size of the widest vector that may be written by its end.
func (p *printer) widestVectors() []int {
	widest := make([]int, len(p.code.Blocks))
	note := func(b *regalloc.Block, r Reg) {
		if info := p.code.Regs[r]; info.Class == Vector {
			widest[b.Index] = max(widest[b.Index], info.Size)
		}
	}
	for _, b := range p.code.Blocks {
		for _, in := range b.Instrs {
			for _, o := range in.Operands {
				note(b, o.Reg)
			}
			for _, m := range in.Before {
				note(b, m.To.Reg)
			}
		}
		for i, moves := range b.Edges {
			for _, m := range moves {
				note(b.Succs[i], m.To.Reg)
			}
		}
	}
	for again := true; again; {
		again = false
		for _, b := range p.code.Blocks {
			for _, pred := range b.Preds {
				if widest[pred.Index] > widest[b.Index] {
					widest[b.Index], again = widest[pred.Index], true
				}
			}
		}
	}
	return widest
}

func (p *printer) start(n *node) *node {
	p.nodes = append(p.nodes, n)
	return n
}

func (p *printer) printBlock(b *regalloc.Block, starts []*node, widest int) {
	out := p.start(starts[b.Index])
	comment, pos := "", token.NoPos
	for _, in := range b.Instrs {
		how := p.instrs[in.ID]
		if how.source != nil && how.source.Pos != pos {
			pos = how.source.Pos
			if line := p.File.Comment(how.source); line != "" && line != comment {
				out.lines, comment = append(out.lines, "// "+line), line
			}
		}
		p.moves(out, in.Before)
		at := make([]Place, len(in.Operands))
		for i, o := range in.Operands {
			at[i] = p.place(regalloc.Holding{Reg: o.Reg, At: o.At})
		}
		if how.text != nil {
			out.add(p.number(how.text(at)))
			continue
		}
		out.branch = func(when bool, label string) string { return p.number(how.branch(at, when, label)) }
		if in.Safepoint {
			rest := &node{loop: b.Loop, cold: b.Cold}
			out.taken, out.next = p.start(&node{cold: true, name: "yield", next: rest}), rest
			p.yield(out.taken, how.source, in.Live, widest)
			out = p.start(rest)
		}
	}
	switch len(b.Succs) {
	case 0:
		out.add(p.isa.Leave(widest))
		out.add("RET")
	case 1:
		p.moves(out, b.Edges[0])
		out.next = starts[b.Succs[0].Index]
	default:
		out.taken, out.next = p.edge(b, 0, starts), p.edge(b, 1, starts)
	}
}

// edge is where a branch goes: to a successor, by way of the edge's moves.
func (p *printer) edge(b *regalloc.Block, i int, starts []*node) *node {
	succ := b.Succs[i]
	n := &node{loop: b.Loop, cold: b.Cold || succ.Cold, next: starts[succ.Index], isEdge: true}
	for n.loop != nil && !n.loop.Contains(succ.Index) {
		n.loop = n.loop.Parent
	}
	p.moves(n, b.Edges[i])
	return p.start(n)
}

// number makes the labels within an instruction unique.
func (p *printer) number(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	p.serial++
	return strings.ReplaceAll(text, "@", "_"+strconv.Itoa(p.serial))
}

func (p *printer) place(h regalloc.Holding) Place {
	info := p.code.Regs[h.Reg]
	at := Place{Class: info.Class, Num: h.At}
	switch {
	case at.IsRegister():
	case !info.Home:
		at.Memory, p.usesSlots = p.frame.slots[p.frame.spills.Of[h.Reg]], true
	case p.regs[h.Reg].data != nil:
		at.Const = p.regs[h.Reg].data
	default:
		at.Memory = p.frame.params[p.regs[h.Reg].source.Int]
	}
	return at
}

func (p *printer) moves(out *node, moves []regalloc.Move) {
	for _, m := range moves {
		p.move(out, m)
	}
}

func (p *printer) move(out *node, m regalloc.Move) {
	to, from, home := p.place(m.To), p.code.Regs[m.From.Reg], p.regs[m.From.Reg]
	switch {
	case m.From.At != regalloc.InMemory || !from.Home:
		out.add(p.isa.Move(to, p.place(m.From), min(from.Size, p.code.Regs[m.To.Reg].Size)))
	case home.data != nil:
		out.add(p.number(p.isa.Move(to, p.place(m.From), from.Size)))
	case home.text != nil:
		out.add(home.text(to))
	default:
		out.add(p.fromHome(to, home.source))
	}
}

// fromHome makes a Param, Anchor, Local or Table in a register.
func (p *printer) fromHome(to Place, v *ir.Value) string {
	switch v.Op {
	case ir.Local:
		return p.isa.LoadAddress(to, p.onStack(p.frame.locals[v.Symbol]))
	case ir.Table:
		return p.isa.LoadAddress(to, p.File.Data(v.Symbol.Data)+"(SB)")
	}
	return p.isa.MoveArgument(to, inMemory(p.frame.params[v.Int]), v.Kind())
}

func (p *printer) onStack(offset int) string {
	return fmt.Sprintf("%d(%s)", offset, p.spec.StackPointer)
}

// setBase points the frame's base register, if it has one, at the slots.
func (p *printer) setBase(out *node) {
	if p.frame.base.IsRegister() {
		out.add(p.isa.LoadAddress(p.frame.base, p.onStack(p.frame.baseFrom)))
		out.add(p.isa.AlignDown(p.frame.base, cacheLine))
	}
}

// lay is the lines of the nodes in their final order, with the jumps and labels that it needs.
func (p *printer) lay(order []*node) []string {
	type exit struct {
		branchTo, jumpTo *node
		when             bool
	}
	exits, labels := make([]exit, len(order)), map[*node]string{}
	for i, n := range order {
		var following *node
		if i+1 < len(order) {
			following = order[i+1]
		}
		e := exit{n.taken, n.next, true}
		if n.taken != nil && n.next != following && (n.taken == following || n.next.rank(n) > n.taken.rank(n)) {
			e = exit{n.next, n.taken, false}
		}
		if e.jumpTo == following {
			e.jumpTo = nil
		} else if e.jumpTo != nil && e.jumpTo.isShortReturn() {
			n.tail, e.jumpTo = e.jumpTo.lines, nil
		}
		exits[i], labels[e.branchTo], labels[e.jumpTo] = e, "", ""
	}
	count := 0
	for _, n := range order {
		if _, needed := labels[n]; needed {
			count++
			labels[n] = cmp.Or(n.name, n.kind()) + strconv.Itoa(count)
		}
	}
	var lines []string
	for i, n := range order {
		if labels[n] != "" {
			if n.aligned {
				lines = slices.Insert(lines, endOfCode(lines), fmt.Sprintf("PCALIGN $%d", p.spec.LoopAlign))
			}
			lines = append(lines, labels[n]+":")
		}
		e := exits[i]
		if e.branchTo != nil {
			n.add(n.branch(e.when, labels[e.branchTo]))
		}
		lines = append(lines, slices.Concat(n.lines, n.tail)...)
		if e.jumpTo != nil {
			lines = append(lines, "JMP "+labels[e.jumpTo])
		}
	}
	return lines
}

// endOfCode is the index after the last instruction. Padding goes there, before
// any label, because a forward jump to a PCALIGN can hang the amd64 assembler.
func endOfCode(lines []string) int {
	end := len(lines)
	for end > 0 && (strings.HasPrefix(lines[end-1], "//") || strings.HasSuffix(lines[end-1], ":")) {
		end--
	}
	return end
}

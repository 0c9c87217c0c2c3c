package regalloc

import (
	"cmp"
	"slices"
)

// graph says, by index, which instructions each must follow.
type graph struct {
	instrs   []*Instr
	operands [][]int // for their results, the longest chain first
	effects  [][]int // for memory's sake
	isUsed   []bool
	sharers  map[Reg][]int // the instructions that read each value that varies
}

func newGraph(instrs []*Instr, varies func(Reg) bool) *graph {
	n := len(instrs)
	g := &graph{instrs, make([][]int, n), make([][]int, n), make([]bool, n), map[Reg][]int{}}
	definer, height := map[Reg]int{}, make([]int, n)
	lastWrite, readsSince := map[int][]int{}, map[int][]int{}
	barrier := -1
	for i, in := range instrs {
		for _, o := range in.Operands {
			if !o.Writes() && varies(o.Reg) {
				g.sharers[o.Reg] = append(g.sharers[o.Reg], i)
			}
			if o.Writes() {
				definer[o.Reg] = i
			} else if from, ok := definer[o.Reg]; ok {
				g.operands[i], g.isUsed[from] = append(g.operands[i], from), true
				height[i] = max(height[i], height[from]+1)
			}
		}
		// Equal chains keep their order, since loads that run backwards defeat the CPU's prefetcher.
		slices.SortFunc(g.operands[i], func(x, y int) int { return cmp.Or(cmp.Compare(height[y], height[x]), cmp.Compare(x, y)) })
		if barrier >= 0 {
			g.effects[i] = []int{barrier}
		}
		switch in.Access {
		case Reads:
			g.effects[i] = append(g.effects[i], lastWrite[in.Region]...)
			readsSince[in.Region] = append(readsSince[in.Region], i)
		case Writes:
			g.effects[i] = slices.Concat(g.effects[i], lastWrite[in.Region], readsSince[in.Region])
			lastWrite[in.Region], readsSince[in.Region] = []int{i}, nil
		case Barrier:
			for before := barrier + 1; before < i; before++ {
				g.effects[i] = append(g.effects[i], before)
			}
			barrier = i
		}
	}
	return g
}

// tactic varies a depth-first order.
type tactic struct {
	// lateStores computes all the values of a run of stores before the first. Otherwise
	// that store drags every earlier load before it, long before they are used.
	lateStores bool
	// eager follows each instruction with the ready ones that share a value with it, which lets that die.
	eager bool
}

var tactics = []tactic{{}, {lateStores: true}, {eager: true}}

// maxSharers is the most instructions that read a value which ties them into one chain of work.
const maxSharers = 3

// search builds one order.
type search struct {
	*graph
	tactic
	order           []int
	started, placed []bool
}

// depthFirst is an order that finishes each result before it starts on the next.
func (g *graph) depthFirst(t tactic) []int {
	s := search{graph: g, tactic: t, started: make([]bool, len(g.instrs)), placed: make([]bool, len(g.instrs))}
	var waiting []int
	for i, in := range g.instrs {
		if in.Access == Reads {
			s.visit(waiting...)
			waiting = nil
		}
		if in.Access == Writes && t.lateStores {
			s.visit(g.operands[i]...)
			waiting = append(waiting, i)
		} else if !g.isUsed[i] {
			s.visit(i)
		}
	}
	s.visit(waiting...)
	return s.order
}

func (s *search) visit(list ...int) {
	for _, i := range list {
		if s.started[i] {
			continue
		}
		s.started[i] = true
		s.visit(s.operands[i]...)
		s.visit(s.effects[i]...)
		s.order, s.placed[i] = append(s.order, i), true
		if s.eager {
			s.visitSharers(i)
		}
	}
}

func (s *search) visitSharers(i int) {
	unplaced := func(j int) bool { return !s.placed[j] }
	for _, o := range s.instrs[i].Operands {
		if sharers := s.sharers[o.Reg]; len(sharers) <= maxSharers {
			for _, j := range sharers {
				if !slices.ContainsFunc(s.operands[j], unplaced) && !slices.ContainsFunc(s.effects[j], unplaced) {
					s.visit(j)
				}
			}
		}
	}
}

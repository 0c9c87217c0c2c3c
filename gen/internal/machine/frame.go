package machine

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/regalloc"
)

const (
	wordSize  = 8
	cacheLine = 64
	// maxNoSplit is the largest frame that needs no stack check. The linker allows
	// about 800 bytes, which must also hold the call that yields.
	maxNoSplit = 640
)

// frame is the memory that a function owns. From the stack pointer up come the Locals, then the slots.
type frame struct {
	params, results []string // as operands
	argumentSize    int

	locals map[*ir.Symbol]int // offsets from the stack pointer
	end    int

	spills *regalloc.Spills
	slots  []string // as operands
	// base, if it is a register, points at the slots. It is baseFrom rounded down to a cache line.
	base     Place
	baseFrom int
}

func alignUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func inMemory(operand string) Place { return Place{Num: regalloc.InMemory, Memory: operand} }

func newFrame(f *ir.Func, spec *Spec) frame {
	fr := frame{locals: map[*ir.Symbol]int{}, end: spec.FrameStart, base: inMemory("")}
	argument := func(name string, t ir.Type) string {
		offset := alignUp(fr.argumentSize, t.Size())
		fr.argumentSize = offset + t.Size()
		return fmt.Sprintf("%s+%d(FP)", name, offset)
	}
	for _, p := range f.Params {
		fr.params = append(fr.params, argument(p.Name, p.Type))
	}
	if len(f.Results) > 0 {
		fr.argumentSize = alignUp(fr.argumentSize, wordSize)
	}
	for i, t := range f.Results {
		fr.results = append(fr.results, argument(fmt.Sprintf("r%d", i), t))
	}
	for v := range f.Values {
		if v.Op != ir.Local {
			continue
		}
		if _, placed := fr.locals[v.Symbol]; !placed {
			fr.locals[v.Symbol] = alignUp(fr.end, spec.StackAlign)
			fr.end = fr.locals[v.Symbol] + max(v.Symbol.Size, 1)
		}
	}
	return fr
}

// placeSlots lays out the slots, the widest first so that each is aligned.
func (fr *frame) placeSlots(spills *regalloc.Spills, spec *Spec) {
	if len(spills.Slots) == 0 {
		return
	}
	order := make([]int, len(spills.Slots))
	for i := range order {
		order[i] = i
	}
	rank := func(slot regalloc.Slot) int {
		if slot.Hot { // small offsets make short instructions
			return 2*slot.Size + 1
		}
		return 2 * slot.Size
	}
	slices.SortStableFunc(order, func(i, j int) int { return rank(spills.Slots[j]) - rank(spills.Slots[i]) })

	fr.spills, fr.slots, fr.end = spills, make([]string, len(order)), alignUp(fr.end, spec.StackAlign)
	pointer, origin := spec.StackPointer, 0
	if fr.base.IsRegister() {
		fr.end += cacheLine - spec.StackAlign
		fr.baseFrom, pointer, origin = fr.end, spec.General[fr.base.Num], fr.end
	}
	for _, i := range order {
		fr.slots[i] = fmt.Sprintf("%d(%s)", fr.end-origin, pointer)
		fr.end += alignUp(spills.Slots[i].Size, wordSize)
	}
}

// size is the frame's size as TEXT declares it.
func (fr *frame) size(spec *Spec) int { return alignUp(fr.end-spec.FrameStart, wordSize) }

package front

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Skip is a kind of path that is taken to be rare.
type Skip uint8

// The kinds.
const (
	NoPath Skip = iota
	InnerLoops
	// RareCharacters is the branches for particular characters, control characters, and those beyond ASCII.
	RareCharacters
)

// skips reports whether the current block starts a path that is to be handed back, and notes why.
func (t *translator) skips(isLoop bool) bool {
	switch {
	case t.iteration == nil:
		return false
	case t.request.Skips == InnerLoops && isLoop:
		t.report(t.Pos, "it comes to an inner loop")
	case t.request.Skips == RareCharacters && isForRareCharacters(t.Block):
		t.report(t.Block.Preds[0].Controls[0].Pos, "it meets a character that is treated apart")
	default:
		return false
	}
	return true
}

func isForRareCharacters(b *ir.Block) bool {
	return len(b.Preds) > 0 && !slices.ContainsFunc(b.Preds, func(from *ir.Block) bool {
		return from.Exit != ir.Branch || !isRare(from.Controls[0], from.Succs[0] == b)
	})
}

// The printable ASCII characters are those from firstPrintable to lastPrintable.
const firstPrintable, lastPrintable = ' ', '~'

// isRare reports whether a test of a character against a constant has an outcome for at most one printable ASCII character.
func isRare(test *ir.Value, outcome bool) bool {
	if test.Op == ir.Not {
		return isRare(test.Args[0], !outcome)
	}
	if !test.Op.Is(ir.Compares) || !slices.Contains([]ir.Kind{ir.Uint8, ir.Uint16, ir.Int32, ir.Uint32}, test.Args[0].Kind()) || test.Type.IsVector() {
		return false
	}
	side := slices.IndexFunc(test.Args, func(arg *ir.Value) bool { return arg.Op == ir.Const })
	if side < 0 {
		return false
	}
	count := 0
	for c := uint64(firstPrintable); c <= lastPrintable; c++ {
		operands := []uint64{c, c}
		operands[side] = test.Args[side].Bits[0]
		if holds, _ := ir.Eval(test.Op, ir.Bool, test.Args[0].Kind(), operands...); holds != 0 == outcome {
			count++
		}
	}
	return count <= 1
}

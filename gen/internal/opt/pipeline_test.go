package opt_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/gen/internal/ir"
)

// chainOfSquares is a loop whose every iteration is a chain of that many products.
func chainOfSquares(steps int, loadsAhead bool) *ir.Func {
	return overElements(func(b *ir.Builder, word *ir.Value) *ir.Value {
		b.Block.LoadsAhead = loadsAhead
		x := b.Typed(ir.Load, ir.Uint32.Vector(2), word)
		y := x
		for range steps {
			y = b.Op(ir.Xor, b.Op(ir.Mul, y, y), x)
		}
		return y
	})
}

func TestLongChainsStartAnIterationEarly(t *testing.T) {
	carries := func(f *ir.Func) bool { return slices.Contains(kindsOf(optimised(f), ir.Phi), ir.Uint32) }
	assert.False(t, carries(chainOfSquares(3, true)), "a short chain")
	assert.False(t, carries(chainOfSquares(20, false)), "a loop that must load after it stores")

	f := chainOfSquares(20, true)
	assert.True(t, carries(f))
	rapid.Check(t, func(t *rapid.T) {
		input := words.Draw(t, "input") // the interpreter fails a load past its end
		assert.Equal(t, run(t, f, input), run(t, optimised(f), input))
	})
}

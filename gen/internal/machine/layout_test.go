package machine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/target/neon"
)

// listing is the NEON code of f, an instruction to a line, with words shown by their meaning.
func listing(t *testing.T, f *ir.Func) (lines []string) {
	_, text, _ := strings.Cut(string(assemble(t, neon.Target, f).Bytes("arm64")), "TEXT ")
	for line := range strings.Lines(text) {
		if _, meaning, isWord := strings.Cut(line, "//"); isWord {
			line = meaning
		}
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func TestLoopIsRotatedAndItsConstantsLoadedOnlyOnTheWayIn(t *testing.T) {
	f := function("scale", []ir.Kind{ir.Ptr, ir.Int64}, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		b.If(b.OpInt(ir.NotEqual, p[1], 0), func() {
			i, header, after := b.NewVar(b.Int64(0)), b.NewBlock(), b.NewBlock()
			b.Enter(header)
			b.LeaveIf(b.Op(ir.LessEqual, p[1], b.Get(i)), after)
			address := b.Op(ir.AddPtr, p[0], b.OpInt(ir.ShiftLeft, b.Get(i), 2))
			b.Set(i, b.OpInt(ir.Add, b.Get(i), 8))
			b.Op(ir.Store, address, b.OpInt(ir.Mul, b.Typed(ir.Load, ir.Int32.Vector(8), address), 7))
			b.Jump(header)
			b.Block = after
		})
		return nil
	})
	assert.Equal(t, []string{
		"·scale(SB), NOSPLIT, $0-16",
		"MOVD q+8(FP), R0", "CBZ R0, done3",
		"movi v0.4s, #0x7", "MOVD p+0(FP), R2", "MOVD $0, R1", "JMP loop2", "PCALIGN $16",
		"block1:", "ADD R1<<2, R2, R3", "ADD $8, R1, R1",
		"ldp q1, q2, [x3]", "mul v1.4s, v1.4s, v0.4s", "mul v2.4s, v2.4s, v0.4s", "stp q1, q2, [x3]",
		"loop2:", "CMP R1, R0", "BGT block1",
		"done3:", "RET",
	}, listing(t, f))
}

func TestNoLabelLeadsToPadding(t *testing.T) {
	f := function("countDown", []ir.Kind{ir.Int64, ir.Int64}, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		x, header, after := b.NewVar(b.Op(ir.Div, p[0], p[1])), b.NewBlock(), b.NewBlock() // the division ends in a label
		b.Enter(header)
		b.Set(x, b.OpInt(ir.Sub, b.Get(x), 3))
		b.LeaveIf(b.OpInt(ir.Less, b.Get(x), 0), after)
		b.Jump(header)
		b.Block = after
		return []*ir.Value{b.Get(x)}
	})
	assert.Regexp(t, `IDIVQ +\w+\s+PCALIGN +\$64\s+divided_1:\s+loop\d+:`, string(assemble(t, avx2.Target, f).Bytes("amd64")))
}

func TestUnlikelyBlockIsOutOfLine(t *testing.T) {
	f := function("guard", []ir.Kind{ir.Int64, ir.Int64}, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		x := b.NewVar(b.OpInt(ir.Add, p[0], 1))
		b.If(b.OpInt(ir.Less, p[0], 0), func() {
			b.Block.Unlikely = true
			b.Set(x, b.Op(ir.Mul, b.Get(x), p[1]))
		})
		return []*ir.Value{b.Get(x)}
	})
	assert.Equal(t, []string{
		"·guard(SB), NOSPLIT, $0-24",
		"MOVD p+0(FP), R0", "ADD $1, R0, R1", "CMP $0, R0", "BLT rare1", "MOVD R1, r0+16(FP)", "RET",
		"rare1:", "MOVD q+8(FP), R0", "MUL R0, R1, R1", "MOVD R1, r0+16(FP)", "RET",
	}, listing(t, f))
}

func TestOperationWithNoInstructionIsAnError(t *testing.T) {
	f := function("grow", []ir.Kind{ir.Float32}, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		return []*ir.Value{b.Op("Exp", p[0])}
	})
	_, err := emit.Assemble(f, neon.Target)
	require.ErrorContains(t, err, "no instruction for v1 float32 = Exp v0")
}

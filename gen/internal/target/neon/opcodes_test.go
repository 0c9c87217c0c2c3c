package neon

import (
	"math"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

func TestEveryOpcodeDecodesAsItsName(t *testing.T) {
	// Each group gives the fields to set, and the operands that they mean.
	for _, group := range []struct {
		fields   opcode
		operands string
		names    map[opcode]string
	}{
		{full.size(2).registers(1, 2, 3), "v1.8h, v2.8h, v3.8h", map[opcode]string{
			add: "add", sub: "sub", mul: "mul", mla: "mla", mls: "mls", smax: "smax", smin: "smin", sabd: "sabd",
			sqadd: "sqadd", sqsub: "sqsub", shadd: "shadd", srhadd: "srhadd", sshl: "sshl", cmgt: "cmgt", cmge: "cmge",
			smax | unsigned: "umax", smin | unsigned: "umin", sabd | unsigned: "uabd", sqadd | unsigned: "uqadd",
			sqsub | unsigned: "uqsub", shadd | unsigned: "uhadd", srhadd | unsigned: "urhadd", sshl | unsigned: "ushl",
			cmgt | unsigned: "cmhi", cmge | unsigned: "cmhs", cmeq: "cmeq", cmtst: "cmtst", addp: "addp", umaxp: "umaxp", uminp: "uminp",
			uzp1: "uzp1", uzp2: "uzp2", trn1: "trn1", trn2: "trn2", zip1: "zip1", zip2: "zip2",
		}},
		{full.registers(1, 2, 3), "v1.16b, v2.16b, v3.16b", map[opcode]string{
			and: "and", bic: "bic", orr: "orr", orn: "orn", eor: "eor", bsl: "bsl", bit: "bit", bif: "bif",
		}},
		{full.registers(1, 2), "v1.16b, v2.16b", map[opcode]string{
			abs: "abs", neg: "neg", clz: "clz", mvn: "mvn", rbit: "rbit", cnt: "cnt", rev16: "rev16", rev32: "rev32", rev64: "rev64",
		}},
		{full.registers(1, 2, 3), "v1.16b, {v2.16b}, v3.16b", map[opcode]string{tbl: "tbl", tbx: "tbx"}},
		{opcode(0).size(2).registers(1, 2, 3), "v1.4s, v2.4h, v3.4h", map[opcode]string{
			smull: "smull", smlal: "smlal", smlsl: "smlsl", saddl: "saddl", ssubl: "ssubl", smull | unsigned: "umull",
		}},
		{full.registers(1, 2, 3), "v1.8h, v2.8h, v3.16b", map[opcode]string{saddw: "saddw2", ssubw | unsigned: "usubw2"}},
		{full.registers(1, 2), "v1.8h, v2.16b", map[opcode]string{saddlp: "saddlp", sadalp: "sadalp", sshll.left(1, 0): "sxtl2"}},
		{opcode(0).registers(1, 2), "v1.8b, v2.8h", map[opcode]string{xtn: "xtn", sqxtn: "sqxtn", sqxtun: "sqxtun", sqxtn | unsigned: "uqxtn"}},
		{full.left(4, 5).registers(1, 2), "v1.4s, v2.4s, #5", map[opcode]string{shl: "shl", uqshl: "uqshl"}},
		{full.right(4, 5).registers(1, 2), "v1.4s, v2.4s, #5", map[opcode]string{sshr: "sshr", ssra: "ssra", sri: "sri"}},
		{full.precision(8).registers(1, 2, 3), "v1.2d, v2.2d, v3.2d", map[opcode]string{
			fadd: "fadd", fsub: "fsub", fmul: "fmul", fdiv: "fdiv", fmla: "fmla", fmls: "fmls", fmax: "fmax", fmin: "fmin",
			fmaxnm: "fmaxnm", fminnm: "fminnm", fabd: "fabd", fcmeq: "fcmeq", fcmge: "fcmge", fcmgt: "fcmgt", facge: "facge", facgt: "facgt",
		}},
		{full.registers(1, 2, 19), "v1.4s, v2.4s, v19.s[0]", map[opcode]string{fmulLane: "fmul", fmlaLane: "fmla", fmlsLane: "fmls"}},
		{full.registers(1, 2), "v1.4s, v2.4s", map[opcode]string{
			fabs: "fabs", fneg: "fneg", fsqrt: "fsqrt", frintn: "frintn", frintm: "frintm", frintp: "frintp", frintz: "frintz", frinta: "frinta",
			fcvtzs: "fcvtzs", fcvtns: "fcvtns", fcvtms: "fcvtms", fcvtps: "fcvtps", fcvtas: "fcvtas", scvtf: "scvtf", scvtf | unsigned: "ucvtf",
		}},
		{opcode(0).registers(1, 2), "", map[opcode]string{
			pmull.size(8) | full:                 "pmull2 v1.1q, v2.2d, v0.2d",
			addv | full:                          "addv b1, v2.16b",
			ext.field(11, 5) | full:              "ext v1.16b, v2.16b, v0.16b, #5",
			shrn.right(1, 4):                     "shrn v1.8b, v2.8h, #4",
			rshrn.right(2, 9):                    "rshrn v1.4h, v2.4s, #9",
			fcvtn.precision(4):                   "fcvtn v1.4h, v2.4s",
			fcvtl.precision(8):                   "fcvtl v1.2d, v2.2s",
			dupLane.lane(2, 5) | full:            "dup v1.8h, v2.h[5]",
			dupGeneral.lane(8, 0) | full:         "dup v1.2d, x2",
			insLane.lane(4, 3).field(11, 8):      "mov v1.s[3], v2.s[2]",
			insGeneral.lane(1, 9):                "mov v1.b[9], w2",
			umov.lane(2, 7):                      "umov w1, v2.h[7]",
			smov.lane(4, 1):                      "smov x1, v2.s[1]",
			strScaled.field(23, 1).field(10, 3):  "str q1, [x2,#48]",
			strUnscaled.field(12, 511) | loading: "ldur b1, [x2,#-1]",
			strIndexed.field(30, 3).field(16, 4): "str d1, [x2,x4]",
			stp.field(10, 7).field(15, 126):      "stp q1, q7, [x2,#-32]",
			laneTransfer(2, 5) | loading:         "ld1 {v1.h}[5], [x2]",
			st3.field(10, 1):                     "st3 {v1.8h-v3.8h}, [x2]",
			st4 | loading:                        "ld4 {v1.16b-v4.16b}, [x2]",
			laneTransfer(8, 1):                   "st1 {v1.d}[1], [x2]",
			ld1r.field(10, 2) | full:             "ld1r {v1.4s}, [x2]",
		}},
	} {
		for op, name := range group.names {
			assert.Equal(t, name+terse.If(group.operands == "", "", " ")+group.operands, (op | group.fields).disassemble())
		}
	}
}

// The words are from llvm-mc -triple=aarch64 -mattr=+dotprod.
func TestDotProducts(t *testing.T) {
	assert.Equal(t, "WORD $0x4e839441 // sdot v1.4s, v2.16b, v3.16b", (sdot|full).registers(1, 2, 3).line())
	assert.Equal(t, "WORD $0x6e91941f // udot v31.4s, v0.16b, v17.16b", (sdot|full|unsigned).registers(31, 0, 17).line())
	assert.Equal(t, "WORD $0x0e8694a4 // sdot v4.2s, v5.8b, v6.8b", sdot.registers(4, 5, 6).line())
}

// Each entry is checked by reading its disassembly, as the manual defines it.
func TestImmediatesGiveTheirPatterns(t *testing.T) {
	syntax := regexp.MustCompile(`^(movi|mvni|fmov) v0\.(\d+)[bhsd], #([^,]+)(?:, (lsl|msl) #(\d+))?$`)
	for pattern, op := range immediates() {
		parts := syntax.FindStringSubmatch(op.disassemble())
		require.NotNil(t, parts, op.disassemble())
		lanes, _ := strconv.Atoi(parts[2])
		k := ir.IntegerKind(vectorBytes/lanes, false)
		x, _ := strconv.ParseUint(parts[3], 0, 64)
		shift, _ := strconv.Atoi(parts[5])
		x = x<<shift | terse.If[uint64](parts[4] == "msl", 1<<shift-1, 0)
		switch float, _ := strconv.ParseFloat(parts[3], 64); parts[1] {
		case "mvni":
			x = k.Wrap(^x)
		case "fmov":
			x = terse.If(lanes == 2, ir.Float64, ir.Float32).FloatBits(float)
		}
		require.Equal(t, pattern, x*(math.MaxUint64/k.Max()), op.disassemble())
	}
}

func TestLogicalImmediates(t *testing.T) {
	for _, x := range []uint64{1, 0xff, 0x7f8, 1 << 63, 1<<63 | 1, 0x5555555555555555, 0x00ff00ff00ff00ff, 0xfffffffefffffffe} {
		assert.True(t, fitsLogic(x), "%#x", x)
	}
	for _, x := range []uint64{0, math.MaxUint64, 5, 0x505, 0x0003000300030006, 0x100000002} {
		assert.False(t, fitsLogic(x), "%#x", x)
	}
}

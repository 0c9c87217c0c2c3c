package shuffle

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/terse"
)

// A move is an instruction whose effect depends at most on an immediate.
type move struct {
	integer, float string // its names; float is optional
	sets           Set
	sizes          int // the sum of the register sizes that it has
	unit           int // the bytes that move together
	inputs         int
	cost           int
	// from is the source of unit i of n, given the value x of its field of the immediate.
	from    func(i, x, n int) int
	choices int             // the values of a field; 0 without an immediate
	field   func(i int) int // the lowest bit of unit i's field; nil if that is 0
	// shrink is how many times smaller than the result the last input is. If it
	// is whole, that input is one unit.
	shrink   int
	extracts bool // the result is one unit
}

const (
	whole      = 64
	impossible = -3 // what from gives for a unit that the instruction does not write
	anySize    = 16 + 32 + 64
	both       = AVX2 | AVX512
)

// Costs weigh latency, ports and, for a control vector, the register or load.
const (
	costBlend     = 3
	costInBlock   = 4
	costHalf      = 6
	costAcross    = 8
	costTwoTables = 11 // of VPERMT2B, which is three micro-operations on Intel
	costControl   = 2
)

func fields(width, period int) func(int) int { return func(i int) int { return i % period * width } }

var moves = []move{
	{integer: "VPBLENDD", float: "VBLENDPS", sets: AVX2, sizes: 16 + 32, unit: 4, inputs: 2, cost: costBlend, choices: 2, field: fields(1, 8), from: blend},
	{integer: "VPBLENDW", sets: AVX2, sizes: 16 + 32, unit: 2, inputs: 2, cost: costInBlock, choices: 2, field: fields(1, 8), from: blend},
	{integer: "VPSHUFD", float: "VPERMILPS", sets: both, sizes: anySize, unit: 4, inputs: 1, cost: costInBlock, choices: 4, field: fields(2, 4), from: amongFour},
	{integer: "VPERMILPD", sets: both, sizes: anySize, unit: 8, inputs: 1, cost: costInBlock, choices: 2, field: fields(1, 8),
		from: func(i, x, _ int) int { return i&^1 + x }},
	shiftBytes("VPSRLDQ", 16, 1), shiftBytes("VPSLLDQ", 16, -1),
	shiftBytes("VPSRLQ", 8, 1), shiftBytes("VPSLLQ", 8, -1),
	shiftBytes("VPSRLD", 4, 1), shiftBytes("VPSLLD", 4, -1),
	shiftBytes("VPSRLW", 2, 1), shiftBytes("VPSLLW", 2, -1),
	{integer: "VPSHUFLW", sets: both, sizes: anySize, unit: 2, inputs: 1, cost: costInBlock, choices: 4, field: fields(2, 4),
		from: func(i, x, _ int) int { return terse.If(i%8 < 4, i&^3+x, i) }},
	{integer: "VPSHUFHW", sets: both, sizes: anySize, unit: 2, inputs: 1, cost: costInBlock, choices: 4, field: fields(2, 4),
		from: func(i, x, _ int) int { return terse.If(i%8 < 4, i, i&^3+x) }},
	unpack("VPUNPCKLQDQ", "VUNPCKLPD", 8, 0), unpack("VPUNPCKHQDQ", "VUNPCKHPD", 8, 1),
	unpack("VPUNPCKLDQ", "VUNPCKLPS", 4, 0), unpack("VPUNPCKHDQ", "VUNPCKHPS", 4, 1),
	unpack("VPUNPCKLWD", "", 2, 0), unpack("VPUNPCKHWD", "", 2, 1),
	unpack("VPUNPCKLBW", "", 1, 0), unpack("VPUNPCKHBW", "", 1, 1),
	{integer: "VSHUFPS", sets: both, sizes: anySize, unit: 4, inputs: 2, cost: costInBlock, choices: 4, field: fields(2, 4),
		from: func(i, x, n int) int { return i%4/2*n + i&^3 + x }},
	{integer: "VSHUFPD", sets: both, sizes: anySize, unit: 8, inputs: 2, cost: costInBlock, choices: 2, field: fields(1, 8),
		from: func(i, x, n int) int { return i%2*n + i&^1 + x }},
	{integer: "VPALIGNR", sets: both, sizes: anySize, unit: 1, inputs: 2, cost: costInBlock, choices: block,
		from: func(i, x, n int) int { return terse.If(i%block+x < block, n+i+x, i+x-block) }},
	{integer: "VINSERTPS", sets: both, sizes: 16, unit: 4, inputs: 2, cost: costInBlock, choices: 16, field: func(int) int { return 4 },
		from: func(i, x, n int) int { return terse.If(i == x%4, n+x/4, i) }},

	extract("VEXTRACTI128", "VEXTRACTF128", AVX2, 32, 16), insert("VINSERTI128", "VINSERTF128", AVX2, 32, 16),
	extract("VEXTRACTI32X4", "VEXTRACTF32X4", AVX512, 32+64, 16), insert("VINSERTI32X4", "VINSERTF32X4", AVX512, 32+64, 16),
	extract("VEXTRACTI64X4", "VEXTRACTF64X4", AVX512, 64, 32), insert("VINSERTI64X4", "VINSERTF64X4", AVX512, 64, 32),
	broadcast("VPBROADCASTQ", "", 8), broadcast("VPBROADCASTD", "VBROADCASTSS", 4),
	broadcast("VPBROADCASTW", "", 2), broadcast("VPBROADCASTB", "", 1),
	spread("VPMOVZXDQ", 4, 2), spread("VPMOVZXWD", 2, 2), spread("VPMOVZXBW", 1, 2),
	spread("VPMOVZXWQ", 2, 4), spread("VPMOVZXBD", 1, 4), spread("VPMOVZXBQ", 1, 8),
	{integer: "VPERM2I128", float: "VPERM2F128", sets: AVX2, sizes: 32, unit: 16, inputs: 2, cost: costAcross - 1, choices: 9, field: fields(4, 2),
		from: func(_, x, _ int) int { return terse.If(x == 8, Zero, x%4) }},
	{integer: "VPERMQ", float: "VPERMPD", sets: both, sizes: 32 + 64, unit: 8, inputs: 1, cost: costAcross, choices: 4, field: fields(2, 4), from: amongFour},
	{integer: "VSHUFI32X4", float: "VSHUFF32X4", sets: AVX512, sizes: 32, unit: 16, inputs: 2, cost: costAcross, choices: 2, field: fields(1, 2),
		from: func(i, x, n int) int { return i*n + x }},
	{integer: "VSHUFI32X4", float: "VSHUFF32X4", sets: AVX512, sizes: 64, unit: 16, inputs: 2, cost: costAcross, choices: 4, field: fields(2, 4),
		from: func(i, x, n int) int { return i/2*n + x }},
	{integer: "VALIGND", sets: AVX512, sizes: 32 + 64, unit: 4, inputs: 2, cost: costAcross, choices: 16,
		from: func(i, x, n int) int { return (n + i + x%n) % (2 * n) }},
}

func blend(i, x, n int) int     { return x*n + i }
func amongFour(i, x, _ int) int { return i&^3 + x }

// shiftBytes shifts each span toward its low end, or with direction -1 its high end.
func shiftBytes(name string, span, direction int) move {
	return move{integer: name, sets: both, sizes: anySize, unit: 1, inputs: 1, cost: costInBlock, choices: span,
		field: func(int) int { return terse.If(span == block, 0, 3) }, // the narrower shifts count bits
		from: func(i, x, _ int) int {
			j := i%span + direction*x
			return terse.If(0 <= j && j < span, i+direction*x, Zero)
		}}
}

// unpack interleaves one half of each block of two inputs.
func unpack(integer, float string, unit, half int) move {
	per := block / unit
	return move{integer: integer, float: float, sets: both, sizes: anySize, unit: unit, inputs: 2, cost: costInBlock,
		from: func(i, _, n int) int { return i%2*n + i/per*per + half*per/2 + i%per/2 }}
}

func extract(integer, float string, sets Set, sizes, unit int) move {
	return move{integer: integer, float: float, sets: sets, sizes: sizes, unit: unit, inputs: 1, cost: costHalf, choices: 4, extracts: true,
		from: func(i, x, n int) int { return terse.If(i == 0, x%n, impossible) }}
}

func insert(integer, float string, sets Set, sizes, unit int) move {
	return move{integer: integer, float: float, sets: sets, sizes: sizes, unit: unit, inputs: 2, cost: costHalf, choices: 4, shrink: whole,
		from: func(i, x, n int) int { return terse.If(i == x%n, n, i) }}
}

func broadcast(integer, float string, unit int) move {
	return move{integer: integer, float: float, sets: both, sizes: anySize, unit: unit, inputs: 1, cost: costHalf, shrink: whole,
		from: func(_, _, _ int) int { return 0 }}
}

// spread extends each unit with zeros.
func spread(name string, unit, factor int) move {
	return move{integer: name, sets: both, sizes: anySize, unit: unit, inputs: 1, cost: costHalf, shrink: factor,
		from: func(i, _, _ int) int { return terse.If(i%factor == 0, i/factor, Zero) }}
}

// immediate finds the immediate with which m gives want, which is over m's
// units. Its operands are the given inputs of want, where Zero is all zeros.
func (m *move) immediate(want Pattern, operands [2]int) (imm int, ok bool) {
	n := len(want)
	var refused [8]uint16 // by field, a bit for each value that will not do
	for i, wanted := range want {
		if wanted == Anything {
			continue
		}
		field := 0
		if m.field != nil {
			field = m.field(i)
		}
		choices := max(m.choices, 1)
		for x := range choices {
			got := m.from(i, x, n)
			if got >= 0 {
				got = terse.If(operands[got/n] == Zero, Zero, operands[got/n]*n+got%n)
			}
			if got != wanted {
				refused[field] |= 1 << x
			}
		}
		if bits.OnesCount16(refused[field]) == choices {
			return 0, false
		}
	}
	for field, set := range refused {
		imm |= bits.TrailingZeros16(^set) << field
	}
	return imm, true
}

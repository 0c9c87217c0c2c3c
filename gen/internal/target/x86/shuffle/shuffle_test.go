package shuffle

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/gen/internal/terse"
)

// lanes is the pattern with lane from(i) in lane i.
func lanes(size, lane int, from func(i int) int) Pattern {
	return build(size, func(i int) int { return terse.If(from(i/lane) < 0, from(i/lane), from(i/lane)*lane+i%lane) })
}

// mnemonics lists the instructions of a plan, in an order that they can run in.
func mnemonics(s *Step, seen map[*Step]bool) (list []string) {
	if s.Op == "" || seen[s] {
		return nil
	}
	seen[s] = true
	for _, operand := range s.Operands {
		list = append(list, mnemonics(operand.Step, seen)...)
	}
	return append(list, s.Op)
}

func TestCommonPatternsGetShortPlans(t *testing.T) {
	for _, c := range []struct {
		name         string
		lane         int
		from         func(i, n int) int
		avx2, avx512 string
	}{
		{"identity", 4, func(i, _ int) int { return i }, "", ""},
		{"upper half", 4, func(i, n int) int { return terse.If(i < n/2, n/2+i, Anything) }, "VEXTRACTI128", "VEXTRACTI64X4"},
		{"join", 1, func(i, n int) int { return terse.If(i < n/2, i, n/2+i) }, "VINSERTI128", "VINSERTI64X4"},
		{"blend", 4, func(i, n int) int { return i%2*n + i }, "VPBLENDD", "VPBLENDMD"},
		{"swap neighbours", 4, func(i, _ int) int { return i ^ 1 }, "VPSHUFD", "VPSHUFD"},
		{"swap bytes", 1, func(i, _ int) int { return i ^ 3 }, "VPSHUFB", "VPSHUFB"},
		{"reverse words", 4, func(i, n int) int { return n - 1 - i }, "VPERMD", "VPERMD"},
		{"reverse bytes", 1, func(i, n int) int { return n - 1 - i }, "VPERM2I128 VPSHUFB", "VPERMB"},
		{"even words", 4, func(i, _ int) int { return 2 * i }, "VSHUFPS VPERMQ", "VPERMT2D"},
		{"even bytes", 1, func(i, _ int) int { return 2 * i }, "VPSHUFB VPSHUFB VPBLENDD VPERMQ", "VPERMT2B"},
		{"interleave", 2, func(i, n int) int { return i%2*n + i/2 }, "VPUNPCKLWD VPUNPCKHWD VINSERTI128", "VPERMT2B"},
		{"slide", 4, func(i, _ int) int { return i + 1 }, "VPERM2I128 VPALIGNR", "VALIGND"},
		{"slide bytes", 1, func(i, n int) int { return n - 1 + i }, "VPERM2I128 VPALIGNR", "VALIGND VPALIGNR"},
		{"slide in zeros", 4, func(i, _ int) int { return terse.If(i == 0, Zero, i-1) }, "VPERM2I128 VPALIGNR", "VALIGND"},
		{"extend", 1, func(i, _ int) int { return terse.If(i%4 == 0, i/4, Zero) }, "VPMOVZXBD", "VPMOVZXBD"},
	} {
		for size, want := range map[int]string{32: c.avx2, 64: c.avx512} {
			p := lanes(size, c.lane, func(i int) int { return c.from(i, size/c.lane) })
			plan := Plan(p, map[int]Set{32: AVX2, 64: AVX512}[size], false)
			assert.Equal(t, want, strings.Join(mnemonics(plan, map[*Step]bool{}), " "), "%s, %d bytes", c.name, size)
		}
	}
}

// The tests of package x86 run such plans on the CPU.
func TestEveryPatternHasAPlan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		size, lane, inputs := 16<<random.IntN(3), 1<<random.IntN(4), 1+random.IntN(2)
		from := make([]int, size/lane)
		for i := range from {
			from[i] = random.IntN(inputs*len(from)+3-inputs) - 3 + inputs // zeros take the place of a second input
		}
		p := lanes(size, lane, func(i int) int { return from[i] })
		assert.LessOrEqual(t, len(mnemonics(Plan(p, AVX512, false), map[*Step]bool{})), 2, "%v", p)
		if size <= 32 {
			assert.LessOrEqual(t, len(mnemonics(Plan(p, AVX2, false), map[*Step]bool{})), 10, "%v", p)
		}
	}
}

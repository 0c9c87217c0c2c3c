package special

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/scalar"
)

type (
	operands = *trial.Operands
	entrants = []trial.Entrant
)

const length = 1 << 16

// Cases returns each scan with its special element at several distances, and the loop that is wrapped in a lock.
func Cases() (cases []trial.Case) {
	for _, gap := range []int{2, 8, 30, 100, 300, 2000} {
		scans(gap, func(name string, build func(operands) entrants) {
			cases = append(cases, trial.Program(fmt.Sprint(name, " 1 in ", gap), length, 0, build))
		})
	}
	for _, n := range []int{4, 16, 64, 4096} {
		cases = append(cases, trial.Program("Mix", n, 0, mixes), trial.Program("Validate", n, 0, func(x operands) entrants {
			dst, text := trial.Output[byte](x, "dst", x.N), quotes[byte](x, 10)
			return trial.Kernel(Validate, validate, func(f func(_, _ []byte) error) { _ = f(dst, text) })
		}))
	}
	return cases
}

// quotes returns letters, of which one in gap is a quotation mark: every other one, or else at random.
func quotes[T scalar.Number](x operands, gap int) []T {
	return trial.Filled(x, fmt.Sprint("text", gap), x.N, func(s []T) {
		random := rand.New(rand.NewPCG(1, uint64(gap)))
		for i := range s {
			if s[i] = T('a' + random.IntN(26)); gap == 2 && i%2 == 0 || gap > 2 && random.IntN(gap) == 0 {
				s[i] = '"'
			}
		}
	})
}

func scans(gap int, add func(name string, build func(operands) entrants)) {
	marks := new([4]int)
	result := func(x operands) []int64 { return trial.Output[int64](x, "result", 1) }
	add("Scan", func(x operands) entrants {
		text, r := quotes[byte](x, gap), result(x)
		return trial.Kernel(Scan, scan, func(f func([]byte, *[4]int) int) { r[0] = int64(f(text, marks)) })
	})
	add("Spaces", func(x operands) entrants {
		text, r := quotes[byte](x, gap), result(x)
		return trial.Kernel(Spaces, spaces, func(f func([]byte, *[4]int) int) { r[0] = int64(f(text, marks)) })
	})
	add("Lower", func(x operands) entrants {
		dst, text := trial.Output[byte](x, "dst", x.N), quotes[byte](x, gap)
		return trial.Kernel(Lower, lower, func(f func(_, _ []byte, _ *[4]int)) { f(dst, text, marks) })
	})
	add("Escape", func(x operands) entrants {
		dst, text := trial.Output[byte](x, "dst", 2*x.N), quotes[byte](x, gap)
		return trial.Kernel(Escape, escape, func(f func(_, _ []byte) []byte) { f(dst[:0], text) })
	})
	add("Clip", func(x operands) entrants {
		samples, r := quotes[int32](x, gap), result(x)
		return trial.Kernel(Clip, clip, func(f func([]int32, *[4]int) int32) { r[0] = int64(f(samples, marks)) })
	})
	add("Keep", func(x operands) entrants {
		dst, src := trial.Output[int32](x, "dst", x.N), quotes[int32](x, gap)
		return trial.Kernel(Keep, keep, func(f func(_, _ []int32) []int32) { f(dst[:0], src) })
	})
	add("Capitals", func(x operands) entrants {
		text, r := strings.ReplaceAll(string(quotes[byte](x, gap)), `"`, "é"), result(x)
		return trial.Kernel(Capitals, capitals, func(f func(string) int) { r[0] = int64(f(text)) })
	})
}

// mixes has the loop that was split off by hand as a peer.
func mixes(x operands) entrants {
	m := &mixer{gains: map[string]float32{"voice": 0.5}}
	dst, src := trial.Updated[float32](x, "dst", x.N, trial.Domain{}), trial.Input[float32](x, "src", x.N, trial.Domain{})
	call := func(f func(*mixer, string, []float32, []float32) error) { _ = f(m, "voice", dst, src) }
	byHand := trial.Kernel((*mixer).mixByHand, (*mixer).mix, call)[0]
	byHand.Role, byHand.Name = trial.Peer, "by hand"
	return append(trial.Kernel((*mixer).Mix, (*mixer).mix, call), byHand)
}

package unseen

import (
	_ "embed"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/scalar"
)

//go:embed c/loops.c
var twins string

// The sizes are no multiples of a vector.
const (
	length = 3999
	side   = 101
)

// The inputs.
var (
	whole   trial.Domain
	signed  = trial.Domain{Lo: -1, Hi: 1}
	ascii   = trial.Domain{Lo: ' ', Hi: '~'}
	letters = trial.Domain{Lo: 'a', Hi: 'z'}
	small   = trial.Domain{Hi: 1000}
	few     = trial.Domain{Hi: 3}
	bit     = trial.Domain{Hi: 2}
	money   = trial.Domain{Hi: 1e7}
)

// Cases returns each loop as a kernel, as plain Go and as C.
func Cases() []trial.Case {
	return []trial.Case{
		flat("Gate", Gate, gate, signed),
		flat("MidSide", MidSide, midSide, whole),
		flat("Crossings", Crossings, crossings, whole),
		flat("MuLaw", MuLaw, muLaw, whole),
		flat("Screen", Screen, screen, whole),
		flat("Pack565", Pack565, pack565, whole),
		flat("Median3", Median3, median3, whole),
		flat("Rot13", Rot13, rot13, ascii),
		flat("Digits", Digits, digits, ascii),
		flat("Depth", Depth, depth, ascii),
		flat("Protocol", Protocol, protocol, letters),
		flat("Fletcher", Fletcher, fletcher, whole),
		flat("Morton", Morton, morton, whole),
		flat("Hamming", Hamming, hamming, whole),
		flat("Weekday", Weekday, weekday, whole),
		flat("Offsets", Offsets, offsets, small),
		flat("Decode", Decode, decode, small),
		flat("Distinct", Distinct, distinct, few),
		flat("Tax", Tax, tax, money),
		flat("Spread", Spread, spread, signed),
		flat("Huber", Huber, huber, signed),
		flat("Unit", Unit, unit, signed),
		flat("Upwind", Upwind, upwind, signed),
		flat("Euclid", Euclid, euclid, small),
		nest("Pool", Pool, pool, signed),
		nest("Life", Life, life, bit),
		nest("Seam", Seam, seam, small),
		nest("Paths", Paths, paths, small),
		nest("Distances", Distances, distances, signed),
		nest("Ranks", Ranks, ranks, signed),
	}
}

type loop[Out, In scalar.Number] = func(out []Out, a, b []In, n int)

func flat[Out, In scalar.Number](name string, kernel, source loop[Out, In], d trial.Domain) trial.Case {
	return program(name, kernel, source, d, length, length)
}

func nest[Out, In scalar.Number](name string, kernel, source loop[Out, In], d trial.Domain) trial.Case {
	return program(name, kernel, source, d, side, side*side)
}

func program[Out, In scalar.Number](name string, kernel, source loop[Out, In], d trial.Domain, n, elements int) trial.Case {
	return trial.Program(name, n, 0, func(x *trial.Operands) []trial.Entrant {
		out, a, b := trial.Output[Out](x, "out", elements), trial.Input[In](x, "a", 3*elements, d), trial.Input[In](x, "b", elements, d)
		return append(trial.Kernel(kernel, source, func(f loop[Out, In]) { f(out, a, b, n) }), clang.Source{Text: twins}.Entrant(name, nil, out, a, b, n))
	})
}

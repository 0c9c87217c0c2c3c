package operations

import (
	_ "embed"
	"math"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/vec"
)

//go:generate go tool gen -notests

//go:embed c/exponent.c
var exponentSource string

//lanes:kernel ldexp
func ldexpSource(dst, a []vec.Double8, exps []vec.Int8) {
	for i := range dst {
		dst[i] = a[i].Ldexp(exps[i])
	}
}

//lanes:kernel frexp
func frexpSource(dst, a []vec.Double8, exps []vec.Int8) {
	for i := range dst {
		dst[i], exps[i] = a[i].Frexp()
	}
}

// exponents has Ldexp and Frexp in kernels. SLEEF has all of each only for float64.
func exponents() []trial.Case {
	one := func(op string, kernel func(_, _ []vec.Double8, _ []vec.Int8), plain func(dst, a []float64, exps []int32)) trial.Case {
		c := trial.Program(op, 1024, 0, func(x operands) entrants {
			n := (x.N + 7) &^ 7
			a, dst := trial.Input[float64](x, "a", n, ordinary), trial.Output[float64](x, "dst", n)
			exps := trial.Updated[int32](x, "exps", n, trial.Domain{Lo: -50, Hi: 50})
			return entrants{
				trial.Calls(trial.Ours, "", func() { kernel(vec.ViewDouble8(dst), vec.ViewDouble8(a), vec.ViewInt8(exps)) }),
				trial.Calls(trial.Plain, "", func() { plain(dst, a, exps) }),
				{Role: trial.Sleef, Bind: func(x operands) trial.Run {
					if source, ok := withLibraries(exponentSource, "sleef"); ok {
						return source.Bind(x, op, nil, dst, a, exps, n)
					}
					return nil
				}},
			}
		})
		c.Type = "float64"
		return c
	}
	return []trial.Case{
		one("Ldexp", ldexp, func(dst, a []float64, exps []int32) {
			for i, x := range a {
				dst[i] = math.Ldexp(x, int(exps[i]))
			}
		}),
		one("Frexp", frexp, func(dst, a []float64, exps []int32) {
			for i, x := range a {
				frac, exp := math.Frexp(x)
				dst[i], exps[i] = frac, int32(exp)
			}
		}),
	}
}

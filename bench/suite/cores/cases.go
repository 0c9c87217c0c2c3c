package cores

import "github.com/lanes/lanes/bench/internal/trial"

type (
	operands = *trial.Operands
	entrants = []trial.Entrant
)

// Cases returns each kernel at several sizes. The four that compute more than they move end with a long one.
func Cases() (cases []trial.Case) {
	sized := func(name string, build func(operands) entrants, sizes ...int) {
		for _, n := range sizes {
			cases = append(cases, trial.Program(name, n, 0, build))
		}
	}
	sized("Mandelbrot", mandelbrots, 16, 128, 400)
	sized("Mandelbrot, long", mandelbrots, 1024)
	sized("N-body", attractions, 16, 256, 1100, 2000)
	sized("N-body, long", attractions, 4096)
	sized("Black-Scholes", prices, 16, 1000, 100_000, 200_000)
	sized("Black-Scholes, long", prices, 1<<21)
	sized("Product", products, 16, 100, 230, 300)
	sized("Product, long", products, 512)
	sized("Add", adds, 16, 100, 4096, 5<<20, 1<<24)
	sized("Sum", sums, 16, 100, 4096, 13<<20, 1<<25)
	return cases
}

func mandelbrots(x operands) entrants {
	counts := trial.Output[int32](x, "counts", x.N*x.N)
	return trial.Kernel(MandelbrotParallel, Mandelbrot, func(f func([]int32, int, int)) { f(counts, x.N, 255) })
}

func attractions(x operands) entrants {
	bodies, places := make([]body, x.N), trial.Input[float32](x, "places", 3*x.N, trial.Domain{Lo: -1, Hi: 1})
	for i := range bodies {
		bodies[i] = body{x: places[3*i], y: places[3*i+1], z: places[3*i+2], mass: 1}
	}
	last := trial.Output[float32](x, "last", 1)
	return trial.Kernel(AttractParallel, Attract, func(f func([]body)) {
		f(bodies)
		last[0] = bodies[len(bodies)-1].ax
	})
}

func prices(x operands) entrants {
	money := trial.Domain{Lo: 70, Hi: 130}
	spots, strikes := trial.Input[float32](x, "spots", x.N, money), trial.Input[float32](x, "strikes", x.N, money)
	years, calls := trial.Input[float32](x, "years", x.N, trial.Domain{Lo: 0.2, Hi: 3}), trial.Output[float32](x, "calls", x.N)
	return trial.Kernel(PriceParallel, Price, func(f func(_, _, _, _ []float32, _, _ float32)) { f(calls, spots, strikes, years, 0.03, 0.25) })
}

func products(x operands) entrants {
	a, b := trial.Input[float32](x, "a", x.N*x.N, trial.Domain{}), trial.Input[float32](x, "b", x.N*x.N, trial.Domain{})
	c := trial.Output[float32](x, "c", x.N*x.N)
	return trial.Kernel(MultiplyParallel, Multiply, func(f func(_, _, _ []float32, _ int)) { f(c, a, b, x.N) })
}

func adds(x operands) entrants {
	dst, a, b := trial.Output[int32](x, "dst", x.N), trial.Input[int32](x, "a", x.N, trial.Domain{}), trial.Input[int32](x, "b", x.N, trial.Domain{})
	return trial.Kernel(AddParallel, Add, func(f func(_, _, _ []int32)) { f(dst, a, b) })
}

func sums(x operands) entrants {
	total, a := trial.Output[int32](x, "total", 1), trial.Input[int32](x, "a", x.N, trial.Domain{})
	return trial.Kernel(SumParallel, Sum, func(f func([]int32) int32) { total[0] = f(a) })
}

// Package examples holds the cases for the kernels of Lanes's examples folder.
package examples

import (
	_ "embed"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/suite/examples/byhand"
	"github.com/lanes/lanes/examples/blur"
	"github.com/lanes/lanes/examples/filter"
	"github.com/lanes/lanes/examples/grey"
	"github.com/lanes/lanes/examples/hash"
	"github.com/lanes/lanes/examples/mandelbrot"
	"github.com/lanes/lanes/examples/nbody"
	"github.com/lanes/lanes/examples/particles"
	"github.com/lanes/lanes/examples/rays"
	"github.com/lanes/lanes/examples/saxpy"
	"github.com/lanes/lanes/examples/search"
	"github.com/lanes/lanes/vec"
)

// C holds the loops of [Cases], under the names of their kernels.
//
//go:embed c/examples.c
var C string

type (
	operands = *trial.Operands
	entrants = []trial.Entrant
)

const width = 640 // of a picture

var (
	ordinary trial.Domain
	unit     = trial.Domain{Lo: -1, Hi: 1}
	c        = clang.Source{Text: C}
)

func result(x operands) []int64 { return trial.Output[int64](x, "result", 1) }

// withHand is trial.Kernel, and the form written by hand for the back end, if there is one.
func withHand[F any](kernel, source F, forms map[backend.Backend]F, call func(F)) entrants {
	return append(trial.Kernel(kernel, source, call), trial.Entrant{Role: trial.Archsimd, Bind: func(x operands) trial.Run {
		form, ok := forms[x.Backend]
		if !ok {
			return nil
		}
		return trial.Calls(trial.Archsimd, "", func() { call(form) }).Bind(x)
	}})
}

// Cases returns the ten basic examples as kernels, as plain Go and as C.
func Cases() []trial.Case {
	return []trial.Case{
		trial.Program("saxpy", 2048, 0, func(x operands) entrants {
			from, y := trial.Input[float32](x, "x", x.N, ordinary), trial.Updated[float32](x, "y", x.N, ordinary)
			return append(withHand(saxpy.Saxpy, saxpySource, byhand.Saxpy, func(f func(_, _ []float32, _ float32)) { f(y, from, 0.5) }),
				c.Entrant("Saxpy", nil, y, from, x.N, float32(0.5)))
		}),
		trial.Program("mandelbrot", 1024, trial.Sensitive, func(x operands) entrants {
			const left, im, limit = float32(-2.2), float32(0.4), 255
			counts, step := trial.Output[int32](x, "counts", x.N), 3.2/float32(x.N)
			return append(withHand(mandelbrot.Row, mandelbrotSource, byhand.Mandelbrot, func(f func(_ []int32, _, _, _ float32, _ int)) {
				f(counts, left, step, im, limit)
			}), c.Entrant("Row", nil, counts, x.N, left, step, im, limit))
		}),
		trial.Program("nbody", 256, 0, func(x operands) entrants {
			bodies := trial.View[nbody.Body](trial.Updated[float32](x, "bodies", 7*x.N, trial.Domain{Lo: 1, Hi: 9}))
			return append(trial.Kernel(nbody.Step, nbodySource, func(f func([]nbody.Body, float32)) { f(bodies, 0.01) }),
				c.Entrant("Step", nil, bodies, x.N, float32(0.01)))
		}),
		trial.Program("rays", 1024, 0, func(x operands) entrants {
			corners, ray := trial.Input[float32](x, "boxes", 6*x.N, ordinary), trial.Input[float32](x, "ray", 6, unit)
			distances := trial.Output[float32](x, "distances", x.N)
			eights, boxes, packed := vec.ViewFloat8(distances), trial.View[rays.Boxes](corners), trial.View[rays.Ray](ray)[0]
			out, in, arrays := trial.View[[8]float32](distances), trial.View[[2][3][8]float32](corners), &trial.View[[2][3]float32](ray)[0]
			return append(trial.Kernel(rays.Intersect, raysSource, func(f func([]vec.Float8, []rays.Boxes, rays.Ray)) { f(eights, boxes, packed) }),
				trial.Calls(trial.Plain, "scalar", func() { raysScalar(out, in, arrays) }),
				c.Entrant("Intersect", nil, distances, boxes, len(boxes), ray))
		}),
		trial.Program("particles", 512, 0, func(x operands) entrants {
			gravity := trial.Input[float32](x, "gravity", 4, unit)
			p, v := trial.Updated[float32](x, "positions", 4*x.N, unit), trial.Updated[float32](x, "velocities", 4*x.N, unit)
			positions, velocities, g := vec.ViewFloat4(p), vec.ViewFloat4(v), vec.LoadFloat4(gravity)
			return append(trial.Kernel(particles.Update, particlesSource, func(f func(_, _ []vec.Float4, _ vec.Float4, _ float32)) { f(positions, velocities, g, 0.01) }),
				trial.Calls(trial.Plain, "scalar", func() { particlesScalar(p, v, (*[4]float32)(gravity), 0.01) }),
				c.Entrant("Update", nil, p, v, x.N, gravity, float32(0.01)))
		}),
		trial.Program("hash", 2048, 0, func(x operands) entrants {
			words, sum := trial.Input[uint64](x, "words", x.N, ordinary), result(x)
			return append(trial.Kernel(hash.Sum, hashSource, func(f func([]uint64, uint64) uint64) { sum[0] = int64(f(words, 7)) }),
				trial.Calls(trial.Plain, "scalar", func() { sum[0] = int64(hashScalar(words, 7)) }),
				c.Entrant("Sum", sum, words, x.N, 7))
		}),
		trial.Program("grey", 4096, 0, func(x operands) entrants {
			rgba, dst := trial.Input[uint8](x, "rgba", 4*x.N, ordinary), trial.Output[uint8](x, "grey", x.N)
			return append(trial.Kernel(grey.FromRGBA, greySource, func(f func(_, _ []uint8)) { f(dst, rgba) }), c.Entrant("FromRGBA", nil, dst, rgba, x.N))
		}),
		trial.Program("blur", 24*width, 0, func(x operands) entrants {
			src, dst := trial.Input[uint8](x, "src", x.N, ordinary), trial.Output[uint8](x, "dst", x.N)
			return append(trial.Kernel(blur.Box, blurSource, func(f func(_, _ []uint8, _, _ int)) { f(dst, src, width, x.N/width) }),
				c.Entrant("Box", nil, dst, src, width, x.N/width))
		}),
		trial.Program("filter", 4096, 0, func(x operands) entrants {
			column, rows, n := trial.Input[int32](x, "column", x.N, trial.Domain{Hi: 1000}), trial.Output[int32](x, "rows", x.N), result(x)
			return append(trial.Kernel(filter.Between, filterSource, func(f func(_, _ []int32, _, _ int32) int) { n[0] = int64(f(rows, column, 250, 749)) }),
				c.Entrant("Between", n, rows, column, x.N, 250, 749))
		}),
		trial.Program("search", 4096, 0, func(x operands) entrants {
			text, at := trial.Filled(x, "text", x.N, endsInQuote), result(x)
			return append(withHand(search.NeedsEscape, searchSource, byhand.NeedsEscape, func(f func([]byte) int) { at[0] = int64(f(text)) }),
				c.Entrant("NeedsEscape", at, text, x.N))
		}),
	}
}

func endsInQuote(text []byte) {
	for i := range text {
		text[i] = 'a' + byte(i%26)
	}
	text[len(text)-1] = '"'
}

package untouched

import (
	"fmt"
	"sync"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/bench/internal/trial"
)

type (
	operands = *trial.Operands
	entrants = []trial.Entrant
	loop     = func(dst, x []float32, t float32) int
)

const (
	length = 1 << 16
	page   = 4096
)

// Cases returns loops that store few elements or none, and short ones that end at a page.
func Cases() (cases []trial.Case) {
	for _, every := range []int{length + 1, 20_000, 50} {
		values := func(x operands) []float32 {
			return trial.Filled(x, "x", x.N, func(s []float32) {
				for i := range s {
					s[i] = float32((i + 1) % every / (every - 1) * (length / every))
				}
			})
		}
		add := func(name string, build func(x operands, dst []float32) entrants) {
			cases = append(cases, fresh(fmt.Sprintf("%s keeping %d", name, length/every), length, 0, build))
		}
		add("Mark", func(x operands, dst []float32) entrants { return calls(Mark, mark, dst, values(x)) })
		add("Filter", func(x operands, dst []float32) entrants { return calls(Filter, filter, dst, values(x)) })
		add("lanes.Compress", func(x operands, dst []float32) entrants {
			a := values(x)
			return compresses(dst, a, trial.View[bool](trial.Filled(x, "mask", x.N, func(s []uint8) {
				for i, v := range a {
					s[i] = uint8(min(v, 1))
				}
			})))
		})
	}
	cases = append(cases, fresh("Filter into a nil slice", length, 0, func(x operands, _ []float32) entrants {
		return calls(Filter, filter, nil, trial.Input[float32](x, "x", x.N, trial.Domain{Lo: -2, Hi: -1}))
	}))
	for _, n := range []int{6, 70} {
		add := func(name string, build func(x operands, dst []float32) entrants) {
			cases = append(cases, fresh(name+" up to a page", n, page/4-n, build))
		}
		values := func(x operands) []float32 { return trial.Input[float32](x, "x", n, trial.Domain{Lo: 1, Hi: 2}) }
		add("Scale", func(x operands, dst []float32) entrants { return calls(Scale, scale, dst, values(x)) })
		add("Filter", func(x operands, dst []float32) entrants { return calls(Filter, filter, dst, values(x)) })
		add("lanes.Add", func(x operands, dst []float32) entrants {
			a := values(x)
			return entrants{
				trial.Calls(trial.Ours, "", func() { lanes.Add(dst, a, a) }),
				trial.Calls(trial.Plain, "", func() {
					for i, v := range a {
						dst[i] = v + v
					}
				}),
			}
		})
	}
	return cases
}

// fresh is a case whose n results go to memory of its own, so many elements into its first page.
func fresh(name string, n, start int, build func(x operands, dst []float32) entrants) trial.Case {
	memory := sync.OnceValue(func() []float32 { return trial.View[float32](pages(4*(start+n) + page))[start:][:n] })
	return trial.Program(name, n, 0, func(x operands) entrants {
		all, dst, seen := build(x, memory()), memory(), trial.Output[float32](x, "dst", n)
		for i, e := range all {
			all[i].Bind = func(x operands) trial.Run {
				x.BeforeCheck(func() { moveWritten(seen, dst) })
				return e.Bind(x)
			}
		}
		return all
	})
}

// moveWritten moves the elements that are not zero, and so writes no page that an entrant has not.
func moveWritten(to, from []float32) {
	for i, v := range from {
		if v != 0 {
			to[i], from[i] = v, 0
		}
	}
}

func calls(kernel, source loop, dst, x []float32) entrants {
	return trial.Kernel(kernel, source, func(f loop) { f(dst, x, 0.5) })
}

func compresses(dst, a []float32, mask []bool) entrants {
	return entrants{
		trial.Calls(trial.Ours, "", func() { lanes.Compress(dst, a, mask) }),
		trial.Calls(trial.Plain, "", func() {
			n := 0
			for i, set := range mask {
				if set {
					dst[n] = a[i]
					n++
				}
			}
		}),
	}
}

// Tour shows each part of Lanes, checks it against plain Go, and times it.
package main

import (
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/vec"
)

//go:generate go tool gen

//lanes:types Float6

// brighten is an ordinary loop. gen compiles it into Brighten.
//
//lanes:kernel Brighten
func brighten(dst, src []uint8, by uint8) {
	for i, p := range src {
		dst[i] = uint8(min(int(p)+int(by), 255))
	}
}

func main() {
	if err := tour(os.Stdout, 4_000_000); err != nil {
		log.Fatal(err)
	}
}

func tour(w io.Writer, elements int) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Back end: %v\n\n%s\n", backend.Active(), values())
	fmt.Fprintf(&out, "Slices, each checked against a plain loop\n  %-20s %14s %14s\n", "speed-up at length", fmt.Sprint(cached), fmt.Sprint(elements))
	for _, c := range contests(elements) {
		if !c.agree() {
			return fmt.Errorf("%s differs from the plain loop", c.name)
		}
		fmt.Fprintf(&out, "  %-20s %13.1fx %13.1fx\n", c.name, c.speedUp(min(cached, elements)), c.speedUp(elements))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func values() string {
	ints := vec.NewInt4(1, 2, 3, 4)
	longs := vec.NewULong8(1, 2, 3, 4, 5, 6, 7, 8)
	floats := vec.NewFloat4(-2.8, 2.8, -1, 9)
	six := NewFloat6(1, 4, 9, 16, 25, 36)
	return fmt.Sprintf(`Values
  ints * ints + 1      %v
  100 - ints           %v
  longs << 4 ^ longs   %v
  floats.Floor()       %v
  a generated width    %v
`, ints.Mul(ints).AddScalar(1), ints.ScalarSub(100), longs.ShiftLeftScalar(4).Xor(longs), floats.Floor(), six.Sqrt())
}

// cached is a length at which the slices fit in the first cache.
const cached = 2048

// contest is one job, done by Lanes and by a plain loop, on the first n elements.
type contest struct {
	name         string
	lanes, plain func(n int)
	agree        func() bool
}

func newContest[T lanes.Number](name string, elements int, fast, plain func(dst []T)) contest {
	got, want := make([]T, elements), make([]T, elements)
	return contest{
		name:  name,
		lanes: func(n int) { fast(got[:n]) },
		plain: func(n int) { plain(want[:n]) },
		agree: func() bool {
			fast(got)
			plain(want)
			return slices.Equal(got, want)
		},
	}
}

func contests(elements int) []contest {
	x, y := make([]float32, elements), make([]float32, elements)
	p, q, pixels := make([]int32, elements), make([]int32, elements), make([]uint8, elements)
	for i := range elements {
		x[i], y[i] = float32(i%2001-1000)/7, float32(i%13)
		p[i], q[i], pixels[i] = int32(i)*7919, int32(i%1000+1), uint8(i*31)
	}
	return []contest{
		newContest("Add, float32", elements, func(dst []float32) { lanes.Add(dst, x[:len(dst)], y[:len(dst)]) }, func(dst []float32) {
			for i := range dst {
				dst[i] = x[i] + y[i]
			}
		}),
		newContest("Floor, float32", elements, func(dst []float32) { lanes.Floor(dst, x[:len(dst)]) }, func(dst []float32) {
			for i := range dst {
				dst[i] = float32(math.Floor(float64(x[i])))
			}
		}),
		newContest("Div, int32", elements, func(dst []int32) { lanes.Div(dst, p[:len(dst)], q[:len(dst)]) }, func(dst []int32) {
			for i := range dst {
				dst[i] = p[i] / q[i]
			}
		}),
		newContest("Brighten, a kernel", elements,
			func(dst []uint8) { Brighten(dst, pixels[:len(dst)], 40) },
			func(dst []uint8) { brighten(dst, pixels[:len(dst)], 40) }),
	}
}

func (c contest) speedUp(n int) float64 {
	return float64(fastest(c.plain, n)) / float64(fastest(c.lanes, n))
}

// fastest is the best of a few timings of about a million elements.
func fastest(job func(n int), n int) time.Duration {
	best := time.Duration(math.MaxInt64)
	for range 5 {
		start := time.Now()
		for done := 0; done < 1<<20; done += n {
			job(n)
		}
		best = min(best, time.Since(start))
	}
	return best
}

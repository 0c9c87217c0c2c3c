// Stale runs kernels that have something built into them. It panics unless each
// agrees with its source, and prints the names of those that ran as assembly.
package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"example.com/user/other"
)

type body struct{ X, Y float32 }

type sample = int16

const shift = 3

var (
	gain     float32 = 1
	table            = [4]int32{1, 2, 3, 4}
	alphabet         = "abcd"
	weights          = []float32{1, 2}
	step             = increment
	masks            = [4]int32{1, 0, 3, 2}
	levels           = outer{inner{fill: 2}}
)

func increment(x int32) int32 { return x + 1 }

type (
	inner struct{ fill int32 }
	outer struct{ inner }
)

func (o *outer) fill() { o.inner.fill = 20 }

func init() { levels.fill() }

//lanes:kernel Fall
func fall(d []body, s []float32) {
	for i := range d {
		d[i].Y -= s[i]
	}
}

//lanes:kernel Amplify
func amplify(d, s []float32) {
	for i := range d {
		d[i] = s[i] * gain
	}
}

//lanes:kernel Attenuate
func attenuate(d, s []float32) {
	for i := range d {
		d[i] = s[i] * other.Loss
	}
}

//lanes:kernel Translate
func translate(d, s []int32) {
	for i := range d {
		d[i] = table[s[i]&3]
	}
}

//lanes:kernel Spell
func spell(d []byte, s []int32) {
	for i := range d {
		d[i] = alphabet[s[i]&3]
	}
}

//lanes:kernel Convert
func convert(d, s []int32) {
	for i := range d {
		d[i] = other.Code(s[i])
	}
}

//lanes:kernel Mix
func mix(d []float32, s []other.Frame) {
	for i := range d {
		d[i] = s[i].Left()
	}
}

//lanes:kernel Widen
func widen(d []int32, s []sample) {
	for i := range d {
		d[i] = int32(s[i])
	}
}

//lanes:kernel Sum reorder
func sum(d, s []float32) {
	var total float32
	for i := range d {
		total += s[i] * weights[1]
	}
	d[0] = total
}

//lanes:kernel Apply
func apply(d, s []int32) {
	for i := range d {
		d[i] = step(s[i])
	}
}

//lanes:kernel Promoted
func promoted(d, s []int32) {
	for i := range d {
		d[i] = s[i] + levels.inner.fill
	}
}

func load() []int32 { return make([]int32, 100) }

//lanes:kernel Masked
func masked(d, s []int32) error {
	zeros := load()
	for i := range d {
		d[i] = (s[i] | int32(zeros[i])) >> shift & masks[i&3]
	}
	return nil
}

func check[D, S any](name string, kernel, source func([]D, []S), element func(int) S) {
	got, want, s := make([]D, 100), make([]D, 100), make([]S, 100)
	for i := range s {
		s[i] = element(i)
	}
	kernel(got, s)
	if source(want, s); fmt.Sprint(got) != fmt.Sprint(want) {
		panic(fmt.Sprint(name, " gives ", got, ", not ", want))
	}
	// Only assembly raises its panic from a function of its own.
	defer func() {
		if recover(); strings.Contains(string(debug.Stack()), "Panic(") {
			fmt.Print(name, " ")
		}
	}()
	kernel(got, s[:50])
}

func main() {
	float, integer := func(i int) float32 { return float32(i) }, func(i int) int32 { return int32(7 * i) }
	check("Fall", Fall, fall, float)
	check("Amplify", Amplify, amplify, float)
	check("Attenuate", Attenuate, attenuate, float)
	check("Translate", Translate, translate, integer)
	check("Spell", Spell, spell, integer)
	check("Convert", Convert, convert, integer)
	check("Mix", Mix, mix, func(i int) other.Frame { return other.NewFrame(float32(i), -1) })
	check("Widen", Widen, widen, func(i int) sample { return sample(i * 600) })
	check("Sum", Sum, sum, float)
	check("Apply", Apply, apply, integer)
	check("Promoted", Promoted, promoted, integer)
	check("Masked", func(d, s []int32) { _ = Masked(d, s) }, func(d, s []int32) { _ = masked(d, s) }, integer)
}

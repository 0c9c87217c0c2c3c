// Example hands slices of vectors to OpenCL kernels, without a copy, and checks
// that Lanes computes the same.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/interop/opencl"
	"github.com/lanes/lanes/vec"
)

//go:embed kernels.cl
var source string

func scramble(p vec.ULong8) vec.ULong8 {
	x := p.Xor(p.ShiftRightScalar(31)).MulScalar(0x9e3779b97f4a7c15)
	return x.RotateLeftScalar(23).Add(x.MulHigh(x.Reverse()))
}

func advance(p vec.Float4) vec.Float4 {
	x := p.MulAdd(vec.NewFloat4(0.5, 1.25, -3, 0.1), p.Swizzle(3, 2, 1, 0))
	return x.MulScalar(0.3).Add(p).IfElse(x.GreaterScalar(0), x.Floor())
}

const (
	count     = 4096
	alignment = 128 // that of OpenCL's largest types
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	program, err := opencl.Build(source)
	if err != nil {
		return err
	}
	defer program.Close()

	random := rand.New(rand.NewPCG(1, 2))
	words, floats := lanes.MakeAligned[uint64](8*count, alignment), lanes.MakeAligned[float32](4*count, alignment)
	for i := range words {
		words[i] = random.Uint64()
	}
	for i := range floats {
		floats[i] = float32(100 * random.NormFloat64())
	}
	if err := compare(program, "scramble", scramble, vec.ViewULong8(words)); err != nil {
		return err
	}
	return compare(program, "advance", advance, vec.ViewFloat4(floats))
}

// compare runs the named kernel on data, and checks each result against f.
func compare[V comparable](program *opencl.Program, name string, f func(V) V, data []V) error {
	before := slices.Clone(data)
	if err := opencl.Run(program, name, data); err != nil {
		return err
	}
	for i, got := range data {
		if want := f(before[i]); got != want {
			return fmt.Errorf("%s(%v) is %v in OpenCL, but %v in Lanes", name, before[i], got, want)
		}
	}
	fmt.Printf("%s: OpenCL and Lanes agree on %d values of %T\n", name, len(data), data[0])
	return nil
}

// Package interp runs flat and legal code, so that tests can compare a function
// before and after a pass, or with what a target makes of it.
//
// Whatever the IR leaves open is junk: unspecified lanes, fresh locals, and the
// results of operations whose InRange promise is broken. An access outside the
// object that its pointer came from is an error.
package interp

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Arg is the argument for one of a function's Params.
type Arg struct {
	Bits   uint64 // of a number or Bool
	Memory []byte // all that a Ptr may reach; it points to the start. Slices may overlap.
}

// Result is how a function ended.
type Result struct {
	Values []uint64  // the bits of the results
	Fault  *ir.Fault // of the Check that failed, if any
	X, Y   int64     // what that Check reports
	Reach  []int     // for each argument, the end of the last byte of its Memory that was touched
}

// Machine holds the settings of a run. The zero Machine is ready for use.
type Machine struct {
	// InvertJunk flips every bit of junk, so two runs show which bytes are specified.
	InvertJunk bool
	// Heap is the further memory that pointers held in memory may point into.
	Heap [][]byte
}

// maxBlocks ends a loop that never would.
const maxBlocks = 1 << 24

// lanes is the bits of each lane of a value. A Ptr is an offset and the number of an object.
type lanes []uint64

// failure carries an error out of a run.
type failure struct{ error }

type run struct {
	Machine
	args    []Arg
	random  *rand.PCG
	values  []lanes
	objects []*object
	symbols map[*ir.Symbol]int
}

// Run runs the clean function f on the zero [Machine].
func Run(f *ir.Func, args ...Arg) (Result, error) { return Machine{}.Run(f, args...) }

// Run runs the clean function f, with one argument for each of its Params.
func (m Machine) Run(f *ir.Func, args ...Arg) (result Result, err error) {
	if len(args) != len(f.Params) {
		return Result{}, fmt.Errorf("%s takes %d arguments, not %d", f.Name, len(f.Params), len(args))
	}
	r := &run{Machine: m, args: args, random: rand.NewPCG(1, 2), values: make([]lanes, f.NumValues), symbols: map[*ir.Symbol]int{}}
	for _, arg := range args {
		r.addObject(arg.Memory)
	}
	for _, memory := range m.Heap {
		r.addObject(memory)
	}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case failure:
			err = fmt.Errorf("%s: %w", f.Name, thrown.error)
		default:
			panic(thrown)
		}
	}()
	result = r.follow(f.Entry())
	for _, o := range r.objects[:len(args)] {
		result.Reach = append(result.Reach, o.reach)
	}
	return result, nil
}

func fail(v *ir.Value, format string, args ...any) {
	panic(failure{fmt.Errorf("%s: %s", v.Describe(), fmt.Sprintf(format, args...))})
}

func (r *run) follow(block *ir.Block) Result {
	for range maxBlocks {
		for _, v := range block.Body() {
			if v.Op != ir.Check {
				r.values[v.ID] = r.evaluate(v)
			} else if r.arg(v, 0)[0] == 0 {
				var numbers [2]int64
				for i, arg := range v.Args[1:] {
					numbers[i] = arg.Kind().Extend(r.values[arg.ID][0])
				}
				return Result{Fault: v.Fault, X: numbers[0], Y: numbers[1]}
			}
		}
		var controls []uint64
		for _, control := range block.Controls {
			controls = append(controls, r.values[control.ID][0])
		}
		if block.Exit == ir.Return {
			return Result{Values: controls}
		}
		next := block.Succs[0]
		if block.Exit == ir.Branch && controls[0] == 0 {
			next = block.Succs[1]
		}
		var incoming []lanes
		for _, phi := range next.Phis() {
			incoming = append(incoming, r.arg(phi, slices.Index(next.Preds, block)))
		}
		for i, phi := range next.Phis() {
			r.values[phi.ID] = incoming[i]
		}
		block = next
	}
	panic(failure{errors.New("does not end")})
}

func (r *run) arg(v *ir.Value, i int) lanes { return r.values[v.Args[i].ID] }

func (r *run) junk() uint64 {
	if r.InvertJunk {
		return ^r.random.Uint64()
	}
	return r.random.Uint64()
}

package x86

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/target/x86/shuffle"
	"github.com/lanes/lanes/gen/internal/terse"
)

// plan finds the steps that put lane from(i) of two inputs of type of in lane i,
// or anything where from gives -1. An input that is not a value is nil.
func (t Target) plan(of ir.Type, lanes int, from func(i int) int, inputs [2]*ir.Value) *shuffle.Step {
	lane := of.Kind.Size()
	pattern := make(shuffle.Pattern, max(of.Size(), lanes*lane, xmm))
	for i := range pattern {
		pattern[i] = shuffle.Anything
		if i >= lanes*lane || from(i/lane) < 0 {
			continue
		}
		input, at := from(i/lane)/of.Lanes, from(i/lane)%of.Lanes*lane+i%lane
		switch v := inputs[input]; {
		case v != nil && v.IsZero():
			pattern[i] = shuffle.Zero
		case v != nil && v == inputs[0]:
			pattern[i] = at
		default:
			pattern[i] = input*len(pattern) + at
		}
	}
	return shuffle.Plan(pattern, terse.If(t.avx512(), shuffle.AVX512, shuffle.AVX2), of.Kind.IsFloat())
}

// follow makes a T for each step of a plan, and returns the last.
func follow[T any](plan *shuffle.Step, inputs [2]T, constant func([]byte) T, instruction func(*shuffle.Step, []T) T) T {
	made := map[*shuffle.Step]T{}
	var visit func(step *shuffle.Step) T
	visit = func(step *shuffle.Step) T {
		switch {
		case step.Data != nil:
			return constant(step.Data)
		case step.Op == "":
			return inputs[step.Input]
		}
		if _, ok := made[step]; !ok {
			var args []T
			for _, operand := range step.Operands {
				args = append(args, visit(operand.Step))
			}
			made[step] = instruction(step, args)
		}
		return made[step]
	}
	return visit(plan)
}

func stepExpr(step *shuffle.Step, args []*expr) *expr {
	for i, operand := range step.Operands {
		args[i] = args[i].low(operand.Bytes)
	}
	e := op(step.Op, step.Size, args...)
	e.imm, e.hasImm = int64(step.Imm), step.HasImm
	if step.Mask != 0 {
		e.under(word(machine.Mask, step.Mask), nil)
	}
	return e
}

// arrangeLanes has lane from(i) of a and then b, which have type t, in each of
// its lanes. It has anything where from gives -1. If from needs no b, that may be nil.
func (s *selector) arrangeLanes(t ir.Type, lanes int, from func(i int) int, a, b *expr) *expr {
	b = terse.If(b != nil, b, a)
	return follow(s.plan(t, lanes, from, [2]*ir.Value{a.value, b.value}), [2]*expr{a, b}, constant, stepExpr)
}

// splitShuffle makes a value of each step of a Shuffle that takes several, so
// that others can share them, as the slides of one pair of vectors do. Otherwise it returns nil.
func (p *preparer) splitShuffle(b *ir.Builder, v *ir.Value) *ir.Value {
	inputs := [2]*ir.Value{v.Args[0], v.Args[len(v.Args)-1]}
	plan := p.plan(inputs[0].Type, v.Type.Lanes, func(i int) int { return v.Index[i] }, inputs)
	if !slices.ContainsFunc(plan.Operands, func(o shuffle.Operand) bool { return o.Op != "" }) {
		return nil
	}
	constant := func(data []byte) *ir.Value {
		return p.once(b.Block, hex.EncodeToString(data), func() *ir.Value { return b.FromBytes(ir.Uint8.Vector(len(data)), data) })
	}
	return follow(plan, inputs, constant, func(step *shuffle.Step, args []*ir.Value) *ir.Value {
		t := terse.If(step == plan, v.Type, ir.Uint8.Vector(step.Size))
		return p.once(b.Block, fmt.Sprint(t, step.Op, step.Size, step.Imm, step.Mask, ids(args)), func() *ir.Value {
			p.steps = append(p.steps, step)
			return b.Emit(shuffleStep, t, ir.Aux{Int: len(p.steps) - 1}, args...)
		})
	})
}

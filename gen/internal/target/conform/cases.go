package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
)

var (
	integers = []ir.Kind{ir.Int8, ir.Int16, ir.Int32, ir.Int64, ir.Uint8, ir.Uint16, ir.Uint32, ir.Uint64}
	floats   = []ir.Kind{ir.Float32, ir.Float64}
	numbers  = slices.Concat(integers, floats)
	// maskKinds holds what masks are made from: bools in memory, and lanes of each size.
	maskKinds = []ir.Kind{ir.Bool, ir.Uint8, ir.Int16, ir.Float32, ir.Int64}
	// payloads has a kind of each size and of each class, for operations that only move lanes.
	payloads = []ir.Kind{ir.Bool, ir.Uint8, ir.Int16, ir.Uint32, ir.Int64, ir.Float32, ir.Float64}
)

// list collects cases.
type list []Case

// add names a case by its parts.
func (l *list) add(build func(m *maker), parts ...any) {
	words := make([]string, len(parts))
	for i, part := range parts {
		words[i] = fmt.Sprint(part)
	}
	*l = append(*l, Case{strings.Join(words, "/"), build})
}

// Cases lists every case. Those of derived operations apply only to a target that has them.
func Cases() []Case {
	var l list
	l.arithmetic()
	l.conversions()
	l.groups()
	l.masks()
	l.shuffles()
	l.lanes()
	l.memory()
	l.sparse()
	l.galois()
	l.programs()
	l.mixtures()
	l.fused()
	return l
}

// typesOf has, for each kind, vectors that are shorter than any register, fill each size of register, and take several.
func typesOf(kinds []ir.Kind, scalars bool) (types []ir.Type) {
	for _, k := range kinds {
		counts := []int{1, 3, 8 / k.Size(), 16 / k.Size(), 32 / k.Size(), 64 / k.Size(), 160/k.Size() - 1}
		if scalars {
			counts = append(counts, 0)
		}
		slices.Sort(counts)
		for _, lanes := range slices.Compact(counts) {
			types = append(types, k.Vector(lanes))
		}
	}
	return types
}

func (l *list) arithmetic() {
	for _, family := range []struct {
		kinds    []ir.Kind
		operands int
		ops      []ir.Op
	}{
		{numbers, 1, []ir.Op{ir.Neg, ir.Abs}},
		{numbers, 2, []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Min, ir.Max, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual}},
		{integers, 1, []ir.Op{ir.Not, ir.LeadingZeros, ir.TrailingZeros, ir.OnesCount, ir.ReverseBytes}},
		{integers, 2, []ir.Op{ir.Rem, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.ShiftLeft, ir.ShiftRight, ir.RotateLeft, ir.MulHigh}},
		{floats, 1, []ir.Op{ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundToEven}},
		{floats, 3, []ir.Op{ir.MulAdd}},
	} {
		for _, op := range family.ops {
			for _, t := range typesOf(family.kinds, true) {
				l.laneWise(op, t, ir.Void, family.operands)
			}
		}
	}
	for _, t := range typesOf(numbers, true) {
		for _, derived := range interp.DerivedOn(t.Kind) {
			l.laneWise(derived.Op, t, derived.Result, derived.Operands)
		}
		for _, form := range []string{loaded, constant, splat} {
			l.add(func(m *maker) {
				a, b := m.numbers(t, loaded), m.numbers(t, form)
				m.result(m.Op(ir.Select, m.Op(ir.Less, a, b), a, b))
				m.result(m.Op(ir.Select, m.Op(ir.Less, a, b), b, a))
				m.result(m.Op(ir.Select, m.Op(ir.LessEqual, b, a), m.Int(t, 0), a))
				m.result(m.Op(ir.Select, m.OpInt(ir.Less, a, 0), b, m.Int(t, 0)))
				m.result(m.Op(ir.Select, m.Op(ir.NotEqual, a, b), m.OpInt(ir.Add, b, 1), b))
				m.result(m.Op(ir.Add, a, m.Op(ir.Select, m.Op(ir.Less, a, b), m.Int(t, 1), m.Int(t, 0))))
			}, ir.Select, t, "compared", form)
		}
	}
}

// laneWise adds the cases of one operation. With a Void result, the type follows from the operands.
func (l *list) laneWise(op ir.Op, t ir.Type, result ir.Kind, operands int) {
	forms := []string{loaded, constant, "reversed"}
	switch {
	case operands == 1:
		forms = forms[:1]
	case t.Size() == 32 || t.Lanes == 3:
		forms = append(forms, constants, splat, invariant)
	}
	for _, form := range forms {
		l.add(func(m *maker) {
			// Code differs with the constant, so each function tries several.
			repeats := map[string]int{constant: 5, "reversed": 1}[form]
			first := m.numbers(t, loaded)
			for range repeats + 1 {
				args := []*ir.Value{first}
				for len(args) < operands {
					args = append(args, m.numbers(t, strings.Replace(form, "reversed", constant, 1)))
				}
				if form == "reversed" {
					slices.Reverse(args)
				}
				m.apply(op, t.With(result), args)
			}
		}, op, t, form)
	}
}

func (m *maker) apply(op ir.Op, t ir.Type, args []*ir.Value) {
	k := args[0].Kind()
	switch {
	case t.Kind != ir.Void:
		m.result(m.Typed(op, t, args...))
		return
	case (op == ir.Div || op == ir.Rem) && k.IsInteger() && !t.IsVector():
		args[1] = m.Op(ir.Select, m.OpInt(ir.Equal, args[1], 0), m.Int(args[1].Type, 1), args[1])
	case op == ir.ShiftLeft || op == ir.ShiftRight:
		m.result(m.Emit(op, args[0].Type, ir.Aux{InRange: true}, args...))
	}
	m.result(m.Op(op, args...))
}

func (l *list) conversions() {
	for _, from := range numbers {
		for _, to := range numbers {
			var counts []int
			for _, t := range typesOf([]ir.Kind{from, to}, true) {
				counts = append(counts, t.Lanes)
			}
			slices.Sort(counts)
			for _, lanes := range slices.Compact(counts) {
				if from != to {
					l.conversion(from.Vector(lanes), to)
				}
			}
		}
	}
}

func (l *list) conversion(t ir.Type, to ir.Kind) {
	convert := func(op ir.Op, inRange bool) func(m *maker) {
		return func(m *maker) {
			// An operand that is loaded takes another path from one that is computed.
			x := m.numbers(t, loaded)
			m.result(m.Emit(op, t.With(to), ir.Aux{InRange: inRange}, x))
			m.result(m.Emit(op, t.With(to), ir.Aux{InRange: inRange}, m.Op(ir.Neg, x)))
		}
	}
	l.add(convert(ir.Convert, false), ir.Convert, t, to)
	if to.IsInteger() {
		l.add(convert(ir.Convert, true), ir.Convert, t, to, "inrange")
	}
	if to.IsInteger() && t.Kind.IsInteger() {
		l.add(convert(ir.Saturate, false), ir.Saturate, t, to)
	}
	if t.Size()%to.Size() == 0 && (t.IsVector() || t.Size() == to.Size()) && to.IsUnsigned() {
		l.add(func(m *maker) { m.result(m.Op(ir.Not, m.Bitcast(to, m.Op(ir.Abs, m.numbers(t, loaded))))) }, ir.Bitcast, t, to)
	}
}

func (l *list) groups() {
	for _, t := range typesOf(integers, false) {
		for _, from := range integers {
			if from.Size() >= t.Kind.Size() {
				continue
			}
			narrow := from.Vector(t.Size() / from.Size())
			l.add(func(m *maker) { m.result(m.Typed(ir.AddGroups, t, m.numbers(narrow, loaded))) }, ir.AddGroups, t, from)
			l.add(func(m *maker) {
				a := m.numbers(narrow, loaded)
				m.result(m.Typed(ir.MulAddGroups, t, a, m.numbers(narrow, loaded)))
				m.result(m.Typed(ir.MulAddGroups, t, a, m.Int(narrow, from.Min())))
			}, ir.MulAddGroups, t, from)
			l.add(func(m *maker) {
				a, total := m.numbers(narrow, loaded), ir.Aux{Int: 1}
				m.result(m.Reduce(ir.Add, m.Emit(ir.AddGroups, t, total, a)))
				m.result(m.Reduce(ir.Add, m.Emit(ir.MulAddGroups, t, total, a, m.numbers(narrow, loaded))))
			}, ir.AddGroups, t, from, "total")
			l.add(func(m *maker) {
				extended := func() *ir.Value { return m.Convert(t.Kind, m.numbers(t.With(from), loaded)) }
				a := m.numbers(t, loaded)
				m.result(m.Op(ir.Mul, extended(), extended()))
				m.result(m.Op(ir.Mul, extended(), a))
				m.result(m.Op(ir.Mul, m.OpInt(ir.ShiftRight, a, int64(t.Kind.Bits()/2)), m.OpInt(ir.And, a, int64(from.Max()))))
			}, ir.Mul, t, from)
		}
	}
}

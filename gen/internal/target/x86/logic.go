package x86

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// truthInputs has the truth table of each operand of VPTERNLOG.
var truthInputs = [3]uint8{0xf0, 0xcc, 0xaa}

// applyTruth is the table of a function of three operands that have the given tables.
func applyTruth(function uint8, inputs [3]uint8) (table uint8) {
	for bit := range 8 {
		row := inputs[0]>>bit&1<<2 | inputs[1]>>bit&1<<1 | inputs[2]>>bit&1
		table |= function >> row & 1 << bit
	}
	return table
}

var logicStems = map[ir.Op]string{ir.And: "AND", ir.Or: "OR", ir.Xor: "XOR", ir.AndNot: "ANDN"}

// logic is a bit operation on vector registers that hold values of type t.
func (s *selector) logic(o ir.Op, t ir.Type, a, b *expr) *expr {
	if o == ir.AndNot {
		a, b = b, a
	}
	lane := max(t.Kind.Size(), 4)
	if t.Kind.IsFloat() {
		return op("V"+logicStems[o]+packedSuffix(lane), t.Size(), a, b)
	}
	return op("VP"+logicStems[o]+terse.If(s.avx512(), laneSuffix(lane), ""), t.Size(), a, b)
}

func ternary(t ir.Type, function uint8, a, b, c *expr) *expr {
	return op("VPTERNLOG"+laneSuffix(max(t.Kind.Size(), 4)), t.Size(), a, b, c).with(int(function))
}

// bitwise lowers And, Or, Xor and AndNot on vectors.
func (s *selector) bitwise(v *ir.Value) *expr {
	if e := s.ternaryTree(v); e != nil {
		return e
	}
	return s.logic(v.Op, v.Type, s.val(v.Args[0]), s.val(v.Args[1]))
}

// ternaryTree is one VPTERNLOG for v and some of the bit operations under it, or nil.
func (s *selector) ternaryTree(v *ir.Value) *expr {
	if !s.avx512() {
		return nil
	}
	inner := []*ir.Value{v}
	leaves := s.leavesOf(v, inner)
	for i := 0; i < len(leaves); i++ {
		if leaf := leaves[i]; logicStems[leaf.Op] != "" && s.Fold(leaf) {
			if grown := s.leavesOf(v, append(inner, leaf)); len(grown) <= 3 {
				inner, leaves, i = append(inner, leaf), grown, -1
			}
		}
	}
	if len(inner) == 1 || len(leaves) < 2 {
		return nil
	}
	var truth func(x *ir.Value) uint8
	truth = func(x *ir.Value) uint8 {
		switch x = s.peel(x); {
		case x.IsInt(-1):
			return 0xff
		case !slices.Contains(inner, x):
			return truthInputs[slices.Index(leaves, x)]
		}
		table, _ := ir.Eval(x.Op, ir.Uint8, ir.Uint8, uint64(truth(x.Args[0])), uint64(truth(x.Args[1])))
		return uint8(table)
	}
	a, b := s.val(leaves[0]), s.val(leaves[1])
	if len(leaves) == 2 {
		return ternary(v.Type, truth(v), a, b, b)
	}
	return ternary(v.Type, truth(v), a, b, s.val(leaves[2]))
}

// leavesOf lists the different operands of the tree of inner values at v, apart from all ones.
func (s *selector) leavesOf(v *ir.Value, inner []*ir.Value) (leaves []*ir.Value) {
	var visit func(x *ir.Value)
	visit = func(x *ir.Value) {
		switch {
		case slices.Contains(inner, x):
			visit(s.peel(x.Args[0]))
			visit(s.peel(x.Args[1]))
		case !x.IsInt(-1) && !slices.Contains(leaves, x):
			leaves = append(leaves, x)
		}
	}
	visit(v)
	return leaves
}

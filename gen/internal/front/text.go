package front

import (
	"go/token"
	"slices"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file spells out, byte by byte, the tests of strings against short constants that scanners are made of.

// longestText bounds the constants that are spelt out.
const longestText = 32

func isShortText(s *ir.Value) bool { return s.Op == ir.Table && s.Symbol.Size <= longestText }

// holdsText is true if the length of a constant compares so with that of s, and s has the constant at its start or its end.
func (t *translator) holdsText(s, text *ir.Value, lengths ir.Op, atEnd bool) *ir.Value {
	holds, size := t.NewVar(t.Bool(false)), t.integer(text.Symbol.Size)
	t.If(t.Op(lengths, size, t.length(s)), func() {
		start, all := t.integer(0), t.Bool(true)
		if atEnd {
			start = t.Op(ir.Sub, t.length(s), size)
		}
		for i, want := range text.Symbol.Data {
			// The index is in range, but its check is how the vectoriser learns that.
			got := t.Typed(ir.Load, ir.Uint8.Scalar(), t.element(s, t.OpInt(ir.Add, start, int64(i)), false))
			all = t.Op(ir.And, all, t.OpInt(ir.Equal, got, int64(want)))
		}
		t.Set(holds, all)
	})
	return t.Get(holds)
}

// isComparedAtOnce reports whether the only use of a new string is a comparison, before anything can change the bytes that it was made of.
func isComparedAtOnce(s *ssa.Convert) bool {
	later := s.Block().Instrs[slices.Index(s.Block().Instrs, ssa.Instruction(s))+1:]
	test, isOperator := later[slices.IndexFunc(later, func(instr ssa.Instruction) bool { return !isDebug(instr) })].(*ssa.BinOp)
	return isOperator && (test.Op == token.EQL || test.Op == token.NEQ) && slices.Equal(users(s), []ssa.Instruction{test})
}

// strings translates the functions of that package which have a short constant to look for, or to look in. It returns nil for any other call.
func (c *call) strings() value {
	switch c.name {
	case "HasPrefix", "HasSuffix":
		if isShortText(c.arg(1)) {
			return c.holdsText(c.arg(0), c.arg(1), ir.LessEqual, c.name == "HasSuffix")
		}
	case "IndexByte", "IndexRune", "ContainsRune":
		set, x := c.arg(0), c.arg(1)
		if !isShortText(set) || c.name != "IndexByte" && slices.Max(set.Symbol.Data) >= utf8.RuneSelf {
			return nil
		}
		index, found := c.integer(-1), c.Bool(false)
		for i, member := range slices.Backward(set.Symbol.Data) {
			matches := c.OpInt(ir.Equal, x, int64(member))
			index, found = c.Op(ir.Select, matches, c.integer(i), index), c.Op(ir.Or, found, matches)
		}
		if c.name == "ContainsRune" {
			return found
		}
		return index
	}
	return nil
}

package front

import "github.com/lanes/lanes/gen/internal/ir"

// A choice is the address of an element, picked at run time, of a local array
// that holds slices or pointers. The frame cannot hold those, so each use
// branches on the index. Once a small loop is unrolled, the branches fold.
type choice struct {
	array   *variable
	index   *ir.Value
	options []value // the address that each index gives
}

// within returns the address that step leads to from c.
func (c *choice) within(step func(pointer value) value) *choice {
	next := &choice{array: c.array, index: c.index}
	for _, option := range c.options {
		next.options = append(next.options, step(option))
	}
	return next
}

func (t *translator) checkIndex(i *ir.Value, n int) {
	fault := &ir.Fault{Kind: ir.BadIndex, Unsigned: i.Kind().IsUnsigned()}
	t.Check(fault, t.OpInt(ir.Less, t.Convert(ir.Uint64, i), int64(n)), t.Convert(ir.Int64, i), t.Int64(int64(n)))
}

// choose returns what use makes of options[i], for an i that is in range.
func (t *translator) choose(i *ir.Value, options []value, use func(option value) value) value {
	var results []value
	after := t.NewBlock()
	for n, option := range options {
		chosen, next := t.Block, t.NewBlock()
		if n < len(options)-1 {
			chosen = t.NewBlock()
			t.Branch(t.OpInt(ir.Equal, i, int64(n)), chosen, next)
		}
		t.Block = chosen
		results = append(results, t.expand(use(option)))
		t.Jump(after)
		t.Block = next
	}
	t.Block = after
	return t.merge(results)
}

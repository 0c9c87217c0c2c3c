package generic

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maxFolded bounds the operations in one statement, for its reader's sake.
const maxFolded = 14

// A folder picks the values of a block that are written within their one user.
// It works back from the end, and folds a value that reads memory or may panic
// only if it is the last such value left. Their order is thereby kept, as Go
// runs them from left to right, but for what [folder.operands] sees to.
type folder struct {
	*function
	block   *ir.Block
	pending []*ir.Value // the values whose order matters, up to the current statement
	room    int         // for more operations in the current statement
	closed  bool        // the current statement takes no more of pending
}

func (fn *function) fold(b *ir.Block) {
	f := &folder{function: fn, block: b}
	for _, v := range b.Body() {
		if fn.isOrdered(v) {
			f.pending = append(f.pending, v)
		}
	}
	for _, succ := range b.Succs {
		for _, phi := range succ.Phis() {
			// The copies on an edge are reordered, and those of a Branch may not run.
			before := len(f.pending)
			f.room = maxFolded
			f.closed = f.closed || b.Exit != ir.Jump
			f.operand(phi.Incoming(b), true)
			f.closed = f.closed || len(f.pending) < before
		}
	}
	f.room, f.closed = maxFolded, false
	for _, control := range slices.Backward(b.Controls) {
		f.operand(control, true)
	}
	for _, v := range slices.Backward(b.Body()) {
		if !fn.isInline(v) {
			f.room, f.closed = maxFolded, false
			f.take(v)
		}
	}
}

// operand folds v if it can. A variable of the source keeps its name unless anonymous is set.
func (f *folder) operand(v *ir.Value, anonymous bool) {
	switch {
	case f.isInline(v) || v.Block != f.block || v.Op == ir.Phi || f.uses[v.ID] != 1:
	case v.Name != "" && !anonymous, f.room <= 0 && v.Kind() != ir.Ref:
	case f.isOrdered(v) && (f.closed || f.pending[len(f.pending)-1] != v):
	default:
		f.folded[v.ID] = true
		f.room--
		f.take(v)
	}
}

func (f *folder) take(v *ir.Value) {
	if f.isOrdered(v) {
		f.pending = f.pending[:len(f.pending)-1]
	}
	f.operands(v)
}

func (f *folder) operands(v *ir.Value) {
	args, before := slices.Clone(v.Args), len(f.pending)
	switch {
	case v.Op == ir.Store:
		slices.Reverse(args) // Go computes the right side first.
	case v.Op == ir.Check:
		f.operand(args[0], false)
		return // The others are computed only if the check fails.
	case v.Kind() == ir.Bool && v.Op != ir.Not && len(args) > 0 && args[0].Kind() == ir.Bool:
		f.closed = true // && and || may skip an operand.
	}
	for _, arg := range slices.Backward(args) {
		f.operand(arg, false)
	}
	if len(f.pending) < before && !isOperator(v) {
		f.closed = true // Go runs a call, with its operands, before the indexing to its left.
	}
}

// isOperator reports whether v is surely written without a call.
func isOperator(v *ir.Value) bool {
	_, binary := operators[v.Op]
	return binary && !v.IsDerived() || v.Op == ir.Convert && !truncates(v) ||
		slices.Contains([]ir.Op{ir.Neg, ir.Not, ir.Load, ir.Element, ir.Field}, v.Op)
}

// isOrdered reports whether v touches memory or may panic.
func (fn *function) isOrdered(v *ir.Value) bool {
	return !fn.isFixed(v) && (v.HasEffect() || v.MayTrap())
}

// isInline reports whether v has no statement of its own.
func (fn *function) isInline(v *ir.Value) bool { return fn.folded[v.ID] || fn.isFixed(v) }

// isFixed reports whether v costs nothing to write again at each use.
func (fn *function) isFixed(v *ir.Value) bool {
	switch v.Op {
	case ir.Const, ir.Param, ir.Local, ir.Table:
		return true
	case ir.Len, ir.Cap:
		return v.Name == "" && fn.isFixed(v.Args[0])
	case ir.Field:
		base := v.Args[0]
		return fn.isFixed(base) && base.Op != ir.Const && (base.Op != ir.Param || fn.f.Params[base.Int].Private)
	}
	return false
}

package ir

import "slices"

// Clean brings f to its normal form. It folds constant branches, drops
// unreachable blocks, turns variables into SSA, applies replacements, drops
// needless Phis and dead values, merges straight runs of blocks, and orders them.
func (f *Func) Clean() {
	for again := true; again; {
		f.foldBranches()
		f.orderBlocks()
		f.promoteVars()
		f.dropTrivialPhis()
		f.sweep()
		again = slices.ContainsFunc(f.Blocks, func(b *Block) bool { return b.Exit == Branch && b.Controls[0].Op == Const })
	}
	f.mergeBlocks()
}

func (f *Func) foldBranches() {
	for _, b := range f.Blocks {
		if b.Exit != Branch {
			continue
		}
		if taken, ok := b.Controls[0].Resolve().ConstBits(); ok {
			b.Unlink(b.Succs[taken])
		}
	}
}

// promoteVars replaces each Get by the value that reaches it, adding Phis on demand.
func (f *Func) promoteVars() {
	type place struct {
		v *Var
		b *Block
	}
	atEnd, atStart := map[place]*Value{}, map[place]*Value{}
	var exposed []*Value
	for v := range f.Values {
		switch here := (place{v.Var, v.Block}); {
		case v.Var == nil:
		case v.Op == Set:
			atEnd[here] = v.Args[0]
			v.Remove()
		case v.Op == Get && atEnd[here] != nil:
			v.Replace(atEnd[here])
		case v.Op == Get:
			exposed = append(exposed, v)
		}
	}
	var entering func(v *Var, b *Block) *Value
	leaving := func(v *Var, b *Block) *Value {
		if x := atEnd[place{v, b}]; x != nil {
			return x
		}
		return entering(v, b)
	}
	entering = func(v *Var, b *Block) *Value {
		here := place{v, b}
		if x := atStart[here]; x != nil {
			return x
		}
		if len(b.Preds) == 1 {
			x := leaving(v, b.Preds[0])
			atStart[here] = x
			return x
		}
		x := b.newValue(Phi, v.Type, Aux{Name: v.Name, Go: v.Go})
		atStart[here] = x
		b.Values = slices.Insert(b.Values, 0, x)
		if len(b.Preds) == 0 {
			x.Op, x.Bits = Const, []uint64{0}
		}
		for _, pred := range b.Preds {
			x.Args = append(x.Args, leaving(v, pred))
		}
		return x
	}
	for _, get := range exposed {
		get.Replace(entering(get.Var, get.Block))
	}
}

// dropTrivialPhis replaces each Phi that has one operand other than itself.
func (f *Func) dropTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for v := range f.Values {
			if v.Op != Phi {
				continue
			}
			var only *Value
			trivial := true
			for _, arg := range v.Args {
				if arg = arg.Resolve(); arg != v && arg != only {
					trivial = trivial && only == nil
					only = arg
				}
			}
			if trivial && only != nil {
				v.Replace(only)
				changed = true
			}
		}
	}
}

// sweep applies replacements, and keeps only the values that an effect or an exit needs.
func (f *Func) sweep() {
	live := make([]bool, f.NumValues)
	var work []*Value
	need := func(values []*Value) {
		for i, v := range values {
			v = v.Resolve()
			values[i] = v
			if !live[v.ID] {
				live[v.ID] = true
				work = append(work, v)
			}
		}
	}
	for _, b := range f.Blocks {
		need(b.Controls)
		for i, v := range b.Values {
			if v.HasEffect() {
				need(b.Values[i : i+1])
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		need(v.Args)
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return !live[v.ID] })
	}
}

// mergeBlocks joins each block to the one that it jumps to, if nothing else does.
func (f *Func) mergeBlocks() {
	merged := make([]bool, f.NumBlocks)
	for _, b := range f.Blocks {
		for !merged[b.ID] && b.Exit == Jump && len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 {
			next := b.Succs[0]
			for _, v := range next.Values {
				v.Block = b
			}
			b.Values = append(b.Values, next.Values...)
			b.Unlikely = b != f.Entry() && (b.Unlikely || next.Unlikely)
			next.moveExit(b)
			merged[next.ID] = true
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool { return merged[b.ID] })
}

// orderBlocks drops unreachable blocks, and sorts the rest into reverse
// postorder with each loop contiguous.
func (f *Func) orderBlocks() {
	seen := make([]bool, f.NumBlocks)
	order := make([]*Block, 0, len(f.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
		seen[b.ID] = true
		for _, succ := range slices.Backward(b.Succs) {
			if !seen[succ.ID] {
				visit(succ)
			}
		}
		order = append(order, b)
	}
	visit(f.Entry())
	for _, b := range f.Blocks {
		for !seen[b.ID] && len(b.Succs) > 0 {
			b.Unlink(b.Succs[0])
		}
	}
	slices.Reverse(order)
	f.Blocks = order

	nest := f.Loops()
	f.Blocks = make([]*Block, 0, len(order))
	var place func(within *Loop, blocks []*Block)
	place = func(within *Loop, blocks []*Block) {
		for _, b := range blocks {
			switch l := nest.Of(b); {
			case l == within:
				f.Blocks = append(f.Blocks, b)
			case l != nil && l.Header == b && l.Parent == within:
				place(l, l.Blocks)
			}
		}
	}
	place(nil, order)
}

package ir

import "slices"

// Copy maps the blocks and values of a region to their copies.
type Copy struct {
	Blocks map[*Block]*Block
	Values map[*Value]*Value
}

// Of is the copy of v, or v itself if it lies outside the region.
func (c Copy) Of(v *Value) *Value {
	if w := c.Values[v]; w != nil {
		return w
	}
	return v
}

// CopyRegion adds copies of the blocks to f. Edges that enter the region are
// left out, with their Phi operands. Edges that leave it lead where they did,
// and the Phis there gain an operand.
func (f *Func) CopyRegion(blocks []*Block) Copy {
	c := Copy{map[*Block]*Block{}, map[*Value]*Value{}}
	for _, b := range blocks {
		twin := f.NewBlock()
		twin.Exit, twin.Pos, twin.Unlikely, twin.Brief, twin.LoadsAhead = b.Exit, b.Pos, b.Unlikely, b.Brief, b.LoadsAhead
		twin.Vectorize, twin.SumsColumn, twin.Scheduled = b.Vectorize, b.SumsColumn, b.Scheduled
		twin.Spare, twin.Packed, c.Blocks[b] = b.Spare, b.Packed, twin
		for _, v := range b.Values {
			w := twin.newValue(v.Op, v.Type, v.Aux)
			w.Pos = v.Pos
			twin.Values = append(twin.Values, w)
			c.Values[v] = w
		}
	}
	for _, b := range blocks {
		c.connect(b)
	}
	return c
}

func (c Copy) connect(b *Block) {
	twin := c.Blocks[b]
	for _, pred := range b.Preds {
		if from := c.Blocks[pred]; from != nil {
			twin.Preds = append(twin.Preds, from)
		}
	}
	for _, v := range b.Values {
		w := c.Values[v]
		for i, arg := range v.Args {
			if v.Op != Phi || c.Blocks[b.Preds[i]] != nil {
				w.Args = append(w.Args, c.Of(arg))
			}
		}
	}
	for _, control := range b.Controls {
		twin.Controls = append(twin.Controls, c.Of(control))
	}
	for _, succ := range b.Succs {
		if to := c.Blocks[succ]; to != nil {
			twin.Succs = append(twin.Succs, to)
			continue
		}
		for _, phi := range succ.Phis() {
			phi.Args = append(phi.Args, c.Of(phi.Incoming(b)))
		}
		twin.Link(succ)
	}
}

// Clone is a copy of a clean function.
func (f *Func) Clone() *Func {
	g := *f
	g.Blocks, g.NumValues, g.NumBlocks = nil, 0, 0
	g.Params, g.Results = slices.Clone(f.Params), slices.Clone(f.Results)
	g.CopyRegion(f.Blocks)
	return &g
}

// Inline appends the body of a clean function, and returns its one result.
func (b *Builder) Inline(callee *Func, args ...*Value) *Value {
	after, result := b.NewBlock(), &Var{Type: callee.Results[0]}
	c := b.Block.Func.CopyRegion(callee.Blocks)
	b.Jump(c.Blocks[callee.Entry()])
	for _, original := range callee.Blocks {
		block := c.Blocks[original]
		block.Unlikely = block.Unlikely || after.Unlikely
		for _, v := range block.Values {
			if v.Pos = b.Pos; v.Op == Param {
				v.Replace(args[v.Int])
			}
		}
		if block.Exit == Return {
			At(block).Set(result, block.Controls[0])
			block.Exit, block.Controls = Jump, nil
			block.Link(after)
		}
	}
	b.Block = after
	return b.Get(result)
}

// Seal routes each use of the values of a region from outside it through a
// variable, so that a copy of the region can take its place. It returns those
// variables. No loop may lie between the region and a use of one of its Anchors.
func (f *Func) Seal(region []*Block) map[*Value]*Var {
	inside := make([]bool, f.NumBlocks)
	for _, b := range region {
		inside[b.ID] = true
	}
	vars := map[*Value]*Var{}
	var outside func(b *Block, v *Value) *Value
	outside = func(b *Block, v *Value) *Value {
		switch {
		case !inside[v.Block.ID]:
			return v
		case v.Op == AddPtr:
			// A pointer is rebuilt from its root, so that no Phi hides it.
			return At(b).Op(AddPtr, outside(b, v.Args[0]), outside(b, v.Args[1]))
		case len(v.Args) == 0 && v.Op != Get:
			return At(b).Emit(v.Op, v.Type, v.Aux)
		case vars[v] == nil:
			vars[v] = At(v.Block).NewVar(v)
		}
		if v.Op == Anchor {
			// The copies of the pointer will meet in a Phi, which needs an Anchor of its own.
			return At(b).Emit(Anchor, v.Type, v.Aux, At(b).Get(vars[v]))
		}
		return At(b).Get(vars[v])
	}
	readsInside := func(v *Value) bool {
		return slices.ContainsFunc(v.Args, func(arg *Value) bool { return inside[arg.Block.ID] })
	}
	route := func(b *Block, operands []*Value, i int) { operands[i] = outside(b, operands[i]) }
	for _, b := range f.Blocks {
		if inside[b.ID] {
			continue
		}
		if slices.ContainsFunc(b.Values, readsInside) {
			body := b.Body()
			b.Values = b.Phis()
			for _, v := range body {
				for i := range v.Args {
					route(b, v.Args, i)
				}
				b.Values = append(b.Values, v)
			}
		}
		for i := range b.Controls {
			route(b, b.Controls, i)
		}
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis() {
				route(b, phi.Args, slices.Index(succ.Preds, b))
			}
		}
	}
	return vars
}

// Escaping is the values of a region that are used outside it, or that a pointer used there is built from.
func (f *Func) Escaping(region []*Block) (values []*Value) {
	inside, seen := make([]bool, f.NumBlocks), make([]bool, f.NumValues)
	for _, b := range region {
		inside[b.ID] = true
	}
	var use func(operands []*Value)
	use = func(operands []*Value) {
		for _, v := range operands {
			switch {
			case !inside[v.Block.ID] || seen[v.ID]:
			case v.Op == AddPtr:
				use(v.Args)
			case len(v.Args) > 0:
				values, seen[v.ID] = append(values, v), true
			}
		}
	}
	for _, b := range f.Blocks {
		if !inside[b.ID] {
			use(b.Controls)
			for _, v := range b.Values {
				use(v.Args)
			}
		}
	}
	return values
}

// Sealable reports whether [Func.Seal] can take the loop. A pointer that leaves it
// goes without an Anchor until its use, so it must not meet another loop's Poll on the way.
func (l *Loop) Sealable() bool {
	anchored := func(v *Value) bool { root := v.Root(); return root.Op == Anchor && l.Contains(root.Block) }
	if !slices.ContainsFunc(slices.Collect(l.Values), anchored) {
		return true
	}
	direct := map[*Block]bool{} // false while the search is within a block's Preds, which finds cycles
	var isDirect func(b *Block) bool
	isDirect = func(b *Block) bool {
		if _, seen := direct[b]; !seen {
			direct[b] = false
			direct[b] = l.Contains(b) || !slices.ContainsFunc(b.Preds, func(pred *Block) bool { return !isDirect(pred) })
		}
		return direct[b]
	}
	for v := range l.Header.Func.Values {
		for i, arg := range v.Args {
			user := v.Block
			if v.Op == Phi {
				user = user.Preds[i]
			}
			if arg.Kind() == Ptr && anchored(arg) && !isDirect(user) {
				return false
			}
		}
	}
	return true
}

package ir

import (
	"go/token"
	"slices"
)

// Builder appends values to a block, and folds those whose operands are constant.
type Builder struct {
	Block *Block
	Pos   token.Pos // given to each new value
}

// At is a builder that appends to b.
func At(b *Block) *Builder { return &Builder{Block: b} }

// Emit appends any operation, or returns what it folds to.
func (b *Builder) Emit(op Op, t Type, aux Aux, args ...*Value) *Value {
	args = slices.Clone(args)
	for i, arg := range args {
		args[i] = arg.Resolve()
	}
	if v := b.Fold(op, t, aux, args); v != nil {
		return v
	}
	return b.Unfolded(op, t, aux, args...)
}

// Unfolded appends an operation just as it is given.
func (b *Builder) Unfolded(op Op, t Type, aux Aux, args ...*Value) *Value {
	v := b.Block.newValue(op, t, aux, args...)
	v.Pos = b.Pos
	b.Block.Values = append(b.Block.Values, v)
	return v
}

// Typed appends an operation that has no Aux.
func (b *Builder) Typed(op Op, t Type, args ...*Value) *Value { return b.Emit(op, t, Aux{}, args...) }

// Op appends an operation whose type follows from its operands.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	var t Type
	switch {
	case op.Is(Writes) || op == Poll || op == Fence:
	case op.Is(Compares):
		t = args[0].Type.With(Bool)
	case op == Select:
		t = args[1].Type
	case op == Any || op == All:
		t.Kind = Bool
	case op == Count || op == First || op == Address:
		t.Kind = Int64
	case op == MaskBits:
		t.Kind = Uint64
	case op == Permute || op == Lookup:
		t = args[1].Type.With(args[0].Kind())
	default:
		t = args[0].Type
	}
	return b.Typed(op, t, args...)
}

// OpInt appends op on a and the constant n in every lane.
func (b *Builder) OpInt(op Op, a *Value, n int64) *Value {
	if op == AddPtr {
		return b.Op(op, a, b.Int64(n))
	}
	return b.Op(op, a, b.Int(a.Type, n))
}

// Const is a constant with the given bits in every lane, or in each.
func (b *Builder) Const(t Type, bits ...uint64) *Value {
	lanes := make([]uint64, len(bits))
	for i := range bits {
		lanes[i] = t.Kind.Wrap(bits[i])
	}
	if !slices.ContainsFunc(lanes, func(x uint64) bool { return x != lanes[0] }) {
		lanes = lanes[:1]
	}
	return b.Emit(Const, t, Aux{Bits: lanes})
}

// ConstOf is the constant with the bits lane(i) in lane i.
func (b *Builder) ConstOf(t Type, lane func(i int) uint64) *Value {
	bits := make([]uint64, t.Len())
	for i := range bits {
		bits[i] = lane(i)
	}
	return b.Const(t, bits...)
}

// Int is the number n in every lane of t, which may hold floats or Bools too.
func (b *Builder) Int(t Type, n int64) *Value {
	if t.Kind.IsFloat() {
		return b.Float(t, float64(n))
	}
	return b.Const(t, uint64(n))
}

// Int64 is the scalar n.
func (b *Builder) Int64(n int64) *Value { return b.Int(Int64.Scalar(), n) }

// Float is x in every lane of the float type t.
func (b *Builder) Float(t Type, x float64) *Value { return b.Const(t, t.Kind.FloatBits(x)) }

// Bool is a scalar truth value.
func (b *Builder) Bool(x bool) *Value { return b.Const(Bool.Scalar(), truth(x)) }

// Iota is the integers 0, 1, 2 and so on.
func (b *Builder) Iota(t Type) *Value { return b.ConstOf(t, func(i int) uint64 { return uint64(i) }) }

// Convert changes the kind of a's lanes. An integer that keeps its size is a Bitcast.
func (b *Builder) Convert(k Kind, a *Value) *Value { return b.Typed(Convert, a.Type.With(k), a) }

// Bitcast reads the bytes of a as lanes of kind k.
func (b *Builder) Bitcast(k Kind, a *Value) *Value {
	return b.Typed(Bitcast, k.Vector(a.Type.Lanes*a.Kind().Size()/k.Size()), a)
}

// Splat is the scalar a in each of the lanes. With 0 lanes it is a.
func (b *Builder) Splat(a *Value, lanes int) *Value {
	if lanes == 0 {
		return a
	}
	return b.Typed(Splat, a.Kind().Vector(lanes), a)
}

// Extract is one lane of a.
func (b *Builder) Extract(a *Value, lane int) *Value {
	return b.Emit(Extract, a.Kind().Scalar(), Aux{Int: lane}, a)
}

// Insert is a with x in one lane.
func (b *Builder) Insert(a *Value, lane int, x *Value) *Value {
	return b.Emit(Insert, a.Type, Aux{Int: lane}, a, x)
}

// Shuffle is the vector whose lane i is lane from(i) of the concatenated sources.
func (b *Builder) Shuffle(lanes int, from func(i int) int, sources ...*Value) *Value {
	index := make([]int, lanes)
	for i := range index {
		index[i] = from(i)
	}
	return b.Emit(Shuffle, sources[0].Kind().Vector(lanes), Aux{Index: index}, sources...)
}

// Slice is lanes lo to hi-1 of a.
func (b *Builder) Slice(a *Value, lo, hi int) *Value {
	return b.Shuffle(hi-lo, func(i int) int { return lo + i }, a)
}

// Concat is the lanes of all the parts.
func (b *Builder) Concat(parts ...*Value) *Value {
	lanes := 0
	for _, part := range parts {
		lanes += part.Type.Lanes
	}
	return b.Shuffle(lanes, func(i int) int { return i }, parts...)
}

// Check ends the kernel with the fault, which reports the numbers, unless ok holds.
func (b *Builder) Check(fault *Fault, ok *Value, numbers ...*Value) {
	if !ok.IsInt(1) {
		b.Emit(Check, Type{}, Aux{Fault: fault}, append([]*Value{ok}, numbers...)...)
	}
}

// Local is the flat address of a new array in the frame.
func (b *Builder) Local(name string, size int) *Value {
	return b.Emit(Local, Ptr.Scalar(), Aux{Symbol: &Symbol{Name: name, Size: size}})
}

// Table is the flat address of read-only data.
func (b *Builder) Table(name string, data []byte) *Value {
	return b.Emit(Table, Ptr.Scalar(), Aux{Symbol: &Symbol{Name: name, Size: len(data), Data: data}})
}

// NewVar is a variable that holds x.
func (b *Builder) NewVar(x *Value) *Var {
	v := &Var{Type: x.Type, Name: x.Name, Go: x.Go}
	b.Set(v, x)
	return v
}

// Get reads a variable.
func (b *Builder) Get(v *Var) *Value { return b.Emit(Get, v.Type, Aux{Var: v, Go: v.Go}) }

// Set writes a variable.
func (b *Builder) Set(v *Var, x *Value) { b.Emit(Set, Type{}, Aux{Var: v}, x) }

// NewBlock adds a block that is as unlikely as the current one.
func (b *Builder) NewBlock() *Block {
	block := b.Block.Func.NewBlock()
	block.Unlikely = b.Block.Unlikely
	return block
}

// Jump ends the block.
func (b *Builder) Jump(to *Block) { b.Block.Link(to) }

// Branch ends the block.
func (b *Builder) Branch(cond *Value, yes, no *Block) {
	b.Block.Exit, b.Block.Controls = Branch, []*Value{cond}
	b.Block.Link(yes)
	b.Block.Link(no)
}

// Return ends the block.
func (b *Builder) Return(results ...*Value) { b.Block.Exit, b.Block.Controls = Return, results }

// Enter jumps to a block, and goes on there.
func (b *Builder) Enter(block *Block) {
	b.Jump(block)
	b.Block = block
}

// LeaveIf branches away when cond holds, and goes on in a new block.
func (b *Builder) LeaveIf(cond *Value, to *Block) {
	if !cond.IsInt(0) {
		next := b.NewBlock()
		b.Branch(cond, to, next)
		b.Block = next
	}
}

// If runs what body builds when cond holds. Values leave it through variables.
func (b *Builder) If(cond *Value, body func()) { b.IfElse(cond, body, func() {}) }

// IfElse runs what yes or no builds. Values leave them through variables.
func (b *Builder) IfElse(cond *Value, yes, no func()) {
	first, second, join := b.NewBlock(), b.NewBlock(), b.NewBlock()
	b.Branch(cond, first, second)
	b.Block = first
	yes()
	b.Jump(join)
	b.Block = second
	no()
	b.Enter(join)
}

// Repeat runs what body builds, and again while its result holds. It returns the loop's header.
func (b *Builder) Repeat(body func() (again *Value)) *Block {
	header, after := b.NewBlock(), b.NewBlock()
	header.Pos = b.Pos
	b.Enter(header)
	b.Branch(body(), header, after)
	b.Block = after
	return header
}

// Times runs what body builds for each Int from 0 to n-1, in a variable of the given name. n is positive.
func (b *Builder) Times(n int, name string, body func(i *Value)) {
	i := b.NewVar(b.Int(Int.Scalar(), 0))
	i.Name = name
	b.Repeat(func() *Value {
		body(b.Get(i))
		b.Set(i, b.OpInt(Add, b.Get(i), 1))
		return b.OpInt(Less, b.Get(i), int64(n))
	})
}

// Rewrite offers each value but the Phis to change, in the order of the blocks.
// That returns nil to keep the value, or else builds a replacement, with
// control flow if it needs any; for an operation without a result, it calls
// [Value.Remove]. What it builds is not offered again. Rewrite ends with [Func.Clean],
// and reports whether anything changed.
func (f *Func) Rewrite(change func(b *Builder, v *Value) *Value) (changed bool) {
	var parked Block
	for _, block := range slices.Clone(f.Blocks) {
		block.moveExit(&parked)
		values := block.Values
		block.Values = make([]*Value, 0, len(values))
		b := At(block)
		for _, v := range values {
			for i, arg := range v.Args {
				v.Args[i] = arg.Resolve()
			}
			if v.Op != Phi && v.Op != alias {
				b.Pos = v.Pos
				if w := change(b, v); w != nil {
					v.Replace(w)
				}
				if v.Op == alias {
					changed = true
					continue
				}
			}
			v.Block = b.Block
			b.Block.Values = append(b.Block.Values, v)
		}
		parked.moveExit(b.Block)
	}
	f.Clean()
	return changed
}

package ir

import (
	"go/token"
	"go/types"
	"slices"
)

// Value is one operation and its result. [Op] says which fields each uses.
type Value struct {
	ID    int // dense within the function, below [Func.NumValues]
	Op    Op
	Type  Type
	Args  []*Value
	Block *Block
	Pos   token.Pos
	Aux
}

// Aux holds the operands of a value that are known at compile time.
type Aux struct {
	Int    int
	Bits   []uint64
	Index  []int
	Symbol *Symbol
	Fault  *Fault
	Var    *Var
	Go     types.Type // of a Ref
	Name   string     // of the source variable, if any; only a hint
	// InRange promises that a shift count is below the lane's width, that the
	// operands of a Convert or Pack fit in the result, that those of a Mul fit in half
	// a lane, that the operand of LeadingZeros is from 1 to 2^24-1, or that a Lookup's indices are below 16.
	InRange bool
	// ReadOnly promises that the kernel never writes what a Load reads, or that a test before its nest has shown that the nest does not.
	ReadOnly bool
	// Checked promises that a Load is safe once the Checks before it have passed, whatever the branches say.
	Checked bool
	// Unbounded says that a Load or Store goes through an unsafe pointer. No length tells how far its
	// memory extends, so code may touch only those pages of it that the source would. In portable code it
	// marks the Recast or Element that stands for a conversion or a function of package unsafe.
	// Such a Recast may have a length as a second operand.
	Unbounded bool
	// ElemSize, if not 0, says that a Load is of the pointer of a slice, whose elements have so many bytes.
	ElemSize int64
	// Sync says of a Store that it only keeps memory up with a variable of a loop.
	Sync Sync
}

// Sync says when a Store must be made. One that is not always made may also be left out if memory holds its value.
type Sync uint8

// The occasions.
const (
	Always Sync = iota
	// InScalarCode is for a Store in the loop. Vector code may leave it out, as scalar code takes over before anything can tell.
	InScalarCode
	AfterLoop
)

// Symbol is memory that the kernel owns: an array in its frame, or a table.
type Symbol struct {
	Name string // a hint; need not be unique
	Size int
	Data []byte     // of a table, little-endian
	Go   types.Type // of the array or string, for portable code
}

// Var is a variable that is not yet in SSA form. It starts as zero.
type Var struct {
	Type Type
	Name string
	Go   types.Type // of a Ref
}

// Fault is a panic that a kernel can end in.
type Fault struct {
	Kind FaultKind
	// Message is the argument of a call of panic, or for BadArgument a format
	// with up to two %d for x and y.
	Message  string
	Unsigned bool      // x has an unsigned type
	Pos      token.Pos // of the start of the line that panics, in flat code
}

// FaultKind says which panic a failed [Check] stands for.
type FaultKind uint8

// The kinds of fault, with what x and y are.
const (
	BadIndex      FaultKind = iota + 1 // s[x] with length y; the Check's condition is Less on both as Uint64
	BadHighLen                         // s[:x] with length y
	BadHighCap                         // s[:x] with capacity y
	BadLow                             // s[x:y]
	BadMaxLen                          // s[::x] with length y
	BadMaxCap                          // s[::x] with capacity y
	BadHighOfMax                       // s[:x:y]
	BadLowOfMax                        // s[x:y:]
	ShortSlice                         // a slice of length y converted to an array of length x
	BadSliceView                       // unsafe.Slice with the length x, of a nil pointer if y is 0
	BadStringView                      // unsafe.String likewise
	ZeroDivisor                        // an integer division by zero
	NegativeShift                      // a negative shift count
	NilPointer                         // a nil dereference
	BadArgument                        // an error that a method of a vector type raises
	Explicit                           // panic with a constant string
)

// Replace makes w take the place of v, at the next [Func.Clean].
func (v *Value) Replace(w *Value) {
	if w = w.Resolve(); w != v {
		v.Op, v.Args, v.Aux = alias, []*Value{w}, Aux{}
	}
}

// Remove drops an operation that has no result, at the next [Func.Clean].
func (v *Value) Remove() { v.Op, v.Args, v.Aux = alias, nil, Aux{} }

// Resolve is the value that has taken the place of v, or else v.
func (v *Value) Resolve() *Value {
	for v.Op == alias && len(v.Args) > 0 {
		v = v.Args[0]
	}
	return v
}

// Kind is the kind of v's lanes.
func (v *Value) Kind() Kind { return v.Type.Kind }

// Lane is the bits of lane i of a Const.
func (v *Value) Lane(i int) uint64 { return v.Bits[i%len(v.Bits)] }

// ConstBits is the bits of a Const whose lanes are all equal.
func (v *Value) ConstBits() (uint64, bool) {
	if v.Op != Const || len(v.Bits) != 1 {
		return 0, false
	}
	return v.Bits[0], true
}

// ConstInt is the value of an integer or Bool Const whose lanes are all equal.
func (v *Value) ConstInt() (int64, bool) {
	bits, ok := v.ConstBits()
	return v.Kind().Extend(bits), ok && !v.Kind().IsFloat()
}

// IsInt reports whether every lane of v is the integer n, wrapped to its kind.
// For a Bool, -1 and 1 are both true.
func (v *Value) IsInt(n int64) bool {
	bits, ok := v.ConstBits()
	return ok && !v.Kind().IsFloat() && bits == v.Kind().Wrap(uint64(n))
}

// IsZero reports whether v is a Const with no bit set.
func (v *Value) IsZero() bool {
	bits, ok := v.ConstBits()
	return ok && bits == 0
}

// Same reports whether v and w are one value, or equal Consts.
func (v *Value) Same(w *Value) bool {
	return v == w || v.Op == Const && w.Op == Const && v.Type == w.Type && slices.Equal(v.Bits, w.Bits)
}

// IsDerived reports whether v is defined by a function of package scalar.
func (v *Value) IsDerived() bool { return v.Op.Is(derived) || v.Op == Rem && v.Kind().IsFloat() }

// MayTrap reports whether v computes a value, yet is unsafe to run where the
// source would not have.
func (v *Value) MayTrap() bool {
	switch v.Op {
	case Div, Rem:
		n, isConst := v.Args[1].ConstInt()
		traps := !v.Type.IsVector() || v.Block.Func.Portable
		return v.Kind().IsInteger() && traps && (!isConst || n == 0)
	case Reslice, Element, Field, Recast:
		return true
	}
	return v.Op.Is(Reads)
}

// HasEffect reports whether v must run even if nothing uses its result.
func (v *Value) HasEffect() bool {
	if v.Op.Is(Writes | Pinned) {
		return true
	}
	return v.Block.Func.Portable && v.Op != Load && v.Op != LoadPart && v.MayTrap()
}

// Root is the Param, Local, Table or Anchor that a Ptr is an offset from, or the Ref that another derives from.
func (v *Value) Root() *Value {
	for v = v.Resolve(); v.Op == AddPtr || v.IsDerivedRef(); {
		v = v.Args[0].Resolve()
	}
	return v
}

// IsDerivedRef reports whether v is a Ref to a part of what its first operand refers to.
func (v *Value) IsDerivedRef() bool {
	return v.Op == Element || v.Op == Field || v.Op == Reslice || v.Op == Recast
}

// Incoming is the operand of a Phi for the edge from pred.
func (v *Value) Incoming(pred *Block) *Value { return v.Args[slices.Index(v.Block.Preds, pred)] }

// GoesStale reports whether v is an Address that a Poll may outdate, and so must stay where it is.
func (v *Value) GoesStale() bool { return v.Op == Address && v.Int == 0 }

// HasVectors reports whether v makes or takes a vector.
func (v *Value) HasVectors() bool {
	return v.Type.IsVector() || slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Type.IsVector() })
}

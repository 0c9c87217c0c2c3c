// Package target says what the compiler asks of an instruction set, and what
// code it hands over in return.
//
// # Legal code
//
// Code is legal for a target when these rules hold.
//
// Every vector has a power-of-two number of lanes, and fits in one register. A
// narrower one lies in the low bytes, and the other bytes hold anything.
//
// Where the target has mask registers, a mask is a Bool vector of up to 64
// lanes, whose bits above the last lane hold anything. Besides its consumers
// (Select, StoreMasked and so on) it meets only the bit operations, Const,
// Splat, Phi, FromBits, and a Shuffle that either joins two masks of one type
// or takes an aligned run of lanes from one.
//
// On other targets there are no Bool vectors. A mask is a vector of signed
// integers, each 0 or -1, of the lane size of the vectors that made it or that
// it acts on.
//
// A Shuffle of numbers has one operand, or two of one type. Its result may have
// another lane count. The table of a Permute is one vector.
//
// A vector Convert or Saturate has an operand and a result of the same lane count.
//
// There is no Check or Zero, and a function's faults are among its results.
//
// Every operation is in the core, or else [Target.Has] it. The core is:
//
//   - Const, Param, Phi, Local, Table, AddPtr, Address, Anchor, Poll, Load, Store and Bitcast;
//   - Splat, Extract, Insert, Shuffle, Lookup, Select, MaskBits, Any and All;
//   - And, Or, Xor and AndNot, and Not on Bools;
//   - on scalar integers of every size: Add, Sub, Mul, Div, Rem, Neg, Not, the shifts,
//     the comparisons and Convert between integers; on 64-bit ones also MulHigh,
//     LeadingZeros, TrailingZeros and OnesCount;
//   - on floats, scalar or vector: Add, Sub, Mul, Div, Neg, Abs, Sqrt, MulAdd, the four
//     roundings, the comparisons, and Convert between floats;
//   - on scalars: Convert from Int64 to floats, and back when InRange;
//   - on integer vectors: Add, Sub, Equal, and signed Less; Mul of 16- and 32-bit lanes;
//     ShiftLeft and unsigned ShiftRight of lanes of 16 bits and more by a uniform
//     constant, and of 32 bits and more by anything; Convert to twice the size; Pack;
//     and Convert from Int32 to floats, and back when InRange.
package target

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Traits holds the facts about a target that shape the code before it is legal.
type Traits struct {
	Name string // as package backend spells it
	Arch string // GOARCH
	// Needs names a function of package backend, such as "HasDotProduct", that
	// must hold too. Such a variant is used only where its code differs. It
	// shares its legal code with its base, so Assemble must leave that as it is.
	Needs string
	// Adds lists the operations that a variant has instructions for, if it is for their
	// sake alone. It then has legal code of its own, and only kernels that use one have it.
	Adds            []ir.Op
	VectorBytes     int
	VectorRegisters int
	// MaskRegisters says that masks have registers of their own, and that
	// LoadPart, StorePart and StoreMasked are cheap at every lane size.
	MaskRegisters bool
	// MaskedStoreLane, if not 0, is the least size of lane that one instruction stores
	// under a mask. That is slow on a page that has never been written, even with no lane set.
	MaskedStoreLane int
	// MaskBits says that MaskBits is one instruction, and so Count is cheap.
	MaskBits bool
	// Streams says that StoreStream passes the caches by.
	Streams bool
	// SlowDivider says that a division of vectors takes longer than ten simple instructions and a branch.
	SlowDivider bool
	// ShortProducts says that MulAddGroups of Int16 lanes is one instruction, which on many makes is twice as fast as a Mul of Int32 lanes.
	ShortProducts bool
	// SlowGather says that some makes take far longer for a Gather than for a load of each lane,
	// as Intel's do from Skylake to Tiger Lake with the microcode against Gather Data Sampling.
	SlowGather bool
	// OverflowsDown says that an InRange Convert of floats to Int32 lanes, or to an Int64, gives
	// the least integer for a NaN or a number that is out of range after all.
	OverflowsDown bool
	// BlockBytes, if not 0, is the size of the blocks of a register between which
	// lanes are slow to move. Only then does a Pack work within blocks.
	BlockBytes int
}

// Target is an instruction set.
type Target interface {
	Traits() Traits
	// Has reports whether the target has its own way to compute v, which may be
	// derived. It is asked before vectors are split too, so the answer depends on
	// the kinds, the Aux, whether v is a vector, and whether operands are a Const
	// or a Splat, but not on the lane count or on how masks are held.
	Has(v *ir.Value) bool
	// Assemble turns legal code into one TEXT block.
	Assemble(f *ir.Func, file File) (string, error)
}

// For returns the targets without the variants that add nothing that f uses.
func For(f *ir.Func, targets []Target) []Target {
	return slices.DeleteFunc(slices.Clone(targets), func(t Target) bool {
		adds := t.Traits().Adds
		for v := range f.Values {
			if slices.Contains(adds, v.Op) {
				return false
			}
		}
		return adds != nil
	})
}

// HasUniformMatrix reports whether the legaliser can build a GaloisAffine, so that a target should claim it.
func HasUniformMatrix(affine *ir.Value) bool {
	_, constant := affine.Args[1].ConstBits()
	return affine.Type.IsVector() && (constant || affine.Args[1].Op == ir.Splat)
}

// File is the assembly file that a function goes into.
type File interface {
	// Symbol is the name of the function, without the leading dot. Its Go
	// declaration has f.Params by their names, and the results r0, r1 and so on.
	Symbol(f *ir.Func) string
	// Data is the name, such as "data3<>", of read-only bytes in the file. They
	// are aligned to their size, or to 32 bytes if that is less.
	Data(data []byte) string
	// Yield is the name of a function in the file that does nothing but check the
	// stack guard, which is how a goroutine gives way.
	Yield() string
	// Comment is the source line that v came from, or "".
	Comment(v *ir.Value) string
}

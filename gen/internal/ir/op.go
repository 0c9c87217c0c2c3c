package ir

// Op names an operation. Besides the primitives below, the name of any derived
// lane-wise row of the intrinsic table is an Op, which means scalar.Name on
// each lane.
type Op string

// Lane-wise primitives, on scalars and vectors, with the meaning that the
// intrinsic table gives. All operands have one type, which is also the
// result's unless the comment says otherwise.
const (
	Add Op = "Add"
	Sub Op = "Sub"
	Mul Op = "Mul"
	// An integer Div or Rem by zero panics in portable code. In flat code a
	// scalar one must not happen, and a vector one gives any value. Rem on
	// floats is derived.
	Div Op = "Div"
	Rem Op = "Rem"
	Neg Op = "Neg"
	Abs Op = "Abs"
	Min Op = "Min"
	Max Op = "Max"

	// The bit operations also take Bools.
	And    Op = "And"
	Or     Op = "Or"
	Xor    Op = "Xor"
	AndNot Op = "AndNot"
	Not    Op = "Not"

	ShiftLeft     Op = "ShiftLeft"
	ShiftRight    Op = "ShiftRight"
	RotateLeft    Op = "RotateLeft"
	MulHigh       Op = "MulHigh"
	LeadingZeros  Op = "LeadingZeros"
	TrailingZeros Op = "TrailingZeros"
	OnesCount     Op = "OnesCount"
	ReverseBytes  Op = "ReverseBytes"

	// The halves of the product of Uint64 lanes over GF(2).
	CarrylessLow  Op = "CarrylessLow"
	CarrylessHigh Op = "CarrylessHigh"

	Sqrt        Op = "Sqrt"
	MulAdd      Op = "MulAdd"
	Floor       Op = "Floor"
	Ceil        Op = "Ceil"
	Trunc       Op = "Trunc"
	RoundToEven Op = "RoundToEven"

	// Comparisons take numbers and give Bools. a > b is Less(b, a).
	Equal     Op = "Equal"
	NotEqual  Op = "NotEqual"
	Less      Op = "Less"
	LessEqual Op = "LessEqual"

	Select   Op = "Select"   // (cond, a, b): a where cond is set; cond has the lane count of a and b
	Convert  Op = "Convert"  // (a) to the result's kind; numbers only
	Saturate Op = "Saturate" // (a) to the result's kind; integers only
	// Assume(a) is the integer a, with the promise that it lies between the two int64s in Bits wherever
	// the result matters. It hands the outcome of a test at run time to the range analysis. No target sees it.
	Assume Op = "Assume"
)

// GaloisAffine is the one derived operation whose operands, (x, matrix, b), differ in
// kind. A target may claim it for a vector whose matrix is a Splat or a uniform Const.
const GaloisAffine Op = "GaloisFieldAffineTransform"

// Operations that make values or move lanes.
const (
	Const   Op = "Const"   // Bits: one entry for all lanes, or one for each
	Bitcast Op = "Bitcast" // (a) as numbers of the same total size, little-endian; both scalars or both vectors
	Splat   Op = "Splat"   // (scalar) in every lane
	Extract Op = "Extract" // (vector): lane Int
	Insert  Op = "Insert"  // (vector, scalar): the vector with lane Int replaced
	// Shuffle(vectors...) has lane Index[i] of its concatenated operands in
	// lane i, or any value if that is -1. Their lane counts may differ.
	Shuffle Op = "Shuffle"
	// Permute(table, indices) has table[indices[i]] in lane i. The indices are
	// unsigned, of the table's lane size. One out of range gives any value.
	Permute Op = "Permute"
	// Lookup(table uint8x16, indices uint8) is as Permute, but gives 0 for an index of 16 or more. If Int
	// is 1, which only legal code has, that goes for 128 or more, and the others count modulo 16.
	Lookup   Op = "Lookup"
	Compress Op = "Compress" // (vector, mask): the lanes where mask is set, then zeros
	Expand   Op = "Expand"   // (vector, mask): the first lanes, in turn, where mask is set, and zeros elsewhere
	// CarrylessPairs(a, b) has in each pair of Uint64 lanes the low and the high half of
	// the product over GF(2) of their even lanes or, if Int is 1, of their odd ones.
	CarrylessPairs Op = "CarrylessPairs"
	// MatrixBytes(x, matrices) multiplies each Uint8 lane by the matrix in the eight
	// bytes around that lane of matrices, as GaloisAffine does. Legal code only.
	MatrixBytes Op = "MatrixBytes"
	// AddGroups(a) sums each group of adjacent integer lanes that lies within a
	// lane of the result, which has the same total size. Lanes are extended as
	// their own kind says, and the sum wraps.
	AddGroups Op = "AddGroups"
	// MulAddGroups(a, b) does the same with the full products a*b. Both have one type.
	// If Int is 1, only the sum of all the result's lanes matters, so a target may group them otherwise.
	MulAddGroups Op = "MulAddGroups"
	// Pack(a, b) holds the integer lanes of a, then b, converted to lanes of half
	// the size. PackSaturated saturates them instead. If Int is not 0, they work
	// within each block of that many bytes. Legal code only.
	Pack          Op = "Pack"
	PackSaturated Op = "PackSaturated"
	// MulHalves(a, b) is the full product of the low halves of 64-bit lanes, which
	// are extended as their kind says. Legal code only.
	MulHalves Op = "MulHalves"
)

// Operations on masks, of any lane count unless the comment says otherwise.
const (
	Any      Op = "Any"      // (mask) Bool
	All      Op = "All"      // (mask) Bool
	Count    Op = "Count"    // (mask) Int64: the number of lanes set
	First    Op = "First"    // (mask) Int64: the lowest lane set, or the lane count if none is
	MaskBits Op = "MaskBits" // (mask of up to 64 lanes) Uint64, with lane 0 in bit 0 and zeros above the last
	FromBits Op = "FromBits" // (Uint64): the mask of up to 64 lanes; higher bits are ignored
)

// Memory. An address is a pointer [Ref] in portable code, and a [Ptr] in flat code.
const (
	Param Op = "Param" // [Func.Params][Int]
	Local Op = "Local" // the address of Symbol, which starts with any contents
	Table Op = "Table" // the address of Symbol's read-only data; in portable code, a constant string is itself a Table

	// Load(address) and Store(address, value) move exactly the bytes of the type,
	// at any alignment. In portable code the address points to a Go value of that
	// type: a number, bool, vector, mask or, for Load only, a slice or pointer. A
	// vector may also move through a pointer to an array of its lanes.
	Load  Op = "Load"
	Store Op = "Store"
	Zero  Op = "Zero" // (address of a Local): clears all of it

	// The operations below take a slice in portable code. There the count of a
	// part is within its length, as are the lanes that a mask stores, and Gather
	// and Scatter panic on an index out of range.

	// In legal code, a part whose Int is not 0 is the lanes just below lane Int of a
	// longer vector, of up to 64 lanes, and n counts the lanes of that.

	LoadPart  Op = "LoadPart"  // (address, n): the first n lanes, then zeros; the Int or Int64 n is from 0 to the lane count
	StorePart Op = "StorePart" // (address, vector, n): stores the first n lanes
	Gather    Op = "Gather"    // (address, indices): lane i from address + Int*indices[i]; in flat code the indices are Int32 or Int64
	Scatter   Op = "Scatter"   // (address, vector, indices): stores each lane, in order, where Gather would find it

	StoreMasked Op = "StoreMasked" // (address, vector, mask): stores the lanes where mask is set

	// Flat code only.

	AddPtr        Op = "AddPtr"        // (Ptr, Int64 bytes)
	Address       Op = "Address"       // (Ptr) as an Int64; stale after a Poll, but distances within one object stay right; if Int is 1, it is only compared with 0
	LoadMasked    Op = "LoadMasked"    // (address, mask): the lanes where mask is set, and zeros; only for targets with mask registers
	StoreCompress Op = "StoreCompress" // (address, vector, mask): stores those lanes side by side, and no more
	StoreStream   Op = "StoreStream"   // as Store, past the caches; the address is aligned to a register
	Fence         Op = "Fence"         // orders earlier StoreStreams before later stores
	// Anchor(Ptr) is its operand, which points into a Go object and is no Param,
	// Local or Table: it was loaded, or is a Phi. It also saves it in the pointer
	// parameter numbered Int, where the runtime adjusts it if the stack moves.
	Anchor Op = "Anchor"
	// Poll yields to the runtime if that has asked. The stack may move, so each
	// live Ptr is rebuilt from its [Value.Root].
	Poll Op = "Poll"
)

// Go's own ways to reach memory, in portable code only. Each panics as Go does.
const (
	Len     Op = "Len"     // (slice or string) Int
	Cap     Op = "Cap"     // (slice) Int
	Reslice Op = "Reslice" // (slice, string or array pointer, low, high[, max])
	Element Op = "Element" // (slice, string or array pointer, integer): the address of the element
	Field   Op = "Field"   // (struct pointer): the address of field number Int
	Recast  Op = "Recast"  // (Ref) as type Go, on the same memory: a view, or a slice as an array pointer
)

// Control.
const (
	Phi Op = "Phi" // one operand for each of the block's Preds
	// Check(ok[, x[, y]]) ends the kernel with Fault unless the scalar ok holds.
	// x and y are the integers that the panic reports.
	Check Op = "Check"

	// Reorder(start, n) is start. As the first operand of a loop's Phi, it says
	// that this is a float sum or product of n terms, to be taken in the fixed
	// order with long blocks of Int terms. No target sees it.
	Reorder Op = "Reorder"

	// Get and Set read and write a [Var], until [Func.Clean] makes them SSA.
	Get   Op = "Get"
	Set   Op = "Set"
	alias Op = "Alias" // what Replace leaves behind
)

// Class holds the facts about an operation that passes rely on.
type Class uint8

// The facts.
const (
	LaneWise    Class = 1 << iota // lane i of the result depends only on lane i of the operands
	Commutative                   // the first two operands may be swapped
	Reads                         // reads memory at its first operand
	Writes                        // writes memory at its first operand
	Pinned                        // has an effect other than on memory, so it neither moves nor is dropped
	Compares
	derived
)

// Is reports whether op has any of the facts in c.
func (op Op) Is(c Class) bool { return op.class()&c != 0 }

// class is a switch, not a map, since every pass asks it of every value.
func (op Op) class() Class {
	switch op {
	case Add, Mul, Min, Max, And, Or, Xor, MulHigh, MulAdd, CarrylessLow, CarrylessHigh:
		return LaneWise | Commutative
	case Sub, Div, Rem, Neg, Abs, AndNot, Not, ShiftLeft, ShiftRight, RotateLeft, LeadingZeros, TrailingZeros,
		OnesCount, ReverseBytes, Sqrt, Floor, Ceil, Trunc, RoundToEven, Select, Convert, Saturate, Assume:
		return LaneWise
	case Equal, NotEqual:
		return LaneWise | Compares | Commutative
	case Less, LessEqual:
		return LaneWise | Compares
	case MulAddGroups, MulHalves, CarrylessPairs:
		return Commutative
	case Load, LoadPart, LoadMasked, Gather:
		return Reads
	case Store, Zero, StorePart, StoreMasked, StoreCompress, StoreStream, Scatter:
		return Writes
	case Check, Reorder, Poll, Fence, Anchor, Set:
		return Pinned
	case Const, Bitcast, Splat, Extract, Insert, Shuffle, Permute, Lookup, Compress, Expand, MatrixBytes, AddGroups, Pack, PackSaturated,
		Any, All, Count, First, MaskBits, FromBits, Param, Local, Table, AddPtr, Address,
		Len, Cap, Reslice, Element, Field, Recast, Phi, Get, alias:
		return 0
	}
	return LaneWise | derived
}

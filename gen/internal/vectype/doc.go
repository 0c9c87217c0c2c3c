// Package vectype names the vector, mask and half types, and writes their source.
//
// The compiler translates calls to their methods by name, so the lists below
// are a contract. V is a vector of N lanes of type T, U its unsigned twin (the
// same lane count and size), M the mask and H the half type of N lanes. The
// receiver is a. A method exists only where the types that it mentions do.
//
// # Layout
//
// V has the memory of [N]T, and H of [N]uint16. Up to four lanes the fields are
// X, Y, Z and W; wider types have Lo and Hi, as [Type.Split] says. M is
// struct{ Set uintK }, with the least K that holds N bits, and lane i in bit i.
// Methods ignore the bits from N up, and leave them zero.
//
// # Lane-wise methods
//
// Every variant of every lane-wise row of package intrinsic is a method. The
// first vector argument is the receiver: a.Sub(b), a.SubScalar(s), and
// a.ScalarSub(s) for s - a. A Bool result is an M, and a Pair is (V, V).
//
// # Making, reading and storing (V, and H with T = uint16)
//
//	NewV(s0, ..., sN-1 T) V     N <= 16
//	BroadcastV(x T) V
//	LoadV(s []T) V              s[:N]; panics if len(s) < N
//	LoadVPart(s []T) (V, int)   the first min(len(s), N) elements, then zeros; and that count
//	ViewV(s []T) []V            the same memory; panics unless N divides len(s)
//	FlattenV(s []V) []T         the same memory
//	S0() T ... S15() T          N <= 16; decimal
//	SetS0(x T) ...              N <= 16; the receiver is a pointer
//	Lane(i int) T               panics unless 0 <= i < N
//	WithLane(i int, x T) V      likewise
//	Len() int
//	Array() [N]T
//	Store(s []T)                panics if len(s) < N
//	StorePart(s []T) int        stores min(len(s), N) lanes, and returns that count
//	StoreAligned(s []T, alignment int)
//	                            Store; panics unless alignment is a power of two that divides &s[0]
//	String() string
//
// # Conversions
//
//	ConvertToInt8() ... ConvertToFloat64()    scalar.Convert of each lane
//	SaturateToInt8() ... SaturateToUint64()   integers: scalar.Saturate of each lane
//	ToBits() U
//	BitsToInt32(), BitsToFloat32(), ...       unsigned: the same bits, at the same size
//	ReshapeToUint8s() ... ReshapeToUint64s()  unsigned: the same bytes in lanes of another size, little-endian
//	ConvertToHalf() H                         float32: scalar.Float32ToFloat16 of each lane
//	H.ConvertToFloat32() V                    scalar.Float16ToFloat32 of each lane
//
// # Masks
//
//	MFromBits(bits uint64) M    drops the bits from N up
//	And, Or, Xor, AndNot(b M) M
//	Not() M
//	Any(), All() bool
//	Count() int
//	First() int                 the lowest lane that is set, or -1
//	Bits() uint64
//	Len() int
//	String() string
//	V.IfElse(mask M, b V) V     a where mask is set, b elsewhere
//
// # Moving lanes
//
// Each line gives lane i of the result. ab is a followed by b, and z is the
// sequence a[0], b[0], a[1], b[1] and so on.
//
//	Shuffle(indices U) V             a[indices[i] % N]
//	Shuffle2(b V, indices U) V       ab[indices[i] % 2N]
//	Swizzle(i0, ..., iN-1 int) V     N <= 4: a[ii]; panics unless 0 <= ii < N
//	XY(), ZW(), XYZ()                N <= 4: those lanes, as a vector of 2 or 3
//	Reverse() V                      a[N-1-i]
//	Even(), Odd()                    a[2i] in (N+1)/2 lanes; a[2i+1] in N/2 lanes
//	InterleaveLo(b V) V              z[i]
//	InterleaveHi(b V) V              z[N+i]
//	Slide(b V, n int) V              ab[n+i]; panics unless 0 <= n <= N
//	Compress(mask M) V               the lanes where mask is set, in order, then zeros
//	Expand(mask M) V                 the next lane of a if mask is set there, and otherwise 0
//	PrefixSum() V                    a[0] + ... + a[i], added in turn
//	GatherV(table []T, indices U) V  table[indices[i]]; panics if one is out of range
//	Lookup(table UChar16) V          uint8: table[a[i]], or 0 if a[i] >= 16
//
// These reach memory only in some lanes, and panic first if one of those is out of range.
//
//	LoadVMasked(s []T, mask M) V     s[i] if mask is set there, and otherwise 0
//	StoreMasked(s []T, mask M)       s[i] = a[i] where mask is set
//	Scatter(table []T, indices U)    table[indices[i]] = a[i], for each i in turn
//
// These have operands or results of mixed types. I has N lanes of int32.
//
//	Ldexp(exp I) V, Frexp() (V, I)                        floats: as in package scalar
//	GaloisFieldAffineTransform(matrix uint64, b uint8) V  uint8: likewise
//	CarrylessMultiplyEven(b V) V                          uint64, N even: the product of a[2i] and b[2i], low half first
//	CarrylessMultiplyOdd(b V) V                           likewise of a[2i+1] and b[2i+1]
//
// The widening methods extend each lane first, keep its signedness, and wrap.
//
//	AddPairsWide()        8 to 32 bits: a[2i] + a[2i+1], in N/2 lanes of twice the size
//	DotProductPairs(b V)  likewise: a[2i]*b[2i] + a[2i+1]*b[2i+1]
//	DotProductQuads(b V)  8 bits: a[4i]*b[4i] + ... + a[4i+3]*b[4i+3], in N/4 lanes of 32 bits
//
// # Reductions and geometry
//
//	MinOf(rest ...V) V, MaxOf(rest ...V) V
//	Sum(), Product() T        in the order that the slice functions use for N elements
//	ReduceMin(), ReduceMax() T
//	Dot(b V) T                a.Mul(b).Sum()
//	Cross(b V) V              N = 3 or 4: {Y*b.Z - Z*b.Y, Z*b.X - X*b.Z, X*b.Y - Y*b.X, 0}, products rounded
//
// On floats, let c = scalar.NormScale(a.Dot(a)), which is 1 for ordinary input,
// w = a.MulScalar(c) and n = scalar.Sqrt(w.Dot(w)).
//
//	Norm() T                  n / c
//	Distance(b V) T           a.Sub(b).Norm()
//	Normalize() V             w.DivScalar(n), or a if n == 0
package vectype

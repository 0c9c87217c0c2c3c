package intrinsic

import (
	"cmp"
	"slices"
)

const (
	right = ScalarRight
	both  = ScalarRight | ScalarLeft

	everywhere   = InScalar | InVec | InLanes | InArray
	vecAndSlices = InVec | InLanes
)

// table holds every operation. A section gives the types and packages of the
// rows that do not name their own.
var table = number(slices.Concat(
	section(Arithmetic, Numbers, everywhere, []Record{
		{Name: "Add", Signature: binary, Operator: "+", Forms: both, Primitive: true, SignAgnostic: true, OpenCL: "a + b",
			Doc: "a + b"},
		{Name: "Sub", Signature: binary, Operator: "-", Forms: both, Primitive: true, SignAgnostic: true, OpenCL: "a - b",
			Doc: "a - b"},
		{Name: "Mul", Signature: binary, Operator: "*", Forms: both, Primitive: true, SignAgnostic: true, OpenCL: "a * b",
			Doc: "a * b", Differs: "never fused with an addition"},
		{Name: "Div", Signature: binary, Operator: "/", Forms: both, Primitive: true, Cost: 6, OpenCL: "a / b",
			Doc: "a / b", Differs: "an integer division by zero panics, and MIN / -1 is MIN"},
		{Name: "Rem", Signature: binary, Operator: "%", Forms: both, Cost: 12, OpenCL: "a % b, fmod",
			Doc: "the exact remainder of a / b, with the sign of a", Differs: "an integer division by zero panics"},
		{Name: "Neg", Signature: unary, Operator: "-", Primitive: true, SignAgnostic: true, OpenCL: "-a",
			Doc: "-a"},
		{Name: "Abs", Signature: unary, Primitive: true, Cost: 3, OpenCL: "abs, fabs",
			Doc: "the absolute value of a", Differs: "keeps a signed type, so Abs(MIN) is MIN"},
		{Name: "Min", Signature: binary, Operator: "min", Forms: right, Primitive: true, Cost: 3, OpenCL: "min",
			Doc: "the lesser of a and b, as Go's min does", Differs: "NaN wins, and -0 is less than +0"},
		{Name: "Max", Signature: binary, Operator: "max", Forms: right, Primitive: true, Cost: 3, OpenCL: "max",
			Doc: "the greater of a and b, as Go's max does", Differs: "NaN wins, and +0 is greater than -0"},
		{Name: "Clamp", Signature: each(Same, "a", "lo", "hi"), Forms: right, Cost: 6, OpenCL: "clamp",
			Doc: "min(max(a, lo), hi)", Differs: "NaN wins, and lo > hi gives hi"},
		{Name: "MinOf", Signature: variadic(mixed(Same, a, full("rest", Same))), Cost: 3,
			Doc: "the least of its arguments, as Go's min does"},
		{Name: "MaxOf", Signature: variadic(mixed(Same, a, full("rest", Same))), Cost: 3,
			Doc: "the greatest of its arguments, as Go's max does"},
	}),

	section(Comparison, Numbers, vecAndSlices, []Record{
		{Name: "Equal", Signature: relation, Operator: "==", Forms: right, Primitive: true, SignAgnostic: true, Cost: 4, OpenCL: "a == b",
			Doc: "a == b"},
		{Name: "NotEqual", Signature: relation, Operator: "!=", Forms: right, Primitive: true, SignAgnostic: true, Cost: 4, OpenCL: "a != b",
			Doc: "a != b"},
		{Name: "Less", Signature: relation, Operator: "<", Forms: right, Primitive: true, Cost: 4, OpenCL: "a < b",
			Doc: "a < b"},
		{Name: "LessEqual", Signature: relation, Operator: "<=", Forms: right, Primitive: true, Cost: 4, OpenCL: "a <= b",
			Doc: "a <= b"},
		{Name: "Greater", Signature: relation, Operator: ">", Forms: right, Primitive: true, Cost: 4, OpenCL: "a > b",
			Doc: "a > b"},
		{Name: "GreaterEqual", Signature: relation, Operator: ">=", Forms: right, Primitive: true, Cost: 4, OpenCL: "a >= b",
			Doc: "a >= b"},
		{Name: "IfElse", Signature: mixed(Same, a, mask, b), Primitive: true, SignAgnostic: true, Cost: 3, OpenCL: "select",
			Doc: "a where mask is set, and b elsewhere", Differs: "OpenCL's order is select(b, a, mask)"},
	}),

	section(IntegerOnly, Integers, everywhere, []Record{
		{Name: "And", Signature: binary, Operator: "&", Forms: both, Primitive: true, SignAgnostic: true, OpenCL: "a & b",
			Doc: "a & b"},
		{Name: "Or", Signature: binary, Operator: "|", Forms: both, Primitive: true, SignAgnostic: true, OpenCL: "a | b",
			Doc: "a | b"},
		{Name: "Xor", Signature: binary, Operator: "^", Forms: both, Primitive: true, SignAgnostic: true, OpenCL: "a ^ b",
			Doc: "a ^ b"},
		{Name: "AndNot", Signature: binary, Operator: "&^", Forms: both, Primitive: true, SignAgnostic: true,
			Doc: "a &^ b"},
		{Name: "Not", Signature: unary, Operator: "^", Primitive: true, SignAgnostic: true, OpenCL: "~a",
			Doc: "^a"},
		{Name: "BitSelect", Signature: ternary, SignAgnostic: true, Cost: 3, OpenCL: "bitselect",
			Doc: "the bits of b where c has ones, and those of a elsewhere"},
		{Name: "ShiftLeft", Signature: binary, Forms: both, Primitive: true, SignAgnostic: true, Cost: 3, OpenCL: "a << b",
			Doc: "a << b, with b read as unsigned", Differs: "a count of the lane's width or more shifts everything out"},
		{Name: "ShiftRight", Signature: binary, Forms: both, Primitive: true, Cost: 3, OpenCL: "a >> b",
			Doc: "a >> b, with b read as unsigned", Differs: "a count of the lane's width or more shifts everything out"},
		{Name: "RotateLeft", Signature: binary, Forms: both, Primitive: true, SignAgnostic: true, Cost: 2, OpenCL: "rotate",
			Doc: "a rotated left by b bits, modulo its width"},
		{Name: "RotateRight", Signature: binary, Forms: both, SignAgnostic: true, Cost: 2,
			Doc: "a rotated right by b bits, modulo its width"},
		{Name: "AbsDiff", Signature: binary, Forms: right, Cost: 4, OpenCL: "abs_diff",
			Doc: "the greater of a and b minus the lesser", Differs: "keeps a signed type and wraps; ToBits gives OpenCL's value"},
		{Name: "AddSaturated", Signature: binary, Forms: right, Cost: 6, OpenCL: "add_sat",
			Doc: "a + b, clamped to the range of the type"},
		{Name: "SubSaturated", Signature: binary, Forms: both, Cost: 6, OpenCL: "sub_sat",
			Doc: "a - b, clamped to the range of the type"},
		{Name: "Average", Signature: binary, Forms: right, Cost: 4, OpenCL: "rhadd",
			Doc: "(a + b + 1) >> 1, without overflow"},
		{Name: "AverageFloor", Signature: binary, Forms: right, Cost: 4, OpenCL: "hadd",
			Doc: "(a + b) >> 1, without overflow"},
		{Name: "MulHigh", Signature: binary, Forms: right, Primitive: true, Cost: 4, OpenCL: "mul_hi",
			Doc: "the upper half of the full product a * b"},
		{Name: "MulHighAdd", Signature: ternary, Cost: 5, OpenCL: "mad_hi",
			Doc: "MulHigh(a, b) + c"},
		{Name: "MulAddSaturated", Signature: ternary, Cost: 12, OpenCL: "mad_sat",
			Doc: "the exact a*b + c, clamped to the range of the type"},
		{Name: "LeadingZeros", Signature: unary, Primitive: true, SignAgnostic: true, Cost: 4, OpenCL: "clz",
			Doc: "the number of leading zero bits in a"},
		{Name: "TrailingZeros", Signature: unary, Primitive: true, SignAgnostic: true, Cost: 4, OpenCL: "ctz",
			Doc: "the number of trailing zero bits in a"},
		{Name: "OnesCount", Signature: unary, Primitive: true, SignAgnostic: true, Cost: 3, OpenCL: "popcount",
			Doc: "the number of one bits in a"},
		{Name: "ReverseBytes", Signature: unary, Primitive: true, SignAgnostic: true, Cost: 2,
			Doc: "a with its bytes in reverse order"},
	}),

	section(FloatOnly, Floats, everywhere, []Record{
		{Name: "Sqrt", Signature: unary, Primitive: true, Cost: 6, OpenCL: "sqrt",
			Doc: "the correctly rounded square root of a"},
		{Name: "MulAdd", Signature: ternary, Primitive: true, Cost: 10, OpenCL: "fma",
			Doc: "a*b + c, rounded once"},
		{Name: "Floor", Signature: unary, Primitive: true, Cost: 4, OpenCL: "floor",
			Doc: "a rounded down to an integer"},
		{Name: "Ceil", Signature: unary, Primitive: true, Cost: 4, OpenCL: "ceil",
			Doc: "a rounded up to an integer"},
		{Name: "Trunc", Signature: unary, Primitive: true, Cost: 4, OpenCL: "trunc",
			Doc: "a rounded toward zero to an integer"},
		{Name: "Round", Signature: unary, Cost: 10, OpenCL: "round",
			Doc: "the integer nearest to a, with ties away from zero"},
		{Name: "RoundToEven", Signature: unary, Primitive: true, Cost: 4, OpenCL: "rint",
			Doc: "the integer nearest to a, with ties to even"},
		{Name: "Fract", Signature: unary, Cost: 12, OpenCL: "fract",
			Doc: "a - Floor(a), kept below 1", Differs: "does not also store the floor"},
		{Name: "Copysign", Signature: binary, Forms: both, Cost: 5, OpenCL: "copysign",
			Doc: "the magnitude of a with the sign of b"},
		{Name: "MinNumber", Signature: binary, Forms: right, Cost: 7, OpenCL: "fmin",
			Doc: "the lesser of a and b, ignoring a NaN", Differs: "-0 is less than +0"},
		{Name: "MaxNumber", Signature: binary, Forms: right, Cost: 7, OpenCL: "fmax",
			Doc: "the greater of a and b, ignoring a NaN", Differs: "+0 is greater than -0"},
		{Name: "Dim", Signature: binary, Forms: both, Cost: 4, OpenCL: "fdim",
			Doc: "0 if a <= b, and otherwise a - b"},
		{Name: "Sign", Signature: unary, Cost: 6, OpenCL: "sign",
			Doc: "1 if a > 0, -1 if a < 0, 0 if a is NaN, and otherwise a"},
		{Name: "Step", Signature: each(Same, "edge", "x"), Forms: both, Cost: 3, OpenCL: "step",
			Doc: "0 if x < edge, and otherwise 1"},
		{Name: "Lerp", Signature: each(Same, "a", "b", "t"), Cost: 3, OpenCL: "mix",
			Doc: "a + (b-a)*t", Differs: "defined for every t"},
		{Name: "Smoothstep", Signature: each(Same, "lo", "hi", "x"), Cost: 18, OpenCL: "smoothstep",
			Doc: "t*t*(3 - 2*t), where t is Clamp((x-lo)/(hi-lo), 0, 1)", Differs: "defined for lo >= hi and for NaN"},
		{Name: "IsNaN", Signature: predicate, Cost: 4, OpenCL: "isnan",
			Doc: "whether a is NaN"},
		{Name: "IsInf", Signature: predicate, Cost: 6, OpenCL: "isinf",
			Doc: "whether a is infinite"},
		{Name: "IsFinite", Signature: predicate, Cost: 6, OpenCL: "isfinite",
			Doc: "whether a is neither infinite nor NaN"},
		{Name: "IsNormal", Signature: predicate, Cost: 8, OpenCL: "isnormal",
			Doc: "whether a is finite, and neither zero nor denormal"},
		{Name: "Signbit", Signature: predicate, Cost: 4, OpenCL: "signbit",
			Doc: "whether the sign bit of a is set"},
	}),

	section(Math, Floats, everywhere, []Record{
		{Name: "Exp", Signature: unary, MaxULP: 1, Cost: 50, OpenCL: "exp", Doc: "e to the power a"},
		{Name: "Exp2", Signature: unary, MaxULP: 1, Cost: 50, OpenCL: "exp2", Doc: "2 to the power a"},
		{Name: "Exp10", Signature: unary, MaxULP: 1, Cost: 50, OpenCL: "exp10", Doc: "10 to the power a"},
		{Name: "Expm1", Signature: unary, MaxULP: 1, Cost: 70, OpenCL: "expm1", Doc: "Exp(a) - 1, accurate near zero"},
		{Name: "Log", Signature: unary, MaxULP: 1, Cost: 60, OpenCL: "log", Doc: "the natural logarithm of a"},
		{Name: "Log2", Signature: unary, MaxULP: 1, Cost: 60, OpenCL: "log2", Doc: "the binary logarithm of a"},
		{Name: "Log10", Signature: unary, MaxULP: 1, Cost: 60, OpenCL: "log10", Doc: "the decimal logarithm of a"},
		{Name: "Log1p", Signature: unary, MaxULP: 1, Cost: 70, OpenCL: "log1p", Doc: "Log(1 + a), accurate near zero"},
		{Name: "Sin", Signature: unary, MaxULP: 2, Cost: 60, OpenCL: "sin", Doc: "the sine of a radians"},
		{Name: "Cos", Signature: unary, MaxULP: 2, Cost: 60, OpenCL: "cos", Doc: "the cosine of a radians"},
		{Name: "SinCos", Signature: each(Pair, "a"), MaxULP: 2, Cost: 90, OpenCL: "sincos", Doc: "Sin(a) and Cos(a)"},
		{Name: "Tan", Signature: unary, MaxULP: 2, Cost: 90, OpenCL: "tan", Doc: "the tangent of a radians"},
		{Name: "Asin", Signature: unary, MaxULP: 2, Cost: 70, OpenCL: "asin", Doc: "the arcsine of a, in radians"},
		{Name: "Acos", Signature: unary, MaxULP: 2, Cost: 70, OpenCL: "acos", Doc: "the arccosine of a, in radians"},
		{Name: "Atan", Signature: unary, MaxULP: 2, Cost: 70, OpenCL: "atan", Doc: "the arctangent of a, in radians"},
		{Name: "Atan2", Signature: each(Same, "y", "x"), Forms: both, MaxULP: 2, Cost: 90, OpenCL: "atan2",
			Doc: "the angle of the point (x, y), in radians"},
		{Name: "Sinh", Signature: unary, MaxULP: 2, Cost: 80, OpenCL: "sinh", Doc: "the hyperbolic sine of a"},
		{Name: "Cosh", Signature: unary, MaxULP: 2, Cost: 70, OpenCL: "cosh", Doc: "the hyperbolic cosine of a"},
		{Name: "Tanh", Signature: unary, MaxULP: 2, Cost: 80, OpenCL: "tanh", Doc: "the hyperbolic tangent of a"},
		{Name: "Pow", Signature: binary, Forms: both, MaxULP: 2, Cost: 150, OpenCL: "pow", Doc: "a to the power b"},
		{Name: "Cbrt", Signature: unary, MaxULP: 1, Cost: 70, OpenCL: "cbrt", Doc: "the cube root of a"},
		{Name: "Hypot", Signature: binary, Forms: right, MaxULP: 1, Cost: 40, OpenCL: "hypot",
			Doc: "Sqrt(a*a + b*b), without needless overflow or underflow"},
		{Name: "Erf", Signature: unary, MaxULP: 2, Cost: 90, OpenCL: "erf", Doc: "the error function of a"},
		{Name: "Rsqrt", Signature: unary, MaxULP: 1, Cost: 30, OpenCL: "rsqrt", Doc: "1 / Sqrt(a)"},
		{Name: "Sigmoid", Signature: unary, MaxULP: 2, Cost: 70, Doc: "1 / (1 + Exp(-a))"},
	}),

	section(Conversion, Numbers, InScalar|vecAndSlices, []Record{
		{Name: "Convert", Signature: mixed(Chosen, a), Primitive: true, Cost: 2, OpenCL: "convert, convert_sat",
			Doc:     "a in another type: an integer wraps, and a float truncates to an integer and saturates, with 0 for NaN",
			Differs: "a float always saturates"},
		{Name: "Saturate", Types: Integers, Signature: mixed(Chosen, a), Primitive: true, Cost: 4, OpenCL: "convert_sat",
			Doc: "a in another integer type, clamped to its range"},
		{Name: "ToBits", Packages: InVec, Signature: mixed(Bits, a), Primitive: true, SignAgnostic: true, OpenCL: "as_type",
			Doc: "the bits of a as unsigned integers"},
		{Name: "BitsTo", Types: Unsigned, Packages: InVec, Signature: mixed(Chosen, a), Primitive: true, OpenCL: "as_type",
			Doc: "the signed integers or floats that have the bits of a"},
		{Name: "Reshape", Types: Unsigned, Packages: InVec, Signature: whole(Chosen, Other, a), Primitive: true, OpenCL: "as_type",
			Doc: "the bytes of a as lanes of another size", Differs: "little-endian on every machine"},
		{Name: "Float32ToFloat16", Types: 1 << Float32, Signature: mixed(Bits, a), Cost: 15, OpenCL: "vstore_half_rte",
			Doc: "the bits of the IEEE binary16 value nearest to a, with ties to even"},
		{Name: "Float16ToFloat32", Types: 1 << Uint16, Signature: mixed(Chosen, a), Cost: 12, OpenCL: "vload_half",
			Doc: "the value of the IEEE binary16 bits a"},
		{Name: "Float32ToBFloat16", Types: 1 << Float32, Packages: InScalar | InLanes, Signature: mixed(Bits, a), Cost: 8,
			Doc: "the bits of the bfloat16 value nearest to a, with ties to even"},
		{Name: "BFloat16ToFloat32", Types: 1 << Uint16, Packages: InScalar | InLanes, Signature: mixed(Chosen, a), Cost: 2,
			Doc: "the value of the bfloat16 bits a"},
	}),

	section(Reduction, Numbers, vecAndSlices|InArray, []Record{
		{Name: "Sum", Signature: fold, SignAgnostic: true, Doc: "the sum of the lanes of a"},
		{Name: "Product", Signature: fold, SignAgnostic: true, Doc: "the product of the lanes of a"},
		{Name: "ReduceMin", Signature: fold, Cost: 3, Doc: "the least lane of a, as Go's min does"},
		{Name: "ReduceMax", Signature: fold, Cost: 3, Doc: "the greatest lane of a, as Go's max does"},
		{Name: "Dot", Signature: foldPair, SignAgnostic: true, Cost: 2, OpenCL: "dot",
			Doc: "the Sum of the rounded products a * b", Differs: "any length, and integers too"},
	}),

	section(Geometry, Floats, vecAndSlices|InArray, []Record{
		{Name: "Norm", Signature: fold, Cost: 2, OpenCL: "length",
			Doc: "the Euclidean length of a, without needless overflow or underflow"},
		{Name: "Distance", Signature: foldPair, Cost: 3, OpenCL: "distance",
			Doc: "the Norm of a - b"},
		{Name: "Normalize", Signature: rearrange, Cost: 8, OpenCL: "normalize",
			Doc: "a scaled to a Norm of 1, or a itself if it is all zeros", Differs: "an infinite lane gives NaN"},
		{Name: "Cross", Types: Numbers, Packages: InVec, Signature: whole(Same, Full, a, b), SignAgnostic: true, Cost: 3, OpenCL: "cross",
			Doc: "the cross product of the first three lanes of a and b; a fourth lane is 0"},
		{Name: "NormScale", Packages: InScalar, Signature: signature(Scalar, Same, One, []Arg{one("squares", Same)}), Cost: 4,
			Doc: "the power of two that brings a vector with this sum of squares into a safe range"},
	}),

	section(Movement, Numbers, InVec, []Record{
		{Name: "Shuffle", Signature: whole(Same, Full, a, full("indices", Index)), SignAgnostic: true, OpenCL: "shuffle",
			Doc: "the lanes of a that indices name, modulo the width", Differs: "the result has the width of a"},
		{Name: "Shuffle2", Signature: whole(Same, Full, a, b, full("indices", Index)), SignAgnostic: true, OpenCL: "shuffle2",
			Doc: "the lanes of a followed by b that indices name, modulo twice the width", Differs: "the result has the width of a"},
		{Name: "Swizzle", Signature: whole(Same, Full, a, full("indices", Int)), SignAgnostic: true, OpenCL: ".xyzw",
			Doc: "the lanes of a that the arguments name"},
		{Name: "XY", Signature: whole(Same, Other, a), SignAgnostic: true, OpenCL: ".xy", Doc: "lanes 0 and 1 of a"},
		{Name: "ZW", Signature: whole(Same, Other, a), SignAgnostic: true, OpenCL: ".zw", Doc: "lanes 2 and 3 of a"},
		{Name: "XYZ", Signature: whole(Same, Other, a), SignAgnostic: true, OpenCL: ".xyz", Doc: "lanes 0, 1 and 2 of a"},
		{Name: "Even", Signature: whole(Same, Other, a), SignAgnostic: true, OpenCL: ".even", Doc: "lanes 0, 2, 4 and so on of a"},
		{Name: "Odd", Signature: whole(Same, Other, a), SignAgnostic: true, OpenCL: ".odd", Doc: "lanes 1, 3, 5 and so on of a"},
		{Name: "InterleaveLo", Signature: whole(Same, Full, a, b), SignAgnostic: true,
			Doc: "the first half of the sequence a0, b0, a1, b1 and so on"},
		{Name: "InterleaveHi", Signature: whole(Same, Full, a, b), SignAgnostic: true,
			Doc: "the second half of the sequence a0, b0, a1, b1 and so on"},
		{Name: "Slide", Signature: whole(Same, Full, a, b, one("n", Int)), SignAgnostic: true,
			Doc: "a vector's worth of the lanes of a followed by b, from lane n on"},
		{Name: "Reverse", Packages: vecAndSlices, Signature: rearrange, SignAgnostic: true,
			Doc: "the lanes of a in reverse order"},
		{Name: "Compress", Packages: vecAndSlices, Signature: whole(Same, Other, a, mask), SignAgnostic: true,
			Doc: "the lanes of a where mask is set, moved to the front"},
		{Name: "PrefixSum", Packages: vecAndSlices, Signature: rearrange, SignAgnostic: true,
			Doc: "the running totals a0, a0+a1, a0+a1+a2 and so on, added in turn"},
		{Name: "Gather", Packages: vecAndSlices, Signature: whole(Same, Full, other("table", Same), full("indices", Index)), SignAgnostic: true,
			Doc: "the elements of table that indices name"},
		{Name: "Lookup", Types: 1 << Uint8, Signature: whole(Same, Full, a, other("table", Same)),
			Doc: "the bytes of a 16-byte table that the lanes of a name, and 0 for an index of 16 or more"},
		{Name: "AddPairsWide", Types: Integers &^ (1<<Int64 | 1<<Uint64), Signature: whole(Wide, Other, a),
			Doc: "the sums of adjacent pairs of lanes of a, in lanes of twice the size"},
		{Name: "DotProductPairs", Types: Integers &^ (1<<Int64 | 1<<Uint64), Signature: whole(Wide, Other, a, b),
			Doc: "the sums of adjacent pairs of the full products a * b, in lanes of twice the size"},
		{Name: "DotProductQuads", Types: Bytes, Signature: whole(Wide, Other, a, b),
			Doc: "the sums of adjacent fours of the full products a * b, in 32-bit lanes"},
	}),

	section(SliceOnly, Numbers, InLanes, []Record{
		{Name: "AddScaled", Signature: mixed(Same, a, b, one("s", Same)), SignAgnostic: true, Cost: 2,
			Doc: "a + b*s, with the product rounded"},
		{Name: "ArgMin", Signature: whole(Int, One, a), Doc: "the first index of the ReduceMin of a, or -1 if a is empty"},
		{Name: "ArgMax", Signature: whole(Int, One, a), Doc: "the first index of the ReduceMax of a, or -1 if a is empty"},
		{Name: "MinMax", Signature: whole(Pair, One, a), Doc: "the ReduceMin and the ReduceMax of a"},
		{Name: "Mean", Types: Floats, Signature: fold, Doc: "the arithmetic mean of a"},
		{Name: "Variance", Types: Floats, Signature: fold, Doc: "the mean squared distance of a from its Mean"},
		{Name: "SquaredDistance", Types: Floats, Signature: foldPair, Doc: "the Sum of the squares of a - b"},
		{Name: "Cosine", Types: Floats, Signature: foldPair, Doc: "the cosine of the angle between a and b"},
		{Name: "Softmax", Types: Floats, Signature: rearrange, Doc: "Exp(a), scaled to a Sum of 1, without overflow"},
		{Name: "SumWide", Types: SmallIntegers, Signature: whole(Wide, One, a), Doc: "the exact sum of a"},
		{Name: "DotWide", Types: SmallIntegers, Signature: whole(Wide, One, a, b), Doc: "the exact sum of the products a * b"},
		{Name: "Hamming", Types: Integers, Signature: whole(Int, One, a, b), SignAgnostic: true,
			Doc: "the number of bits in which a and b differ"},
		{Name: "Count", Types: 1 << Uint8, Packages: vecAndSlices, Signature: whole(Int, One, mask),
			Doc: "the number of lanes of mask that are set"},
		{Name: "Fill", Signature: whole(Same, Full, one("s", Same)), SignAgnostic: true, Doc: "s in every lane"},
		{Name: "Iota", Signature: whole(Same, Full, one("start", Same)), SignAgnostic: true, Doc: "start + i in lane i"},
		{Name: "Interleave", Signature: whole(Same, Other, a, b), SignAgnostic: true, Doc: "a0, b0, a1, b1 and so on"},
		{Name: "Deinterleave", Signature: whole(Pair, Other, a), SignAgnostic: true, Doc: "the even and the odd lanes of a"},
		{Name: "PackBits", Types: 1 << Uint8, Signature: whole(Bits, Other, mask),
			Doc: "mask as bits, with lane i in bit i%8 of byte i/8"},
		{Name: "UnpackBits", Types: 1 << Uint8, Signature: whole(Bool, Full, other("bits", Bits)),
			Doc: "bit i%8 of byte i/8 of bits in lane i"},
		{Name: "MakeAligned", Signature: whole(Same, Other, one("n", Int), one("alignment", Int)), SignAgnostic: true,
			Doc: "n zeros whose address is a multiple of alignment bytes"},
	}),
))

// section fills in what the rows of a group have in common.
func section(group Group, types Types, packages Packages, rows []Record) []Record {
	for i := range rows {
		r := &rows[i]
		r.Group = group
		r.Types = cmp.Or(r.Types, types)
		r.Packages = cmp.Or(r.Packages, packages)
		r.Cost = cmp.Or(r.Cost, 1)
		r.Special = !r.LaneWise()
		if !slices.ContainsFunc(r.Types.Elems(), func(e Elem) bool { return !r.HasOperator(e) }) {
			r.Packages &^= InScalar // Go's own operator serves every type
		}
		if r.Types&Floats == 0 || r.Result == Bool {
			r.Packages &^= InArray // its vectors hold only floats
		}
	}
	return rows
}

// number gives each row its ID.
func number(rows []Record) []Record {
	for i := range rows {
		rows[i].ID = i + 1
	}
	return rows
}

package intrinsic

// A Signature gives an operation's arguments and result.
type Signature struct {
	Shape Shape

	// Args are in OpenCL's order. The first is the receiver in package vec, and
	// follows dst in package lanes.
	Args          []Arg
	ParamCount    int  // len(Args)
	RequiredCount int  // how many arguments a call must have
	Variadic      bool // the last argument is given any number of times

	Result       Type
	ResultLength Length
	// SpecialResult is set if the result's type is neither the arguments'
	// element type nor bool, so that each package works it out.
	SpecialResult bool
}

// An Arg describes one argument.
type Arg struct {
	Name   string
	Type   Type
	Length Length
}

// A Shape tells what an operation works on.
type Shape string

// The shapes.
const (
	Scalar  Shape = "scalar"  // single values only
	Array   Shape = "array"   // a whole vector or slice, whose lanes it combines or moves
	Either  Shape = "either"  // one value, or each lane of a vector or slice by itself
	Special Shape = "special" // each lane by itself, but with mixed types or any number of arguments
)

// A Type is the type of the lanes of an argument or result, relative to the
// element type T that the operation is applied to.
type Type string

// The types.
const (
	Same   Type = "T"
	Pair   Type = "(T, T)"   // two results
	Parts  Type = "(T, int)" // a float's fraction and exponent
	Bool   Type = "bool"     // a mask in package vec
	Int    Type = "int"      // a count or a position
	Index  Type = "index"    // an integer that picks a lane
	Bits   Type = "bits"     // an unsigned integer that holds a bit pattern
	Wide   Type = "wide"     // a wider integer
	Chosen Type = "D"        // the element type that the call names
)

// A Length is the number of lanes of an argument or result.
type Length string

// The lengths.
const (
	One   Length = "1"     // a single value
	Full  Length = "n"     // the length that the operation is applied to
	Other Length = "other" // a length that the operation's Doc gives
)

// each is the signature of a lane-wise operation.
func each(result Type, names ...string) Signature {
	args := make([]Arg, len(names))
	for i, name := range names {
		args[i] = full(name, Same)
	}
	return signature(Either, result, Full, args)
}

// mixed is the signature of an operation that treats each lane by itself, but is not lane-wise.
func mixed(result Type, args ...Arg) Signature { return signature(Special, result, Full, args) }

// whole is the signature of an operation that combines or moves lanes.
func whole(result Type, length Length, args ...Arg) Signature {
	return signature(Array, result, length, args)
}

// variadic lets the last argument of s be repeated or left out.
func variadic(s Signature) Signature {
	s.Variadic = true
	s.RequiredCount--
	return s
}

func signature(shape Shape, result Type, length Length, args []Arg) Signature {
	return Signature{
		Shape: shape, Args: args, ParamCount: len(args), RequiredCount: len(args),
		Result: result, ResultLength: length, SpecialResult: result != Same && result != Bool,
	}
}

func full(name string, t Type) Arg  { return Arg{name, t, Full} }
func one(name string, t Type) Arg   { return Arg{name, t, One} }
func other(name string, t Type) Arg { return Arg{name, t, Other} }

// The arguments and signatures that many rows share.
var (
	a, b = full("a", Same), full("b", Same)
	mask = full("mask", Bool)

	unary     = each(Same, "a")
	binary    = each(Same, "a", "b")
	ternary   = each(Same, "a", "b", "c")
	predicate = each(Bool, "a")
	relation  = each(Bool, "a", "b")

	fold      = whole(Same, One, a)
	foldPair  = whole(Same, One, a, b)
	rearrange = whole(Same, Full, a)
)

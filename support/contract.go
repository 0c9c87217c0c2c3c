package support

// Contract is what generated code and this module have agreed on. Its length is the version. Each
// generated file assigns the version that it needs to this type, and the error of a mismatch quotes the tag.
type Contract = [2]struct {
	Stale bool `stale:"run go generate"`
}

// The first version of generated code states no contract, and may overwrite its
// caller's stack. It calls these names, so it fails to build with the same advice.
//
//nolint:revive // They share a type that must be spelled out, so that the compiler quotes its tag.
var (
	BadIndex, BadHighCap, BadHighLen, BadLow, BadMaxCap, BadMaxLen, BadHighOfMax, BadLowOfMax,
	ShortSlice, ZeroDivisor, NegativeShift, NilPointer, BadArgument, Truncate struct {
		_ bool `stale:"run go generate"`
	}
)

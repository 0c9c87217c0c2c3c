package exact

import "math/big"

// ConstantPrecision is the number of bits in the constants. It is enough to
// reduce the largest float64 modulo π/2.
const ConstantPrecision = 2176

// The constants, which callers must not change.
var (
	HalfPi    = wide().Sub(arctangent(8, 5, -1), arctangent(2, 239, -1)) // π/2, by Machin's formula
	TwoOverPi = wide().Quo(one, HalfPi)                                  // 2/π
	Ln2       = arctangent(2, 3, 1)                                      // the natural logarithm of 2
	Ln10      = wide().Add(arctangent(6, 3, 1), arctangent(2, 9, 1))     // the natural logarithm of 10
)

func wide() *big.Float { return new(big.Float).SetPrec(ConstantPrecision) }

// arctangent returns factor * atan(1/n) if sign is -1, and factor * atanh(1/n) if it is 1.
func arctangent(factor, n, sign float64) *big.Float {
	sum, power := wide(), wide().Quo(New(factor), New(n))
	for i := 1.0; power.MantExp(nil) > -ConstantPrecision; i += 2 {
		sum.Add(sum, wide().Quo(power, New(i)))
		power.Quo(power, New(sign*n*n))
	}
	return sum
}

package lanetest

import (
	"maps"

	"github.com/lanes/lanes/scalar"
)

// Lanes holds, by name, a function for one lane of each lane-wise operation: Go's
// operator, or the function of package scalar, whose tests have separate definitions.
type Lanes[T scalar.Number] map[string]any

func numberLanes[T scalar.Number](more map[string]any) Lanes[T] {
	maps.Copy(more, map[string]any{
		"Add": func(a, b T) T { return a + b }, "Sub": func(a, b T) T { return a - b },
		"Mul": func(a, b T) T { return a * b }, "Div": func(a, b T) T { return a / b },
		"Min": func(a, b T) T { return min(a, b) }, "Max": func(a, b T) T { return max(a, b) },
		"Neg": func(a T) T { return -a }, "Abs": scalar.Abs[T], "Clamp": scalar.Clamp[T],
		"Equal": func(a, b T) bool { return a == b }, "NotEqual": func(a, b T) bool { return a != b },
		"Less": func(a, b T) bool { return a < b }, "LessEqual": func(a, b T) bool { return a <= b },
		"Greater": func(a, b T) bool { return a > b }, "GreaterEqual": func(a, b T) bool { return a >= b },
	})
	return more
}

// IntegerLanes returns the operations on integers.
func IntegerLanes[T scalar.Integer]() Lanes[T] {
	return numberLanes[T](map[string]any{
		"Rem": func(a, b T) T { return a % b }, "Not": func(a T) T { return ^a },
		"And": func(a, b T) T { return a & b }, "Or": func(a, b T) T { return a | b },
		"Xor": func(a, b T) T { return a ^ b }, "AndNot": func(a, b T) T { return a &^ b },
		"BitSelect": scalar.BitSelect[T], "ShiftLeft": scalar.ShiftLeft[T], "ShiftRight": scalar.ShiftRight[T],
		"RotateLeft": scalar.RotateLeft[T], "RotateRight": scalar.RotateRight[T], "AbsDiff": scalar.AbsDiff[T],
		"AddSaturated": scalar.AddSaturated[T], "SubSaturated": scalar.SubSaturated[T],
		"Average": scalar.Average[T], "AverageFloor": scalar.AverageFloor[T], "MulHigh": scalar.MulHigh[T],
		"MulHighAdd": scalar.MulHighAdd[T], "MulAddSaturated": scalar.MulAddSaturated[T],
		"LeadingZeros": scalar.LeadingZeros[T], "TrailingZeros": scalar.TrailingZeros[T],
		"OnesCount": scalar.OnesCount[T], "ReverseBytes": scalar.ReverseBytes[T],
	})
}

// FloatLanes returns the operations on floats.
func FloatLanes[T scalar.Float]() Lanes[T] {
	return numberLanes[T](map[string]any{
		"Rem": scalar.Rem[T], "Sqrt": scalar.Sqrt[T], "MulAdd": scalar.MulAdd[T], "Floor": scalar.Floor[T],
		"Ceil": scalar.Ceil[T], "Trunc": scalar.Trunc[T], "Round": scalar.Round[T], "RoundToEven": scalar.RoundToEven[T],
		"Fract": scalar.Fract[T], "Copysign": scalar.Copysign[T], "MinNumber": scalar.MinNumber[T],
		"MaxNumber": scalar.MaxNumber[T], "Dim": scalar.Dim[T], "Sign": scalar.Sign[T], "Step": scalar.Step[T],
		"Lerp": scalar.Lerp[T], "Smoothstep": scalar.Smoothstep[T], "IsNaN": scalar.IsNaN[T], "IsInf": scalar.IsInf[T],
		"IsFinite": scalar.IsFinite[T], "IsNormal": scalar.IsNormal[T], "Signbit": scalar.Signbit[T],
		"Exp": scalar.Exp[T], "Exp2": scalar.Exp2[T], "Exp10": scalar.Exp10[T], "Expm1": scalar.Expm1[T],
		"Log": scalar.Log[T], "Log2": scalar.Log2[T], "Log10": scalar.Log10[T], "Log1p": scalar.Log1p[T],
		"Sin": scalar.Sin[T], "Cos": scalar.Cos[T], "SinCos": scalar.SinCos[T], "Tan": scalar.Tan[T],
		"Asin": scalar.Asin[T], "Acos": scalar.Acos[T], "Atan": scalar.Atan[T], "Atan2": scalar.Atan2[T],
		"Sinh": scalar.Sinh[T], "Cosh": scalar.Cosh[T], "Tanh": scalar.Tanh[T], "Pow": scalar.Pow[T],
		"Cbrt": scalar.Cbrt[T], "Hypot": scalar.Hypot[T], "Erf": scalar.Erf[T], "Rsqrt": scalar.Rsqrt[T],
		"Sigmoid": scalar.Sigmoid[T], "Asinh": scalar.Asinh[T], "Acosh": scalar.Acosh[T], "Atanh": scalar.Atanh[T],
		"Erfc": scalar.Erfc[T], "SinPi": scalar.SinPi[T], "CosPi": scalar.CosPi[T],
	})
}

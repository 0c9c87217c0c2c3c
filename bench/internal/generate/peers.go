package main

import (
	"log"
	"slices"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// A library is some of a peer's functions. A call is listed under our name for
// it, which for a conversion is followed by the two types. It may follow a line
// of untimed setup. P stands for the package, and Elems for the type in plural.
type library struct {
	name     string
	packages map[intrinsic.Elem]string
	anywhere map[string]string // dst may be a
	apart    map[string]string // dst must not be a
	inPlace  map[string]string // dst must be a
}

type packages = map[intrinsic.Elem]string

var (
	tphakalaFloats = packages{intrinsic.Float32: "f32", intrinsic.Float64: "f64"}
	vekFloats      = packages{intrinsic.Float32: "vek32", intrinsic.Float64: "vek"}
)

var libraries = []library{
	{name: "tphakala", packages: tphakalaFloats, anywhere: map[string]string{
		"Add": "P.Add(dst, a, b)", "Sub": "P.Sub(dst, a, b)", "Mul": "P.Mul(dst, a, b)", "Div": "P.Div(dst, a, b)",
		"AddScalar": "P.AddScalar(dst, a, s)", "ScalarAdd": "P.AddScalar(dst, a, s)",
		"SubScalar": "P.AddScalar(dst, a, -s)", "ScalarSub": "P.SubFromScalar(dst, a, s)",
		"MulScalar": "P.Scale(dst, a, s)", "ScalarMul": "P.Scale(dst, a, s)",
		"Neg": "P.Neg(dst, a)", "Abs": "P.Abs(dst, a)", "ClampScalar": "P.Clamp(dst, a, s, t)",
		"Sqrt": "P.Sqrt(dst, a)", "Round": "P.Round(dst, a)", "MulAdd": "P.FMA(dst, a, b, c)",
		"Exp": "P.Exp(dst, a)", "Log": "P.Log(dst, a)", "Log2": "P.Log2(dst, a)", "Log10": "P.Log10(dst, a)",
		"Tanh": "P.Tanh(dst, a)", "Sigmoid": "P.Sigmoid(dst, a)", "Pow": "P.PowElem(dst, a, b)", "PowScalar": "P.Pow(dst, a, s)",
		"Sum": "value[0] = P.Sum(a)", "Dot": "value[0] = P.DotProductUnsafe(a, b)",
		"ReduceMin": "value[0] = P.Min(a)", "ReduceMax": "value[0] = P.Max(a)",
		"ArgMin": "*number = int64(P.MinIdx(a))", "ArgMax": "*number = int64(P.MaxIdx(a))",
		"Norm": "value[0] = T(math.Sqrt(float64(P.SumOfSquares(a))))", "Distance": "value[0] = P.EuclideanDistance(a, b)",
		"Normalize": "P.Normalize(dst, a)", "Mean": "value[0] = P.Mean(a)", "Variance": "value[0] = P.Variance(a)",
		"PrefixSum":  "P.CumulativeSum(dst, a)",
		"Interleave": "P.Interleave2(pairs, a, b)", "Deinterleave": "P.Deinterleave2(dst, second, long)",
	}, inPlace: map[string]string{
		"AddScaled": "P.AddScaled(a, s, b)",
	}},
	{name: "tphakala", packages: packages{intrinsic.Float32: "f32"}, anywhere: map[string]string{
		"Copysign": "P.CopySign(dst, a, b)", "Reverse": "P.Reverse(dst, a)",
		"Float32ToFloat16 float32:uint16": "f16.FromFloat32Slice(other, a)",
	}},
	{name: "tphakala", packages: packages{intrinsic.Uint16: "f16"}, anywhere: map[string]string{
		"Float16ToFloat32 uint16:float32": "P.ToFloat32Slice(other, a)",
	}},
	{name: "tphakala", packages: packages{intrinsic.Int8: "i8", intrinsic.Int16: "i16", intrinsic.Int32: "i32"}, anywhere: map[string]string{
		"Abs": "P.Abs(dst, a)", "MinMax": "value[0], value[1] = P.MinMax(a)", "Sum": "value[0] = T(P.Sum(a))",
		"Convert int8:int16": "P.ToInt16(other, a)", "Convert int8:int32": "P.ToInt32(other, a)",
		"Saturate int8:int16": "P.ToInt16(other, a)", "Saturate int8:int32": "P.ToInt32(other, a)",
		"Convert int8:float32":  "P.Dequantize(other, a, 1, 0)",
		"Convert int16:float32": "f32.Int16ToFloat32ScaleUnsafe(other, a, 1)",
		"Convert int32:float32": "f32.Int32ToFloat32ScaleUnsafe(other, a, 1)",
	}},
	{name: "tphakala", packages: packages{intrinsic.Int8: "i8", intrinsic.Int16: "i16"}, anywhere: map[string]string{
		"SumWide": "*number = int64(P.Sum(a))", "DotWide": "*number = int64(P.DotProduct(a, b))", "Dot": "value[0] = T(P.DotProduct(a, b))",
	}},
	{name: "tphakala", packages: packages{intrinsic.Int16: "i16", intrinsic.Int32: "i32"}, anywhere: map[string]string{
		"Interleave": "P.Interleave2(pairs, a, b)", "Deinterleave": "P.Deinterleave2(dst, second, long)",
	}},
	{name: "tphakala", packages: packages{intrinsic.Int32: "i32"}, anywhere: map[string]string{
		"Add": "P.Add(dst, a, b)", "Sub": "P.Sub(dst, a, b)",
	}},
	{name: "tphakala", packages: packages{intrinsic.Int8: "i8"}, anywhere: map[string]string{
		"AddSaturated": "P.AddSaturate(dst, a, b)", "AddSaturatedScalar": "P.AddScalarSaturate(dst, a, s)",
		"SubSaturated": "P.SubSaturate(dst, a, b)", "SubSaturatedScalar": "P.SubScalarSaturate(dst, a, s)",
		"Min": "P.Min(dst, a, b)", "Max": "P.Max(dst, a, b)", "ClampScalar": "P.Clamp(dst, a, s, t)",
		"Neg": "P.Neg(dst, a)", "AbsDiff": "P.AbsDiff(dst, a, b)",
	}},

	{name: "kelindar", packages: everyType("kelindar"), anywhere: map[string]string{
		"Add": "P.AddElems(dst, a, b)", "Sub": "P.SubElems(dst, a, b)", "Mul": "P.MulElems(dst, a, b)", "Div": "P.DivElems(dst, a, b)",
		"Sum": "value[0] = P.SumElems(a)", "ReduceMin": "value[0] = P.MinElems(a)", "ReduceMax": "value[0] = P.MaxElems(a)",
	}},

	vekElementWise(vekFloats, map[string]string{
		"Add": "Add(a, b)", "Sub": "Sub(a, b)", "Mul": "Mul(a, b)", "Div": "Div(a, b)",
		"AddScalar": "AddNumber(a, s)", "ScalarAdd": "AddNumber(a, s)", "SubScalar": "SubNumber(a, s)",
		"MulScalar": "MulNumber(a, s)", "ScalarMul": "MulNumber(a, s)", "DivScalar": "DivNumber(a, s)",
		"Min": "Minimum(a, b)", "Max": "Maximum(a, b)", "MinScalar": "MinimumNumber(a, s)", "MaxScalar": "MaximumNumber(a, s)",
		"Abs": "Abs(a)", "Neg": "Neg(a)", "Sqrt": "Sqrt(a)", "Round": "Round(a)", "Floor": "Floor(a)", "Ceil": "Ceil(a)",
		"Pow": "Pow(a, b)", "PrefixSum": "CumSum(a)",
	}),
	vekElementWise(packages{intrinsic.Float32: "vek32"}, map[string]string{
		"Exp": "Exp(a)", "Log": "Log(a)", "Log2": "Log2(a)", "Log10": "Log10(a)", "Sin": "Sin(a)", "Cos": "Cos(a)",
	}),
	{name: "vek", packages: packages{intrinsic.Float32: "vek32"}, apart: map[string]string{"SinCos": "P.SinCos_Into(dst, second, a)"}},
	{name: "vek", packages: vekFloats, anywhere: map[string]string{
		"Equal": "P.Eq_Into(flags, a, b)", "EqualScalar": "P.EqNumber_Into(flags, a, s)",
		"NotEqual": "P.Neq_Into(flags, a, b)", "NotEqualScalar": "P.NeqNumber_Into(flags, a, s)",
		"Less": "P.Lt_Into(flags, a, b)", "LessScalar": "P.LtNumber_Into(flags, a, s)",
		"LessEqual": "P.Lte_Into(flags, a, b)", "LessEqualScalar": "P.LteNumber_Into(flags, a, s)",
		"Greater": "P.Gt_Into(flags, a, b)", "GreaterScalar": "P.GtNumber_Into(flags, a, s)",
		"GreaterEqual": "P.Gte_Into(flags, a, b)", "GreaterEqualScalar": "P.GteNumber_Into(flags, a, s)",
		"Sum": "value[0] = P.Sum(a)", "Product": "value[0] = P.Prod(a)", "Dot": "value[0] = P.Dot(a, b)", "Mean": "value[0] = P.Mean(a)",
		"ReduceMin": "value[0] = P.Min(a)", "ReduceMax": "value[0] = P.Max(a)",
		"ArgMin": "*number = int64(P.ArgMin(a))", "ArgMax": "*number = int64(P.ArgMax(a))",
		"Norm": "value[0] = P.Norm(a)", "Distance": "value[0] = P.Distance(a, b)", "Cosine": "value[0] = P.CosineSimilarity(a, b)",
		"Fill": "P.Repeat_Into(dst, s, len(dst))", "Iota": "P.Range_Into(dst, s, s+T(len(dst)))",
		"Compress":              "*number = int64(len(P.Select_Into(dst, a, mask)))",
		"Gather":                "at := ints(indices)\nP.Gather_Into(dst, a, at)",
		"Convert float32:int32": "P.ToInt32_Into(other, a)", "Convert float32:int64": "P.ToInt64_Into(other, a)",
		"Convert float64:int32": "P.ToInt32_Into(other, a)", "Convert float64:int64": "P.ToInt64_Into(other, a)",
		"Convert float32:float64": "P.ToFloat64_Into(other, a)", "Convert float64:float32": "P.ToFloat32_Into(other, a)",
	}},
	{name: "vek", packages: everyType("vek"), anywhere: map[string]string{
		"Convert int32:float32": "vek32.FromInt32_Into(other, a)", "Convert int64:float32": "vek32.FromInt64_Into(other, a)",
		"Convert int32:float64": "P.FromInt32_Into(other, a)", "Convert int64:float64": "P.FromInt64_Into(other, a)",
		"Count": "*number = int64(P.Count(mask))",
	}},

	{name: "gonum", packages: packages{intrinsic.Float64: "floats"}, anywhere: map[string]string{
		"Add": "P.AddTo(dst, a, b)", "Sub": "P.SubTo(dst, a, b)", "Mul": "P.MulTo(dst, a, b)", "Div": "P.DivTo(dst, a, b)",
		"MulScalar": "P.ScaleTo(dst, s, a)", "ScalarMul": "P.ScaleTo(dst, s, a)", "AddScaled": "P.AddScaledTo(dst, a, s, b)",
		"Sum": "value[0] = P.Sum(a)", "Product": "value[0] = P.Prod(a)", "Dot": "value[0] = P.Dot(a, b)",
		"ReduceMin": "value[0] = P.Min(a)", "ReduceMax": "value[0] = P.Max(a)",
		"ArgMin": "*number = int64(P.MinIdx(a))", "ArgMax": "*number = int64(P.MaxIdx(a))",
		"Norm": "value[0] = P.Norm(a, 2)", "Distance": "value[0] = P.Distance(a, b, 2)", "PrefixSum": "P.CumSum(dst, a)",
		"Mean": "value[0] = stat.Mean(a, nil)", "Variance": "value[0] = stat.PopVariance(a, nil)",
	}, inPlace: map[string]string{
		"Add": "P.Add(a, b)", "Sub": "P.Sub(a, b)", "Mul": "P.Mul(a, b)", "Div": "P.Div(a, b)", "AddScaled": "P.AddScaled(a, s, b)",
		"AddScalar": "P.AddConst(s, a)", "ScalarAdd": "P.AddConst(s, a)", "SubScalar": "P.AddConst(-s, a)",
		"MulScalar": "P.Scale(s, a)", "ScalarMul": "P.Scale(s, a)",
	}},
	{name: "gonum", packages: packages{intrinsic.Float32: "blas.Implementation{}"}, anywhere: map[string]string{
		"Dot": "value[0] = P.Sdot(len(a), a, 1, b, 1)", "Norm": "value[0] = P.Snrm2(len(a), a, 1)",
	}, inPlace: map[string]string{
		"AddScaled": "P.Saxpy(len(a), s, b, 1, a, 1)", "MulScalar": "P.Sscal(len(a), s, a, 1)",
	}},
}

func everyType(name string) packages {
	all := packages{}
	for _, e := range intrinsic.Numbers.Elems() {
		all[e] = name
	}
	return all
}

// vekElementWise gives each call the two forms that do not allocate.
func vekElementWise(p packages, calls map[string]string) library {
	l := library{name: "vek", packages: p, apart: map[string]string{}, inPlace: map[string]string{}}
	for op, call := range calls {
		l.apart[op] = "P." + strings.Replace(call, "(", "_Into(dst, ", 1)
		l.inPlace[op] = "P." + strings.Replace(call, "(", "_Inplace(", 1)
	}
	return l
}

func title(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// An entrant is the source of a trial.Entrant.
type entrant struct{ Role, Name, Bind string }

// peerCases returns the peers' entrants by operation and type.
func peerCases() map[string][]entrant {
	all := map[string][]entrant{}
	functions := offered(intrinsic.InLanes)
	for _, l := range libraries {
		for _, set := range []struct {
			calls map[string]string
			guard string
		}{{l.anywhere, ""}, {l.apart, "x.Layout == trial.InPlace"}, {l.inPlace, "x.Layout != trial.InPlace"}} {
			for key, code := range set.calls {
				op, only, _ := strings.Cut(key, " ")
				i := slices.IndexFunc(functions, func(f form) bool { return f.Variant == op })
				if i < 0 {
					log.Fatalf("%s lists %s, which is not a slice function", l.name, op)
				}
				for _, in := range instances(functions[i].Record) {
					if p := l.packages[in.from]; p != "" && (only == "" || only == in.name()) {
						code := strings.ReplaceAll(replace(code, "P", p), "Elems", title(in.from.String())+"s")
						end := strings.LastIndex(code, "\n") + 1
						bind := functions[i].bind(set.guard, strings.TrimSpace(code[:end]), code[end:])
						all[op+" "+in.name()] = append(all[op+" "+in.name()], entrant{"Peer", l.name, in.concrete(bind)})
					}
				}
			}
		}
	}
	return all
}

package main

import (
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// A spelling is the call of a slice function, and a plain loop that does the same.
type spelling struct{ call, plain string }

func eachElement(dst, expr string) string {
	return fmt.Sprintf("for i := range %s {\n%[1]s[i] = %s\n}", dst, expr)
}

func fold(start, step, end string) string {
	return start + "\nfor i := range a {\n" + step + "\n}\n" + end
}

const (
	squares     = "var sum T\nfor i := range a {\nsum += a[i] * a[i]\n}\n"
	differences = "var sum T\nfor i := range a {\nd := a[i] - b[i]\nsum += d * d\n}\n"
	mean        = "var sum T\nfor i := range a {\nsum += a[i]\n}\nmean := sum / T(len(a))\n"
	root        = "T(math.Sqrt(float64(sum)))"
)

// spellings holds the functions that are not lane-wise.
var spellings = map[string]spelling{
	"MinOf":     {"lanes.MinOf(dst, a, b, c)", eachElement("dst", "min(a[i], b[i], c[i])")},
	"MaxOf":     {"lanes.MaxOf(dst, a, b, c)", eachElement("dst", "max(a[i], b[i], c[i])")},
	"IfElse":    {"lanes.IfElse(dst, a, mask, b)", "for i := range dst {\nv := b[i]\nif mask[i] {\nv = a[i]\n}\ndst[i] = v\n}"},
	"AddScaled": {"lanes.AddScaled(dst, a, b, s)", eachElement("dst", "a[i] + b[i]*s")},
	"SinCos":    {"lanes.SinCos(dst, second, a)", "for i := range dst {\nsin, cos := math.Sincos(float64(a[i]))\ndst[i], second[i] = T(sin), T(cos)\n}"},

	"Convert":           {"lanes.Convert(other, a)", eachElement("other", "D(a[i])")},
	"Saturate":          {"lanes.Saturate(other, a)", eachElement("other", "scalar.Saturate[D](a[i])")},
	"Float32ToFloat16":  {"lanes.Float32ToFloat16(other, a)", eachElement("other", "D(scalar.Float32ToFloat16(float32(a[i])))")},
	"Float16ToFloat32":  {"lanes.Float16ToFloat32(other, a)", eachElement("other", "D(scalar.Float16ToFloat32(uint16(a[i])))")},
	"Float32ToBFloat16": {"lanes.Float32ToBFloat16(other, a)", eachElement("other", "D(scalar.Float32ToBFloat16(float32(a[i])))")},
	"BFloat16ToFloat32": {"lanes.BFloat16ToFloat32(other, a)", eachElement("other", "D(scalar.BFloat16ToFloat32(uint16(a[i])))")},

	"Sum":       {"value[0] = lanes.Sum(a)", fold("var sum T", "sum += a[i]", "value[0] = sum")},
	"Product":   {"value[0] = lanes.Product(a)", fold("product := T(1)", "product *= a[i]", "value[0] = product")},
	"Dot":       {"value[0] = lanes.Dot(a, b)", fold("var sum T", "sum += a[i] * b[i]", "value[0] = sum")},
	"ReduceMin": {"value[0] = lanes.ReduceMin(a)", fold("lo := a[0]", "lo = min(lo, a[i])", "value[0] = lo")},
	"ReduceMax": {"value[0] = lanes.ReduceMax(a)", fold("hi := a[0]", "hi = max(hi, a[i])", "value[0] = hi")},
	"MinMax":    {"value[0], value[1] = lanes.MinMax(a)", fold("lo, hi := a[0], a[0]", "lo, hi = min(lo, a[i]), max(hi, a[i])", "value[0], value[1] = lo, hi")},
	"ArgMin":    {"*number = int64(lanes.ArgMin(a))", fold("best, at := a[0], 0", "if a[i] < best {\nbest, at = a[i], i\n}", "*number = int64(at)")},
	"ArgMax":    {"*number = int64(lanes.ArgMax(a))", fold("best, at := a[0], 0", "if a[i] > best {\nbest, at = a[i], i\n}", "*number = int64(at)")},
	"SumWide":   {"*number = lanes.SumWide(a)", fold("var sum int64", "sum += int64(a[i])", "*number = sum")},
	"DotWide":   {"*number = lanes.DotWide(a, b)", fold("var sum int64", "sum += int64(a[i]) * int64(b[i])", "*number = sum")},
	"Hamming":   {"*number = int64(lanes.Hamming(a, b))", fold("var sum int64", "sum += int64(scalar.OnesCount(a[i] ^ b[i]))", "*number = sum")},
	"Count":     {"*number = int64(lanes.Count(mask))", "var n int64\nfor _, set := range mask {\nif set {\nn++\n}\n}\n*number = n"},

	"Norm":            {"value[0] = lanes.Norm(a)", squares + "value[0] = " + root},
	"Distance":        {"value[0] = lanes.Distance(a, b)", differences + "value[0] = " + root},
	"SquaredDistance": {"value[0] = lanes.SquaredDistance(a, b)", differences + "value[0] = sum"},
	"Normalize":       {"lanes.Normalize(dst, a)", squares + "scale := 1 / " + root + "\n" + eachElement("dst", "a[i] * scale")},
	"Mean":            {"value[0] = lanes.Mean(a)", mean + "value[0] = mean"},
	"Variance":        {"value[0] = lanes.Variance(a)", mean + fold("sum = 0", "d := a[i] - mean\nsum += d * d", "value[0] = sum / T(len(a))")},
	"Cosine": {"value[0] = lanes.Cosine(a, b)", fold("var ab, aa, bb T", "ab, aa, bb = ab+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]",
		"value[0] = ab / T(math.Sqrt(float64(aa)*float64(bb)))")},
	"Softmax": {"lanes.Softmax(dst, a)", fold("hi := a[0]", "hi = max(hi, a[i])",
		fold("sum := 0.0", "e := math.Exp(float64(a[i] - hi))\ndst[i], sum = T(e), sum+e", "scale := T(1 / sum)\n"+eachElement("dst", "dst[i] * scale")))},

	"Reverse":      {"lanes.Reverse(dst, a)", eachElement("dst", "a[len(a)-1-i]")},
	"PrefixSum":    {"lanes.PrefixSum(dst, a)", fold("var sum T", "sum += a[i]\ndst[i] = sum", "")},
	"Compress":     {"*number = int64(lanes.Compress(dst, a, mask))", fold("n := 0", "if mask[i] {\ndst[n] = a[i]\nn++\n}", "*number = int64(n)")},
	"Gather":       {"lanes.Gather(dst, a, indices)", eachElement("dst", "a[indices[i]]")},
	"Fill":         {"lanes.Fill(dst, s)", eachElement("dst", "s")},
	"Iota":         {"lanes.Iota(dst, s)", eachElement("dst", "s + T(i)")},
	"Interleave":   {"lanes.Interleave(pairs, a, b)", "for i := range a {\npairs[2*i], pairs[2*i+1] = a[i], b[i]\n}"},
	"Deinterleave": {"lanes.Deinterleave(dst, second, long)", "for i := range dst {\ndst[i], second[i] = long[2*i], long[2*i+1]\n}"},
	"PackBits":     {"lanes.PackBits(packed, mask)", "clear(packed)\nfor i, set := range mask {\nvar bit uint8\nif set {\nbit = 1\n}\npacked[i>>3] |= bit << (i & 7)\n}"},
	"UnpackBits":   {"lanes.UnpackBits(flags, bits)", eachElement("flags", "bits[i>>3]>>(i&7)&1 != 0")},
	"MakeAligned":  {"Sink = &lanes.MakeAligned[T](x.N, 64)[0]", "Sink = &make([]T, x.N)[0]"},
}

// inMath spells a lane with package math, where that is not math.Name.
var inMath = map[string]string{
	"Rem": "math.Mod(%s)", "MulAdd": "math.FMA(%s)", "Exp10": "math.Exp(math.Ln10 * %s)",
	"Rsqrt": "1 / math.Sqrt(%s)", "Sigmoid": "1 / (1 + math.Exp(-%s))",
	"SinPi": "math.Sin(math.Pi * %s)", "CosPi": "math.Cos(math.Pi * %s)",
	"Sqrt": "", "Floor": "", "Ceil": "", "Trunc": "", "Round": "", "RoundToEven": "", "Copysign": "",
}

// lane spells one lane as a program without Lanes would. Where Go has neither
// an operator nor a function, package scalar stands in for the author's own.
func (f form) lane(e intrinsic.Elem, args []string) string {
	format, listed := inMath[f.Name]
	if f.HasOperator(e) || !listed && f.Group != intrinsic.Math {
		return replace(f.Expr(e, args...), e.String(), "T")
	}
	if format == "" {
		format = "math." + f.Name + "(%s)"
	}
	return "T(" + fmt.Sprintf(format, "float64("+strings.Join(args, "), float64(")+")") + ")"
}

// elements returns the arguments of f at index i.
func (f form) elements() []string {
	args := slices.Clone(f.args)
	for i, name := range args {
		if name != "s" && name != "t" {
			args[i] += "[i]"
		}
	}
	return args
}

func (f form) destination() string {
	if f.Result == intrinsic.Bool {
		return "flags"
	}
	return "dst"
}

func (f form) spell(e intrinsic.Elem) spelling {
	if s, ok := spellings[f.Name]; ok {
		return s
	}
	if !f.LaneWise() {
		log.Fatalf("%s has no benchmark: add it to spellings", f.Name)
	}
	return spelling{
		fmt.Sprintf("lanes.%s(%s, %s)", f.Variant, f.destination(), strings.Join(f.args, ", ")),
		eachElement(f.destination(), f.lane(e, f.elements())),
	}
}

// traits spells the trial.Traits of f.
func (f form) traits(e intrinsic.Elem) string {
	call := f.spell(e).call
	elementWise := f.Shape != intrinsic.Array
	divides := f.Name == "Div" || f.Name == "Rem"
	oneInstruction := f.LaneWise() && f.Cost == 1 && (f.Name != "Mul" || e.IsFloat())
	var traits []string
	for _, t := range []struct {
		name  string
		holds bool
	}{
		{"ElementWise", elementWise},
		{"Reusable", mentions(call, "dst") && mentions(call, "a") && (elementWise || f.Name == "PrefixSum" || f.Name == "Normalize")},
		{"Drifts", f.Group == intrinsic.Math || f.Name == "PrefixSum" || divides && (f.Name == "Rem" || !e.IsFloat()) ||
			f.Variant == "ScalarMul" && e.IsFloat() || f.Name == "Smoothstep"},
		{"Bound", oneInstruction || f.Name == "Fill" || f.Name == "Sum" || e.IsFloat() && slices.Contains([]string{"Div", "Sqrt", "Dot"}, f.Name)},
		{"Irregular", slices.Contains([]string{"Compress", "Gather", "MakeAligned"}, f.Name)},
		{"Allocates", f.Name == "MakeAligned"},
	} {
		if t.holds {
			traits = append(traits, "trial."+t.name)
		}
	}
	if traits == nil {
		return "0"
	}
	return strings.Join(traits, " | ")
}

// An instance is the types of one row. To is set for conversions.
type instance struct {
	from intrinsic.Elem
	to   string
}

func instances(r intrinsic.Record) []instance {
	var all []instance
	for _, e := range r.Types.Elems() {
		switch r.Result {
		case intrinsic.Bits, intrinsic.Chosen:
			for _, to := range targets(r, e) {
				all = append(all, instance{e, to})
			}
		default:
			all = append(all, instance{from: e})
		}
	}
	return all
}

func targets(r intrinsic.Record, from intrinsic.Elem) []string {
	switch {
	case r.Group != intrinsic.Conversion:
		return []string{""}
	case r.Result == intrinsic.Bits:
		return []string{"uint16"}
	case r.Types == 1<<from:
		return []string{"float32"}
	}
	var names []string
	for _, e := range r.Types.Elems() {
		names = append(names, e.String())
	}
	return names
}

// name is the Type of the row.
func (in instance) name() string { return strings.TrimSuffix(in.from.String()+":"+in.to, ":") }

// concrete puts the types of the row into code.
func (in instance) concrete(code string) string {
	return replace(replace(code, "T", in.from.String()), "D", in.to)
}

// A function is a generic Go function that returns a case.
type function struct {
	Name, Parameters, Type string
	Op, Group, Traits      string
	Ours, Plain            string
	Instances              []string // lists of type arguments
}

// ownSuites lists the functions whose cases are in package operations.
var ownSuites = []string{"Sort", "TopK", "DotRows", "Transpose"}

// functions shares one function among the element types that spell a form alike.
func functions() []*function {
	var all []*function
	for _, f := range offered(intrinsic.InLanes) {
		if slices.Contains(ownSuites, f.Name) {
			continue
		}
		first := len(all)
		for _, in := range instances(f.Record) {
			s := f.spell(in.from)
			g := &function{
				Name: "case" + f.Variant, Op: f.Variant, Group: string(f.Group), Traits: f.traits(in.from), Type: "trial.NameOf[T]()",
				Ours: f.bind("", "", s.call), Plain: f.bind("", "", strings.TrimSpace(s.plain)),
			}
			i := slices.IndexFunc(all[first:], func(h *function) bool { return h.Plain == g.Plain && h.Traits == g.Traits })
			if i >= 0 {
				g = all[first+i]
			} else {
				if len(all) > first {
					g.Name += "OfFloats"
				}
				all = append(all, g)
			}
			g.Instances = append(g.Instances, strings.ReplaceAll(in.name(), ":", ", "))
		}
		for _, g := range all[first:] {
			g.Parameters = "T " + union(g.Instances, 0)
			if mentions(g.Ours, "D") {
				g.Parameters += ", D " + union(g.Instances, 1)
				g.Type += ` + ":" + trial.NameOf[D]()`
			}
		}
	}
	return all
}

// union spells a constraint for one column of the lists of type arguments.
func union(instances []string, column int) string {
	var types []string
	for _, list := range instances {
		if t := strings.Split(list, ", ")[column]; !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	return strings.Join(types, " | ")
}

// offered returns every form of the operations of a package.
func offered(in intrinsic.Packages) []form {
	var all []form
	for _, r := range intrinsic.All() {
		if r.Packages.Has(in) && !r.Withdrawn {
			all = append(all, forms(r)...)
		}
	}
	return all
}

package main

import (
	"cmp"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// methodLanes is the width whose methods are timed. It is the only one that has the swizzles and Cross.
const methodLanes = 4

var stems = []string{"Char", "UChar", "Short", "UShort", "Int", "UInt", "Long", "ULong", "Float", "Double"}

func elemNamed(name string) intrinsic.Elem {
	for _, e := range intrinsic.Numbers.Elems() {
		if e.String() == name {
			return e
		}
	}
	panic("no element type " + name)
}

// vector names the type of so many lanes, which for one lane is the element type.
func vector(e intrinsic.Elem, lanes int) string {
	if lanes == 1 {
		return e.String()
	}
	return fmt.Sprint("vec.", stems[e], lanes)
}

// A method is the call of one that is not lane-wise, on the vectors A and B. The
// lanes of its result are in terms of those of the operands: p0, p1, q0 and so on.
type method struct {
	call, lanes string
	mathgl      string // the same with that library
}

const (
	dot  = "p0*q0 + p1*q1 + p2*q2 + p3*q3"
	norm = "T(math.Sqrt(float64(p0*p0 + p1*p1 + p2*p2 + p3*p3)))"

	masked = "var r [4]T\nfor j, set := range mask[4*i:][:4] {\nif set {\nr[j] = p[j]\n}\n}\nr[0]; r[1]; r[2]; r[3]"
)

// everyLane spells four lanes, with the number of each in place of #.
func everyLane(lane string) string {
	lanes := make([]string, methodLanes)
	for i := range lanes {
		lanes[i] = strings.ReplaceAll(lane, "#", fmt.Sprint(i))
	}
	return strings.Join(lanes, "; ")
}

// methods uses K for a vector of indices below 4, M for a mask, and W for the type of a wide result.
var methods = map[string]method{
	"Sum":       {call: "A.Sum()", lanes: "p0 + p1 + p2 + p3"},
	"Product":   {call: "A.Product()", lanes: "p0 * p1 * p2 * p3"},
	"ReduceMin": {call: "A.ReduceMin()", lanes: "min(p0, p1, p2, p3)"},
	"ReduceMax": {call: "A.ReduceMax()", lanes: "max(p0, p1, p2, p3)"},
	"Dot":       {"A.Dot(B)", dot, "A.Dot(B)"},
	"Norm":      {"A.Norm()", norm, "A.Len()"},
	"Distance":  {"A.Distance(B)", "p0, p1, p2, p3 = p0-q0, p1-q1, p2-q2, p3-q3\n" + norm, "A.Sub(B).Len()"},
	"Normalize": {"A.Normalize()", "n := " + norm + "\np0 / n; p1 / n; p2 / n; p3 / n", "A.Normalize()"},
	"Cross":     {"A.Cross(B)", "p1*q2 - p2*q1; p2*q0 - p0*q2; p0*q1 - p1*q0; 0", "A.Vec3().Cross(B.Vec3()).Vec4(0)"},
	"Count":     {call: "T(M.Count())", lanes: "var n T\nfor _, set := range mask[4*i:][:4] {\nif set {\nn++\n}\n}\nn"},

	"Shuffle":      {call: "A.Shuffle(K)", lanes: "p[k0&3]; p[k1&3]; p[k2&3]; p[k3&3]"},
	"Shuffle2":     {call: "A.Shuffle2(B, K)", lanes: "both := [...]T{p0, p1, p2, p3, q0, q1, q2, q3}\nboth[k0&7]; both[k1&7]; both[k2&7]; both[k3&7]"},
	"Swizzle":      {call: "A.Swizzle(2, 0, 3, 1)", lanes: "p2; p0; p3; p1"},
	"XY":           {call: "A.XY()", lanes: "p0; p1"},
	"ZW":           {call: "A.ZW()", lanes: "p2; p3"},
	"XYZ":          {call: "A.XYZ()", lanes: "p0; p1; p2"},
	"Even":         {call: "A.Even()", lanes: "p0; p2"},
	"Odd":          {call: "A.Odd()", lanes: "p1; p3"},
	"InterleaveLo": {call: "A.InterleaveLo(B)", lanes: "p0; q0; p1; q1"},
	"InterleaveHi": {call: "A.InterleaveHi(B)", lanes: "p2; q2; p3; q3"},
	"Slide":        {call: "A.Slide(B, 1)", lanes: "p1; p2; p3; q0"},
	"Reverse":      {call: "A.Reverse()", lanes: "p3; p2; p1; p0"},
	"PrefixSum":    {call: "A.PrefixSum()", lanes: "p0; p0 + p1; p0 + p1 + p2; p0 + p1 + p2 + p3"},
	"Gather":       {call: "vec.GatherV(a, K)", lanes: "a[k0]; a[k1]; a[k2]; a[k3]"},
	"Lookup":       {call: "K.Lookup(vec.LoadUChar16(a))", lanes: "a[k0]; a[k1]; a[k2]; a[k3]"},
	"Compress": {call: "A.Compress(M)",
		lanes: "var kept [4]T\nn := 0\nfor j, set := range mask[4*i:][:4] {\nif set {\nkept[n&3] = p[j]\nn++\n}\n}\nkept[0]; kept[1]; kept[2]; kept[3]"},
	"Expand": {call: "A.Expand(M)",
		lanes: "var r [4]T\nn := 0\nfor j, set := range mask[4*i:][:4] {\nif set {\nr[j] = p[n&3]\nn++\n}\n}\nr[0]; r[1]; r[2]; r[3]"},
	"LoadMasked":  {call: "vec.LoadVMasked(a[4*i:], M)", lanes: masked},
	"StoreMasked": {call: "A.StoreMasked(out[4*i:], M)", lanes: masked},
	"Scatter":     {call: "A.Scatter(out[4*i:], K)", lanes: "var r [4]T\nr[k0&3], r[k1&3], r[k2&3], r[k3&3] = p0, p1, p2, p3\nr[0]; r[1]; r[2]; r[3]"},

	"Ldexp": {call: "A.Ldexp(K.ConvertToInt32())", lanes: everyLane("T(math.Ldexp(float64(p#), int(k#)))")},
	"Frexp": {call: "first(A.Frexp())", lanes: everyLane("T(first(math.Frexp(float64(p#))))")},
	"GaloisFieldAffineTransform": {call: "A.GaloisFieldAffineTransform(0xf1e3c78f1f3e7cf8, 0x63)",
		lanes: everyLane("scalar.GaloisFieldAffineTransform(p#, 0xf1e3c78f1f3e7cf8, 0x63)")},
	"CarrylessMultiplyEven": {call: "A.CarrylessMultiplyEven(B)",
		lanes: "h0, l0 := scalar.CarrylessMultiply(p0, q0)\nh1, l1 := scalar.CarrylessMultiply(p2, q2)\nl0; h0; l1; h1"},
	"CarrylessMultiplyOdd": {call: "A.CarrylessMultiplyOdd(B)",
		lanes: "h0, l0 := scalar.CarrylessMultiply(p1, q1)\nh1, l1 := scalar.CarrylessMultiply(p3, q3)\nl0; h0; l1; h1"},

	"AddPairsWide":    {call: "A.AddPairsWide()", lanes: "W(p0) + W(p1); W(p2) + W(p3)"},
	"DotProductPairs": {call: "A.DotProductPairs(B)", lanes: "W(p0)*W(q0) + W(p1)*W(q1); W(p2)*W(q2) + W(p3)*W(q3)"},
	"DotProductQuads": {call: "A.DotProductQuads(B)",
		lanes: "W(p0)*W(q0) + W(p1)*W(q1) + W(p2)*W(q2) + W(p3)*W(q3); W(p4)*W(q4) + W(p5)*W(q5) + W(p6)*W(q6) + W(p7)*W(q7)"},
}

func methodCases() []row {
	var rows []row
	for _, f := range offered(intrinsic.InVec) {
		if f.Variant != f.Name {
			continue
		}
		m, listed := methods[f.Name]
		switch {
		case listed:
			for _, e := range f.Types.Elems() {
				rows = append(rows, f.acrossLanes(m, e))
			}
		case !f.Packages.Has(intrinsic.InLanes) && f.Group == intrinsic.Conversion:
			for _, e := range f.Types.Elems() {
				rows = append(rows, f.reinterpretation(e))
			}
		case f.Shape == intrinsic.Array:
			log.Fatalf("%s has no benchmark: add it to methods", f.Name)
		default:
			for _, in := range instances(f.Record) {
				rows = append(rows, f.eachLane(in))
			}
		}
	}
	return rows
}

// overVectors spells a Bind that runs a statement on each vector. An operand A
// stands for element i of the buffer a, seen as the type that views gives it.
func (f form) overVectors(in instance, setup, statement string, views map[string]string) string {
	var lines []string
	first := ""
	for _, name := range []string{"dst", "second", "other", "flags", "out", "a", "b", "c", "k", "mask"} {
		if operand := title(name); mentions(statement, operand) {
			first = cmp.Or(first, "v"+name)
			statement = replace(statement, operand, "v"+name+"[i]")
			lines = append(lines, fmt.Sprintf("v%s := %s", name, fmt.Sprintf(cmp.Or(views[name], views[""]), name)))
		}
	}
	setup = strings.TrimSpace(setup + "\n" + strings.Join(lines, "\n"))
	return in.concrete(f.bind("", setup, "for i := range "+first+" {\n"+statement+"\n}"))
}

func view(typ string) string { return "trial.View[" + typ + "](%s)" }

func mathgl(e intrinsic.Elem) string { return fmt.Sprintf("mgl%d.Vec4", 8*e.Size()) }

func (f form) eachLane(in instance) row {
	views := map[string]string{"": view(vector(in.from, methodLanes)), "mask": "masksOf(%s)", "flags": "masksFor(x, %s)"}
	name, dst := f.Name, title(f.destination())
	if f.Result == intrinsic.Pair {
		dst += ", Second"
	}
	if in.to != "" {
		name, dst, views["other"] = name+"To"+title(in.to), "Other", view(vector(elemNamed(in.to), methodLanes))
	}
	switch f.Name {
	case "Float32ToFloat16":
		name, views["other"] = "ConvertToHalf", view("vec.Half4")
	case "Float16ToFloat32":
		name, views["a"] = "ConvertToFloat32", view("vec.Half4")
	}
	var args []string
	for _, arg := range f.args[1:] {
		args = append(args, title(arg))
	}
	statement := fmt.Sprintf("%s = A.%s(%s)", dst, name, strings.Join(args, ", "))
	r := row{Op: f.Name, Type: in.name(), Beside: true, Entrants: []entrant{{Role: "Ours", Bind: f.overVectors(in, "", statement, views)}}}
	if in.from.IsFloat() && (f.Name == "Add" || f.Name == "Sub") {
		r.Entrants = append(r.Entrants, entrant{"Peer", "mathgl", f.overVectors(in, "", statement, map[string]string{"": view(mathgl(in.from))})})
	}
	return r
}

// reinterpretation compares a method that keeps the bits with a loop that copies them.
func (f form) reinterpretation(e intrinsic.Elem) row {
	name, to, lanes := f.Name, e.Unsigned(), methodLanes
	switch f.Name {
	case "BitsTo":
		to = elemNamed(strings.TrimPrefix(e.String(), "u"))
		name += title(to.String())
	case "Reshape":
		if to = intrinsic.Uint8; e == to {
			to = intrinsic.Uint16
		}
		name, lanes = "ReshapeTo"+title(to.String())+"s", lanes*e.Size()/to.Size()
	}
	in, views := instance{from: e}, map[string]string{"a": view(vector(e, methodLanes)), "dst": view(vector(to, lanes))}
	return row{Op: f.Name, Type: e.String(), Entrants: []entrant{
		{Role: "Ours", Bind: f.overVectors(in, "", "Dst = A."+name+"()", views)},
		{Role: "Plain", Bind: in.concrete(f.bind("", "", eachElement("dst", "a[i]")))},
	}}
}

var laneName = regexp.MustCompile(`\b[pqk]\d\b`)

func (f form) acrossLanes(m method, e intrinsic.Elem) row {
	width, result := methodLanes, e
	if f.Name == "DotProductQuads" {
		width = 8 // four lanes would give one
	}
	end := strings.LastIndex(m.lanes, "\n") + 1
	lanes := strings.Split(m.lanes[end:], "; ")
	if f.Result == intrinsic.Wide {
		result = elemNamed(fmt.Sprint(strings.TrimRight(e.String(), "0123456789"), 8*e.Size()*width/len(lanes)))
	}
	setup := fmt.Sprintf(`out := trial.Output[%s](x, "out", x.N/%d*%d)`, result, width, len(lanes))
	if mentions(m.call, "K") {
		setup += fmt.Sprintf("\nk := trial.Input[%s](x, \"k\", x.N, trial.Domain{Hi: 4})", e.Unsigned())
	}
	in := instance{from: e}
	bind := func(statement, operand, indices, out string) string {
		return f.overVectors(in, setup, statement, map[string]string{"": view(operand), "k": view(indices), "out": view(out), "mask": "masksOf(%s)"})
	}
	name := fmt.Sprint(stems[e], width)
	call := strings.NewReplacer("GatherV", "Gather"+name, "LoadV", "Load"+name).Replace(replace(m.call, "M", "Mask"))
	if !mentions(call, "out") {
		call = "Out = " + call
	}
	r := row{Op: f.Name, Type: e.String()}
	r.Entrants = append(r.Entrants, entrant{Role: "Ours",
		Bind: bind(call, vector(e, width), vector(e.Unsigned(), width), vector(result, len(lanes)))})

	// The plain loop loads the lanes that it needs into variables.
	var names, loads, stores []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(laneName.FindAllString(m.lanes, -1)))) {
		names, loads = append(names, name), append(loads, fmt.Sprintf("%s[%c]", map[byte]string{'p': "A", 'q': "B", 'k': "K"}[name[0]], name[1]))
	}
	for i := range lanes {
		stores = append(stores, fmt.Sprintf("Out[%d]", i))
	}
	plain := replace(replace(m.lanes[:end]+strings.Join(stores, ", ")+" = "+strings.Join(lanes, ", "), "p", "A"), "W", result.String())
	if names != nil {
		plain = strings.Join(names, ", ") + " := " + strings.Join(loads, ", ") + "\n" + plain
	}
	array := func(e intrinsic.Elem, n int) string { return fmt.Sprintf("[%d]%s", n, e) }
	r.Entrants = append(r.Entrants, entrant{Role: "Plain", Bind: bind(plain, array(e, width), array(e.Unsigned(), width), array(result, len(lanes)))})

	if m.mathgl != "" && e.IsFloat() {
		out := e.String()
		if len(lanes) > 1 {
			out = mathgl(e)
		}
		r.Entrants = append(r.Entrants, entrant{"Peer", "mathgl", bind("Out = "+m.mathgl, mathgl(e), "", out)})
	}
	return r
}

// A vectorType is one of package vec.
type vectorType struct {
	Name, Elem   string
	Lanes, Bytes int
}

func vectorTypes() []vectorType {
	var all []vectorType
	for _, e := range intrinsic.Numbers.Elems() {
		for _, lanes := range []int{2, 3, 4, 8, 16, 32, 64} {
			if lanes <= 16 || lanes*e.Size() <= 64 {
				all = append(all, vectorType{fmt.Sprint(stems[e], lanes), e.String(), lanes, lanes * e.Size()})
			}
		}
	}
	return all
}

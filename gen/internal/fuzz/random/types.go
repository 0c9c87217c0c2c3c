package random

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/vectype"
	"github.com/lanes/lanes/intrinsic"
)

// A typ is a type that a kernel may use.
type typ struct {
	name    string   // as the kernel spells it
	classes []string // that the grammar may call it, besides its name
	elem    intrinsic.Elem
	lanes   int
	mask    *typ
	twin    *typ // the unsigned vector
}

func (t *typ) is(class string) bool { return t.name == class || slices.Contains(t.classes, class) }

func (t *typ) bits() int { return 8 * t.elem.Size() }

// limits are the least and greatest values of an integer type.
func (t *typ) limits() (least int64, greatest uint64) {
	if greatest = ^uint64(0) >> (64 - t.bits()); t.elem.IsSigned() {
		return -1 << (t.bits() - 1), greatest >> 1
	}
	return 0, greatest
}

// function spells a function of a vector type, such as vec.LoadInt4 for "Load".
func (t *typ) function(verb string) string { return strings.Replace(t.name, ".", "."+verb, 1) }

func number(name string, e intrinsic.Elem) *typ {
	t := &typ{name: name, elem: e, classes: []string{"number", "integer"}}
	switch {
	case e.IsFloat():
		t.classes[1] = "float"
	case e.IsSigned():
		t.classes = append(t.classes, "signed")
	}
	return t
}

func (g *Grammar) declare(t *typ) {
	g.types, g.byName[t.name] = append(g.types, t), t
}

// addScalars adds the number types, and each lane-wise function of package scalar.
func (g *Grammar) addScalars() {
	g.declare(&typ{name: "bool"})
	g.declare(number("int", intrinsic.Int64))
	g.declare(number("uint", intrinsic.Uint64))
	for _, e := range intrinsic.Numbers.Elems() {
		g.declare(number(e.String(), e))
		for _, row := range intrinsic.All() {
			if !row.LaneWise() || !row.Types.Has(e) || row.HasOperator(e) || row.Result == intrinsic.Pair {
				continue
			}
			result, operand := e.String(), operandOf(row.Name, e.String())
			if row.Result == intrinsic.Bool {
				result = "bool"
			}
			g.addOperation(row.Name, result, e.String(), row.Expr(e, slices.Repeat([]string{operand}, row.ParamCount)...))
		}
	}
}

// operandOf is the grammar's text for an operand of the named operation.
func operandOf(operation, typeName string) string {
	for _, readsNaN := range []string{"Signbit", "Copysign", "ToBits", "ToHalf"} {
		if strings.Contains(operation, readsNaN) {
			return "${tame " + typeName + "}"
		}
	}
	return "${x " + typeName + "}"
}

// addOperation adds a way to make a result, for the kernels that use either type.
func (g *Grammar) addOperation(name, result, operand, text string) {
	weight := 0.4
	if row, _ := intrinsic.Lookup(strings.ReplaceAll(name, "Scalar", "")); row.Group == intrinsic.Math || row.Name == "Rem" {
		weight = 0.04 // They are long, and so slow to compile.
	}
	if strings.Contains(operand, ".") {
		weight *= 2.5
	}
	g.operations[result] = append(g.operations[result], alternative{weight: weight, lines: []string{text}, needs: g.byName[operand]})
}

func spell(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// addVectors adds the vector, mask and half types of some packages, and their methods.
func (g *Grammar) addVectors(packages []*types.Package) {
	var all []*types.Named
	byShape := map[vectype.Type]*typ{}
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			object, isType := p.Scope().Lookup(name).(*types.TypeName)
			if !isType {
				continue
			}
			if shape, ok := vectype.Of(object.Type()); ok {
				class := map[vectype.Kind]string{vectype.Vector: "vector", vectype.Mask: "mask", vectype.Half: "half"}[shape.Kind]
				byShape[shape] = &typ{name: spell(object.Type()), classes: []string{class}, elem: shape.Elem, lanes: shape.Lanes}
				g.declare(byShape[shape])
				all = append(all, object.Type().(*types.Named))
			}
		}
	}
	for _, named := range all {
		t := g.byName[spell(named)]
		t.mask = byShape[vectype.Type{Kind: vectype.Mask, Elem: intrinsic.Uint8, Lanes: t.lanes}]
		t.twin = byShape[vectype.Type{Kind: vectype.Vector, Elem: t.elem.Unsigned(), Lanes: t.lanes}]
		if t.elem.IsFloat() {
			t.classes = append(t.classes, "floats")
		} else {
			t.classes = append(t.classes, "integers")
		}
		for method := range named.Methods() {
			g.addMethod(t, method)
		}
	}
}

// addMethod adds a method that takes and gives only values.
func (g *Grammar) addMethod(receiver *typ, method *types.Func) {
	name, sig := method.Name(), method.Signature()
	if !method.Exported() || sig.Results().Len() != 1 || g.byName[spell(sig.Results().At(0).Type())] == nil {
		return
	}
	panics := !receiver.elem.IsFloat() && (strings.Contains(name, "Div") || strings.Contains(name, "Rem"))
	var args []string
	for p := range sig.Params().Variables() {
		switch t := spell(p.Type()); {
		case t == "int":
			args, panics = append(args, "${lane "+receiver.name+"}"), true
		case sig.Variadic():
			args = append(args, operandOf(name, receiver.name), operandOf(name, receiver.name))
		case g.byName[t] == nil:
			return
		case g.byName[t].is("integer"):
			args = append(args, "${operand "+t+"}")
		default:
			args = append(args, operandOf(name, t))
		}
	}
	text := fmt.Sprintf("%s.%s(%s)", operandOf(name, receiver.name), name, strings.Join(args, ", "))
	if panics {
		text = "!" + text
	}
	g.addOperation(name, spell(sig.Results().At(0).Type()), receiver.name, text)
}

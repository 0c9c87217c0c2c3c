package generic

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// An expr is a Go expression.
type expr struct {
	text string
	prec int // of its outermost operator
	// untyped is its text as an untyped constant, if Go takes it for a constant.
	untyped string
	terms   []expr // of a chain of && or of ||
}

func primary(format string, args ...any) expr {
	return expr{text: fmt.Sprintf(format, args...), prec: token.HighestPrec}
}

func unary(op string, x expr) expr {
	return expr{text: op + x.within(token.HighestPrec), prec: token.UnaryPrec}
}

func binary(x expr, op token.Token, y expr) expr {
	prec := op.Precedence()
	return expr{text: x.within(prec) + " " + op.String() + " " + y.within(prec+1), prec: prec}
}

// logical is x && y or x || y. It leaves out a repeated term, which would fail the go vet in go test.
func logical(x expr, op token.Token, y expr) expr {
	var terms []expr
	for _, operand := range []expr{x, y} {
		if operand.prec != op.Precedence() {
			operand.terms = []expr{operand}
		}
		for _, term := range operand.terms {
			if !slices.ContainsFunc(terms, func(e expr) bool { return e.text == term.text }) {
				terms = append(terms, term)
			}
		}
	}
	chain := terms[0]
	for i, term := range terms[1:] {
		chain = binary(chain, op, term)
		chain.terms = terms[:i+2]
	}
	return chain
}

func call(name string, args ...expr) expr { return primary("%s(%s)", name, join(args)) }

func join(list []expr) string { return strings.Join(terse.Map(list, expr.String), ", ") }

func (e expr) String() string { return e.text }

// within is e as an operand that must bind at least as tightly as prec.
func (e expr) within(prec int) string {
	if e.prec < prec {
		return "(" + e.text + ")"
	}
	return e.text
}

// bare is e where its type follows from the context.
func (e expr) bare() expr {
	e.text = cmp.Or(e.untyped, e.text)
	return e
}

var (
	operators = map[ir.Op]token.Token{
		ir.Add: token.ADD, ir.Sub: token.SUB, ir.Mul: token.MUL, ir.Div: token.QUO, ir.Rem: token.REM,
		ir.And: token.AND, ir.Or: token.OR, ir.Xor: token.XOR, ir.AndNot: token.AND_NOT,
		ir.ShiftLeft: token.SHL, ir.ShiftRight: token.SHR,
		ir.Equal: token.EQL, ir.NotEqual: token.NEQ, ir.Less: token.LSS, ir.LessEqual: token.LEQ,
	}
	mirrors   = map[token.Token]token.Token{token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ}
	opposites = map[token.Token]token.Token{token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.LEQ: token.GTR}
)

// use is v as an operand.
func (fn *function) use(v *ir.Value) expr {
	if fn.isInline(v) {
		return fn.compute(v)
	}
	return primary("%s", fn.variable(v))
}

// variable is the name of the variable that holds v.
func (fn *function) variable(v *ir.Value) string {
	if v = fn.leader(v); fn.names[v] == "" {
		fn.names[v] = fn.scope.Declare(v.Name)
	}
	fn.touched = append(fn.touched, v)
	return fn.names[v]
}

// opaque is e, but not as a constant.
func (fn *function) opaque(e expr) expr {
	if e.untyped == "" {
		return e
	}
	return call(fn.pkg.Qualify(gofile.Support, "Var"), e)
}

// compute is the expression that defines v.
func (fn *function) compute(v *ir.Value) expr {
	switch v.Op {
	case ir.Const:
		if v.Kind() == ir.Ref {
			return fn.zeroRef(v.Go)
		}
		return fn.constant(v.Kind(), v.Bits[0])
	case ir.Param:
		return primary("%s", fn.params[v.Int])
	case ir.Local, ir.Table, ir.Element, ir.Field, ir.Load, ir.Reslice, ir.Recast:
		return fn.memory(v)
	}
	args := fn.operandsOf(v)
	scalar := func(name string) string { return fn.pkg.Qualify(gofile.Scalar, name) }
	switch v.Op {
	case ir.Len, ir.Cap:
		return call(strings.ToLower(string(v.Op)), args...)
	case ir.Min, ir.Max:
		if builtin := strings.ToLower(string(v.Op)); !fn.pkg.Hides(builtin) {
			return call(builtin, args[0].bare(), args[1].bare())
		}
		return call(scalar(string(v.Op)+"Of"), args...)
	case ir.Address:
		return call("int64", call("uintptr", call(fn.pkg.Qualify("unsafe", "Pointer"), args...)))
	case ir.Neg:
		return unary("-", args[0])
	case ir.Not:
		if v.Kind() == ir.Bool {
			return unary("!", args[0])
		}
		return unary("^", args[0])
	case ir.Select:
		name := fn.pkg.Qualify(gofile.Support, "Select")
		if v.Kind() == ir.Ref {
			name += "[" + fn.typeOf(v) + "]"
		}
		return call(name, args...)
	case ir.Bitcast:
		return fn.bitcast(v.Kind(), v.Args[0].Kind(), args[0])
	case ir.Convert, ir.Saturate:
		if v.Op == ir.Convert && !truncates(v) {
			return call(v.Kind().String(), args...)
		}
		name := scalar(string(v.Op))
		if v.Kind() == ir.Int || v.Kind() == ir.Uint {
			name = fn.pkg.Qualify(gofile.Support, "Convert")
		}
		return call(name+"["+v.Kind().String()+"]", args...)
	}
	if op, ok := operators[v.Op]; ok && !v.IsDerived() {
		return fn.operate(v, op, args[0], args[1])
	}
	if e, ok := fn.standard(v, args); ok {
		return e
	}
	if !v.Op.Is(ir.LaneWise) {
		panic(fmt.Sprintf("%s is not portable code", v.Describe()))
	}
	return call(scalar(string(v.Op)), args...)
}

// operandsOf is the operands of v, of which at least one is no constant: Go
// would compute the result exactly, and reject an overflow.
func (fn *function) operandsOf(v *ir.Value) []expr {
	args := terse.Map(v.Args, fn.use)
	if !slices.ContainsFunc(args, func(e expr) bool { return e.untyped == "" }) {
		args[0] = fn.opaque(args[0])
	}
	return args
}

func (fn *function) operate(v *ir.Value, op token.Token, x, y expr) expr {
	right := v.Args[1]
	switch k := right.Kind(); {
	case k == ir.Bool && op == token.AND_NOT:
		return logical(x, token.LAND, unary("!", y))
	case k == ir.Bool && op == token.AND:
		return logical(x, token.LAND, y)
	case k == ir.Bool && op == token.OR:
		return logical(x, token.LOR, y)
	case k == ir.Bool:
		return binary(x, terse.If(op == token.XOR, token.NEQ, op), y)
	case op == token.SHL || op == token.SHR:
		if x.text == x.untyped { // It would take the type that the result is converted to.
			x = call(v.Kind().String(), x)
		}
		return binary(x, op, fn.shiftCount(right, y))
	case mirrors[op] != token.ILLEGAL && x.untyped != "":
		return binary(y, mirrors[op], x.bare())
	case (op == token.QUO || op == token.REM) && right.Op == ir.Const && right.Bits[0] == 0:
		y = fn.opaque(y)
	}
	if isProduct(v) {
		return call(v.Kind().String(), binary(x.bare(), op, y.bare()))
	}
	return binary(x.bare(), op, y.bare())
}

// shiftCount reads a count as unsigned. go vet objects to a constant one that shifts everything out.
func (fn *function) shiftCount(count *ir.Value, e expr) expr {
	k := count.Kind()
	if n, known := count.ConstBits(); known && n < uint64(k.Bits()) {
		if (k == ir.Int || k == ir.Uint) && n >= 32 {
			return fn.opaque(e)
		}
		return e.bare()
	}
	if e = fn.opaque(e); k.IsSigned() {
		return call(k.Unsigned().String(), e)
	}
	return e
}

func (fn *function) bitcast(to, from ir.Kind, e expr) expr {
	if from.IsFloat() {
		e = call(fn.pkg.Qualify("math", fmt.Sprintf("Float%dbits", from.Bits())), e)
		from = from.Unsigned()
	}
	if to.IsFloat() {
		return call(fn.pkg.Qualify("math", fmt.Sprintf("Float%dfrombits", to.Bits())), fn.bitcast(to.Unsigned(), from, e))
	}
	if from != to {
		return call(to.String(), e)
	}
	return e
}

// negated is the opposite of the condition v.
func (fn *function) negated(v *ir.Value) expr {
	if fn.isInline(v) {
		op := operators[v.Op]
		switch {
		case v.Op == ir.Not:
			return fn.use(v.Args[0])
		case v.Op.Is(ir.Compares) && (op == token.EQL || op == token.NEQ || !v.Args[0].Kind().IsFloat()):
			args := fn.operandsOf(v)
			return fn.operate(v, opposites[op], args[0], args[1])
		}
	}
	return unary("!", fn.use(v))
}

// typeOf spells the type of a variable for v. That of a Ref takes any Ref with the same underlying type.
func (fn *function) typeOf(v *ir.Value) string {
	if v.Kind() == ir.Ref {
		return fn.pkg.Type(v.Go.Underlying())
	}
	return v.Kind().String()
}

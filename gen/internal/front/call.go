package front

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
)

func (t *translator) call(c *ssa.Call) value {
	if builtin, ok := c.Call.Value.(*ssa.Builtin); ok {
		return t.builtin(builtin.Name(), c)
	}
	var callee closure
	args, dynamic := t.getAll(c.Call.Args), c.Call.Method != nil
	if method := c.Call.Method; method != nil {
		box := t.unbox(c.Call.Value)
		callee.fn, args = t.ssa.LookupMethod(box.typ, method.Pkg(), method.Name()), append([]value{box.content}, args...)
	} else {
		switch fn := t.get(c.Call.Value).(type) {
		case *ssa.Function:
			callee.fn = fn
		case *closure:
			callee = *fn
		case beginning:
			t.begin(args)
			return nil
		case special:
			t.refuse("%s", t.single(args[0]).Symbol.Data)
		default:
			t.refuse(noFunctions)
		}
	}
	if result := t.known(callee.fn, args, c.Pos()); result != nil {
		return result
	}
	if callee.fn.Blocks == nil {
		t.refuse("it calls %s%s", t.nameOf(callee.fn), adviceOn(callee.fn))
	}
	results := t.inline(callee.fn, args, callee.bindings, dynamic)
	if len(results) == 1 {
		return results[0]
	}
	return results
}

func adviceOn(fn *ssa.Function) string {
	if object := fn.Object(); object != nil && object.Pkg() != nil && object.Pkg().Path() == gofile.Root {
		return ", which is vector code by itself"
	}
	return ", which cannot be inlined"
}

// known translates a call of a function that the compiler knows by name. It returns nil for any other.
func (t *translator) known(fn *ssa.Function, args []value, site token.Pos) value {
	object, ok := fn.Object().(*types.Func)
	if !ok || object.Pkg() == nil {
		return nil
	}
	c := &call{translator: t, name: object.Name(), site: site, values: args, signature: fn.Signature}
	if pattern, vector := vectorFunction(object); vector != nil && fn.Blocks == nil {
		return c.vector(pattern, vector)
	}
	if receiver := object.Signature().Recv(); receiver != nil {
		return c.builder(receiver.Type())
	}
	switch object.Pkg().Path() {
	case gofile.Scalar:
		return c.scalar()
	case gofile.Root:
		if t.request.Sketch {
			return c.sketch()
		}
	case "math":
		return c.math(object)
	case "math/bits":
		return c.bits()
	case "strings":
		return c.strings()
	}
	return nil
}

// A call is a call of a known function. A receiver is its first argument.
type call struct {
	*translator
	name      string
	site      token.Pos // of the opening bracket
	values    []value
	signature *types.Signature
	self      types.Type // the vector, mask or half type that the function belongs to
}

func (c *call) arg(i int) *ir.Value { return c.single(c.values[i]) }

func (c *call) args() (args []*ir.Value) {
	for i := range c.values {
		args = append(args, c.arg(i))
	}
	return args
}

// result is the type of the first result.
func (c *call) result() ir.Type { return c.irType(c.signature.Results().At(0).Type()) }

// foldAll combines the first argument with each of the variadic ones.
func (c *call) foldAll(op ir.Op) value {
	typ := c.signature.Results().At(0).Type()
	total := c.arg(0)
	if rest, ok := c.values[1].(*variable); ok {
		for _, part := range rest.parts {
			total = c.Op(op, total, c.single(c.load(part, typ)))
		}
		return total
	}
	rest, running := c.arg(1), c.NewVar(total)
	c.times(c.length(rest), func(i *ir.Value) {
		c.Set(running, c.Op(op, c.Get(running), c.single(c.load(c.element(rest, i, true), typ))))
	})
	return c.Get(running)
}

func (t *translator) builtin(name string, c *ssa.Call) value {
	if result := t.unsafeBuiltin(name, c); result != nil {
		return result
	}
	args := c.Call.Args
	switch name {
	case "len", "cap":
		if n := partsOf(pointee(args[0].Type())); n >= 0 {
			return t.integer(n)
		}
		if name == "cap" {
			return t.Typed(ir.Cap, intType, t.operand(args[0]))
		}
		return t.length(t.operand(args[0]))
	case "min", "max":
		if isString(c.Type()) {
			t.refuse(noStringComparison)
		}
		total := t.operand(args[0])
		for _, arg := range args[1:] {
			total = t.Op(map[string]ir.Op{"min": ir.Min, "max": ir.Max}[name], total, t.operand(arg))
		}
		return total
	case "copy":
		return t.copySlice(t.operand(args[0]), t.operand(args[1]), ir.ElemOf(args[0].Type()))
	case "clear":
		s, elem := t.operand(args[0]), ir.ElemOf(args[0].Type())
		zero := t.zero(elem)
		t.times(t.length(s), func(i *ir.Value) { t.store(t.element(s, i, true), elem, zero) })
		return nil
	case "ssa:wrapnilchk":
		return t.get(args[0])
	case "ssa:deferstack":
		return unusable{typ: c.Type()}
	case "append":
		return t.appendTo(c)
	case "real":
		return t.get(args[0]).(aggregate)[0]
	case "imag":
		return t.get(args[0]).(aggregate)[1]
	case "complex":
		return aggregate(t.getAll(args))
	}
	panic(refusal("it calls " + name))
}

// sizeOf is unsafe.Sizeof of a type argument.
func (t *translator) sizeOf(typ types.Type) *ir.Value {
	size := int64(ir.Sizeof(typ))
	if size == types.SizesFor("gc", "386").Sizeof(typ) {
		return t.Int(ir.Uint.Scalar(), size)
	}
	if irType, _ := typeOf(typ); !irType.Kind.IsInteger() {
		t.refuse("it takes the size of %s, which differs from machine to machine", t.describe(typ))
	}
	return t.OpInt(ir.ShiftRight, t.width(ir.Uint), 3)
}

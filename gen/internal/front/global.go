package front

import (
	"encoding/binary"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maxTableBytes is the size of the largest variable that is copied into a kernel.
const maxTableBytes = 64 << 10

// global returns the address of a package-level variable.
func (t *translator) global(g *ssa.Global) value {
	if t.globals[g] == nil {
		t.globals[g] = t.findGlobal(g.Object().(*types.Var))
	}
	return t.globals[g]
}

func (t *translator) findGlobal(v *types.Var) value {
	if partsOf(v.Type()) == 0 { // as binary.LittleEndian is
		return &variable{parts: aggregate{}}
	}
	init, known := t.inits[v]
	if !known {
		init = t.pkg.Initializer(v)
		t.inits[v] = init
	}
	if init != nil {
		if address := t.constantGlobal(v, ast.Unparen(init)); address != nil {
			return address
		}
	}
	name := v.Name()
	if v.Pkg() != t.pkg.Types {
		name = v.Pkg().Name() + "." + name
	}
	if !t.canReach(v) {
		t.refuse("generated code cannot reach the variable %s, and it is not a table of constants: pass it as an argument", name)
	}
	return t.param(ir.Parameter{Name: v.Name(), Type: refType, Go: types.NewPointer(v.Type()), Expr: "&" + name, Source: v})
}

// constantGlobal returns the address of a variable that always holds init, or
// nil if that is not known at compile time.
func (t *translator) constantGlobal(v *types.Var, init ast.Expr) value {
	typ := v.Type()
	switch under := typ.Underlying().(type) {
	case *types.Signature:
		if id, ok := init.(*ast.Ident); ok {
			if fn, ok := t.pkg.Info.Uses[id].(*types.Func); ok && fn.Signature().TypeParams() == nil {
				return &variable{fixed: t.ssa.FuncValue(fn)}
			}
		}
		return nil
	case *types.Slice:
		literal, ok := init.(*ast.CompositeLit)
		if !ok || len(literal.Elts) == 0 {
			return nil
		}
		n := slices.Max(t.positions(literal, typ)) + 1
		array := t.table(v.Name(), types.NewArray(under.Elem(), int64(n)), init)
		if array == nil {
			return nil
		}
		aux := ir.Aux{Go: typ, InRange: true}
		return &variable{fixed: t.entry.Emit(ir.Reslice, refType, aux, array, t.entry.Int(intType, 0), t.entry.Int(intType, int64(n)))}
	}
	if c := t.pkg.Info.Types[init].Value; c != nil && isString(typ) && constant.StringVal(c) != "" {
		return &variable{fixed: t.text(constant.StringVal(c))}
	}
	if address := t.table(v.Name(), typ, init); address != nil {
		return address
	}
	return nil
}

// table returns a Table that holds init, or nil if that is not made of constants.
func (t *translator) table(name string, typ types.Type, init ast.Expr) *ir.Value {
	size := ir.Sizeof(typ)
	if !isPlain(typ) || size <= 0 || size > maxTableBytes {
		return nil
	}
	data := make([]byte, size)
	if !t.encode(data, typ, init) {
		return nil
	}
	symbol := &ir.Symbol{Name: name, Size: len(data), Data: data, Go: typ}
	return t.entry.Emit(ir.Table, refType, ir.Aux{Symbol: symbol, Go: types.NewPointer(symbol.Go)})
}

// encode writes the value of expr at the start of data, if it is made of constants.
func (t *translator) encode(data []byte, typ types.Type, expr ast.Expr) bool {
	irType, _ := typeOf(typ)
	if c := t.pkg.Info.Types[expr].Value; c != nil {
		bits := constantBits(c, irType.Kind)
		copy(data, binary.LittleEndian.AppendUint64(nil, bits)[:irType.Kind.Size()])
		// A large int may be another number on a 32-bit machine.
		return irType.Kind.Signed() != ir.Int || int64(bits) == int64(int32(bits))
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CompositeLit:
		for k, i := range t.positions(expr, typ) {
			element := expr.Elts[k]
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
			}
			if !t.encode(data[ir.Offset(typ, i):], partOf(typ, i), element) {
				return false
			}
		}
		return true
	case *ast.CallExpr:
		callee := typeutil.StaticCallee(t.pkg.Info, expr)
		if callee == nil {
			return false
		}
		if pattern, _ := vectorFunction(callee); pattern != "NewV" && pattern != "BroadcastV" {
			return false
		}
		for i := range irType.Lanes {
			if !t.encode(data[i*irType.Kind.Size():], callee.Signature().Params().At(0).Type(), expr.Args[i%len(expr.Args)]) {
				return false
			}
		}
		return true
	}
	return false
}

// positions returns the field or index that each element of a literal sets.
func (t *translator) positions(literal *ast.CompositeLit, typ types.Type) (positions []int) {
	next := 0
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if fields, ok := typ.Underlying().(*types.Struct); ok {
				next = slices.IndexFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return f.Name() == pair.Key.(*ast.Ident).Name })
			} else {
				next = int(constantBits(t.pkg.Info.Types[pair.Key].Value, ir.Int))
			}
		}
		positions = append(positions, next)
		next++
	}
	return positions
}

// tableEntry returns the constant at an address, if that is a fixed place in a Table.
func tableEntry(b *ir.Builder, address *ir.Value, typ ir.Type) *ir.Value {
	offset := 0
	for ; address.Op != ir.Table; address = address.Args[0] {
		switch {
		case address.Op == ir.Field:
			offset += ir.Offset(pointee(address.Args[0].Go), address.Int)
		case address.Op == ir.Recast && address.InRange:
		case address.Op == ir.Element && address.InRange, address.Op == ir.Reslice:
			n, isConst := constIndex(address.Args[1], maxTableBytes)
			if !isConst {
				return nil
			}
			offset += n * ir.Sizeof(ir.ElemOf(address.Args[0].Go))
		default:
			return nil
		}
	}
	if offset+typ.Size() > address.Symbol.Size || typ.Kind == ir.Bool && typ.IsVector() {
		return nil
	}
	return b.FromBytes(typ, address.Symbol.Data[offset:])
}

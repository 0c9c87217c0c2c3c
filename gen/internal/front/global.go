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

// maxTestedBytes is the size of the largest that is worth a test on every call. A larger table
// is no faster as a constant, since it does not fit in registers.
const maxTestedBytes = 256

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
	t.requireOneMeaning(v)
	t.noteType(v.Type())
	init, known := t.inits[v]
	if !known {
		init = t.pkg.Initializer(v)
		t.inits[v] = init
	}
	reachable, needsTest := t.pkg.CanRefer(v), t.request.Region != nil && !t.pkg.IsFixed(v)
	if init != nil {
		address, baked := t.constantGlobal(v, ast.Unparen(init))
		readsMemory := reachable && baked.Func == nil && (t.request.Unbaked || len(baked.Data) > maxTestedBytes)
		switch {
		case address == nil:
		case !needsTest:
			return address
		case !readsMemory && (baked.Func == nil || t.pkg.CanRefer(baked.Func)):
			t.code.Baked = append(t.code.Baked, baked)
			return address
		}
	}
	name := v.Name()
	if v.Pkg() != t.pkg.Types {
		name = v.Pkg().Name() + "." + name
	}
	if !reachable {
		t.refuse("it uses the variable %s, which generated code cannot reach", name)
	}
	return t.param(Operand{Var: v}, ir.Parameter{Name: v.Name(), Type: refType, Go: types.NewPointer(v.Type()), Expr: "&" + name})
}

// constantGlobal returns the address of a variable that holds init, with what
// that is. The address is nil if it is not known at compile time.
func (t *translator) constantGlobal(v *types.Var, init ast.Expr) (address value, _ Baked) {
	typ := v.Type()
	switch under := typ.Underlying().(type) {
	case *types.Signature:
		if id, ok := init.(*ast.Ident); ok {
			if fn, ok := t.pkg.Info.Uses[id].(*types.Func); ok && fn.Signature().TypeParams() == nil {
				t.code.Inlined = append(t.code.Inlined, Inlined{Func: fn, Dynamic: true})
				return &variable{fixed: t.ssa.FuncValue(fn)}, Baked{Var: v, Func: fn}
			}
		}
		return nil, Baked{}
	case *types.Slice:
		literal, ok := init.(*ast.CompositeLit)
		if !ok || len(literal.Elts) == 0 {
			return nil, Baked{}
		}
		n := slices.Max(t.positions(literal)) + 1
		array := t.table(v.Name(), types.NewArray(under.Elem(), int64(n)), init)
		if array == nil {
			return nil, Baked{}
		}
		whole := t.entry.Emit(ir.Reslice, refType, ir.Aux{Go: typ, InRange: true}, array, t.entry.Int(intType, 0), t.entry.Int(intType, int64(n)))
		return &variable{fixed: whole}, Baked{Var: v, Data: array.Symbol.Data}
	}
	if c := t.pkg.Info.Types[init].Value; c != nil && isString(typ) && constant.StringVal(c) != "" {
		return &variable{fixed: t.text(constant.StringVal(c))}, Baked{Var: v, Data: []byte(constant.StringVal(c))}
	}
	if table := t.table(v.Name(), typ, init); table != nil {
		return table, Baked{Var: v, Data: table.Symbol.Data}
	}
	return nil, Baked{}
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
	irType, single := typeOf(typ)
	if c := t.pkg.Info.Types[expr].Value; c != nil && single {
		bits := constantBits(c, irType.Kind)
		copy(data, binary.LittleEndian.AppendUint64(nil, bits)[:irType.Kind.Size()])
		// A large int may be another number on a 32-bit machine.
		return irType.Kind.Signed() != ir.Int || int64(bits) == int64(int32(bits))
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CompositeLit:
		for k, i := range t.positions(expr) {
			element, path := expr.Elts[k], []int{i}
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				if element = pair.Value; is[*types.Struct](typ) { // The field may be a promoted one.
					field := t.pkg.Info.Uses[pair.Key.(*ast.Ident)]
					_, path, _ = types.LookupFieldOrMethod(typ, false, field.Pkg(), field.Name())
				}
			}
			offset, part := 0, typ
			for _, i := range path {
				offset, part = offset+ir.Offset(part, i), partOf(part, i)
			}
			if !t.encode(data[offset:], part, element) {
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

// positions returns the index that each element of a literal sets, unless its key is a field.
func (t *translator) positions(literal *ast.CompositeLit) (positions []int) {
	next := 0
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && t.pkg.Info.Types[pair.Key].Value != nil {
			next = int(constantBits(t.pkg.Info.Types[pair.Key].Value, ir.Int))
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
		case address.Op == ir.Recast && address.InRange && len(address.Args) == 1:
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

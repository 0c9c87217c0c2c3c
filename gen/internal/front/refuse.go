package front

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A refusal is the panic that abandons one instruction. It is empty if its
// cause has been dealt with already.
type refusal string

func (t *translator) refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

// try returns what translate does. If that is refused, it records why and
// returns [refused], so that the rest of the kernel is still looked at.
func (t *translator) try(translate func() value) (result value) {
	current := t.frame
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case refusal:
			result, t.frame = refused{}, current
			if fn := current.foreign; reason != "" && fn != nil {
				t.report(t.Pos, fmt.Sprintf("cannot inline %s: %s", t.nameOf(fn), reason))
			} else if reason != "" {
				t.report(t.Pos, string(reason))
			}
		default:
			panic(reason)
		}
	}()
	return translate()
}

// describe spells a type as the user would.
func (t *translator) describe(typ types.Type) string { return types.TypeString(typ, t.qualifier) }

func (t *translator) qualifier(pkg *types.Package) string {
	if pkg == t.pkg.Types {
		return ""
	}
	return pkg.Name()
}

// nameOf spells a function as the user would.
func (t *translator) nameOf(fn *ssa.Function) string {
	object, ok := fn.Object().(*types.Func)
	switch {
	case !ok:
		return "a function literal"
	case object.Signature().Recv() != nil:
		return t.describe(pointee(object.Signature().Recv().Type())) + "." + object.Name()
	case object.Pkg() == t.pkg.Types:
		return object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

const (
	noChannels   = "a kernel cannot use channels or goroutines: do that in the caller, and call the kernel on each part of the work"
	noMaps       = "a kernel cannot use a map: use a slice or an array as the table"
	noInterfaces = "a kernel cannot use an interface whose type is known only at run time: use the concrete type, or a generic helper"
	noFunctions  = "a kernel can call only functions that are known when it is compiled: call one by name, in each branch if they differ"
	noAllocation = "a kernel cannot allocate: pass in a slice that is long enough, or use a local array"
)

// explain says why a kernel cannot hold a value of the given type.
func (t *translator) explain(typ types.Type) string {
	switch under := typ.Underlying().(type) {
	case *types.Map:
		return noMaps
	case *types.Chan:
		return noChannels
	case *types.Interface:
		return noInterfaces
	case *types.Signature:
		return noFunctions
	case *types.Basic:
		if under.Info()&types.IsComplex != 0 {
			return "a kernel cannot use complex numbers: use a struct of two floats, or vec.Float2"
		}
	}
	return fmt.Sprintf("a kernel cannot use %s: use slices, and vec's View and Flatten functions", t.describe(typ))
}

// explainInstruction says why an instruction has no translation.
func (t *translator) explainInstruction(instr ssa.Instruction) string {
	switch instr := instr.(type) {
	case *ssa.Go, *ssa.Send, *ssa.Select, *ssa.MakeChan:
		return noChannels
	case *ssa.MakeMap, *ssa.MapUpdate, *ssa.Lookup:
		return noMaps
	case *ssa.MakeSlice:
		return noAllocation
	case *ssa.Defer:
		return "a kernel cannot defer: do that in the caller"
	case *ssa.Range:
		if isString(instr.X.Type()) {
			return "a kernel cannot range over the runes of a string: write for i := range len(s), and read the bytes s[i]"
		}
		return noMaps
	}
	return fmt.Sprintf("a kernel cannot do this: %v", instr)
}

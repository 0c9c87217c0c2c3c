package front

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/source"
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
				t.report(t.Pos, fmt.Sprintf("%s cannot be inlined: %s", t.nameOf(fn), reason))
			} else if reason != "" {
				t.report(t.Pos, string(reason))
			}
		default:
			panic(reason)
		}
	}()
	return translate()
}

// mustTry is try for what cannot be handed back to Go.
func (t *translator) mustTry(translate func()) {
	result := t.try(func() value {
		translate()
		return nil
	})
	if result != nil && t.errs == nil {
		t.errs = slices.Concat(t.code.HandBacks, []*source.Error{t.errorAt(t.Pos, "it keeps a value that holds more than numbers")})[:1]
	}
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
	noChannels   = "it uses a channel or starts a goroutine"
	noMaps       = "it uses a map"
	noInterfaces = "it uses an interface whose type is known only at run time"
	noFunctions  = "it uses a function that is chosen at run time"
	noAllocation = "it allocates"
	noAddresses  = "it uses an address as a number"
)

// explain says why assembly cannot hold a value of the given type.
func (t *translator) explain(typ types.Type) string {
	switch typ.Underlying().(type) {
	case *types.Map:
		return noMaps
	case *types.Chan:
		return noChannels
	case *types.Interface:
		return noInterfaces
	case *types.Signature:
		return noFunctions
	}
	return "it uses a value of type " + t.describe(typ)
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
		return "it defers a call"
	case *ssa.Range:
		if isString(instr.X.Type()) {
			return "it ranges over the runes of a string"
		}
		return noMaps
	}
	return fmt.Sprintf("assembly cannot do this: %v", instr)
}

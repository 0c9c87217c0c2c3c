package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/synth"
)

// An instance is a function of Lanes itself, with its type argument if it takes one.
type instance struct {
	pkg        *types.Package
	name, kind string
}

// instantiate returns the code of one of Lanes' own functions.
func (p *Program) instantiate(key instance) (*ssa.Function, error) {
	if fn := p.instances[key]; fn != nil {
		return fn, nil
	}
	generic, ok := key.pkg.Scope().Lookup(key.name).(*types.Func)
	if !ok {
		return nil, fmt.Errorf("package %s has no function %s", key.pkg.Name(), key.name)
	}
	if generic.Signature().TypeParams() == nil {
		return p.ssa.FuncValue(generic), nil
	}
	args := []types.Type{types.Universe.Lookup(key.kind).Type()}
	signature, err := types.Instantiate(nil, generic.Type(), args, true)
	if err != nil {
		return nil, err
	}
	p.instances[key] = p.buildInstance(generic, args, signature)
	return p.instances[key], nil
}

// instancesOf returns the function of each of a kernel's instances, unless there are too many to compile.
func (p *Program) instancesOf(k *region.Kernel) (functions []*ssa.Function) {
	if len(k.Instances) > region.MaxInstances {
		return nil
	}
	for _, instance := range k.Instances {
		switch typ, _ := instance.Of(k.Kernel); {
		case typ == nil:
			functions = append(functions, p.ssa.FuncValue(k.Func))
		case k.Decl.Recv != nil:
			functions = append(functions, p.ssa.LookupMethod(typ, k.Func.Pkg(), k.Func.Name()))
		default:
			functions = append(functions, p.buildInstance(k.Func, instance, typ))
		}
	}
	return functions
}

// buildInstance builds an instance of a generic function. go/ssa does that only for code that mentions
// one, so this makes a package that does.
func (p *Program) buildInstance(generic *types.Func, args []types.Type, signature types.Type) *ssa.Function {
	m := synth.Maker{Info: source.NewInfo()}
	use := m.Use(generic)
	m.Instances[use] = types.Instance{TypeArgs: typeList(args), Type: signature}
	literal := m.Returning(m.Typed(use, signature))

	pkg, name := types.NewPackage("instance", "instance"), ast.NewIdent("mention")
	m.Defs[name] = types.NewFunc(token.NoPos, pkg, name.Name, m.TypeOf(literal).(*types.Signature))
	file := &ast.File{Decls: []ast.Decl{&ast.FuncDecl{Name: name, Type: literal.Type, Body: literal.Body}}}
	built := p.ssa.CreatePackage(pkg, []*ast.File{file}, m.Info, false)
	built.Build()
	instrs := built.Func(name.Name).Blocks[0].Instrs
	return instrs[len(instrs)-1].(*ssa.Return).Results[0].(*ssa.Function)
}

// typeList makes a list, which go/types lets only an instance do.
func typeList(list []types.Type) *types.TypeList {
	params := make([]*types.TypeParam, len(list))
	for i := range params {
		params[i] = types.NewTypeParam(types.NewTypeName(0, nil, fmt.Sprint("T", i), nil), types.NewInterfaceType(nil, nil))
	}
	generic := types.NewNamed(types.NewTypeName(0, nil, "List", nil), types.NewStruct(nil, nil), nil)
	generic.SetTypeParams(params)
	instance, _ := types.Instantiate(nil, generic, list, false) // Without validation it cannot fail.
	return instance.(*types.Named).TypeArgs()
}

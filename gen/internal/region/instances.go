package region

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/source"
)

// MaxInstances is the most instances of a generic kernel that get vector code.
const MaxInstances = 200

// An Instance gives each type parameter of a kernel a type.
type Instance []types.Type

// TypeParams returns those of a kernel, or of its receiver.
func TypeParams(k *source.Kernel) []*types.TypeParam {
	signature := k.Func.Signature()
	return slices.Concat(slices.Collect(signature.RecvTypeParams().TypeParams()), slices.Collect(signature.TypeParams().TypeParams()))
}

// numbers is the constraint that allows every number type.
var numbers = func() *types.Interface {
	var terms []*types.Term
	for _, name := range source.NumberTypes {
		terms = append(terms, types.NewTerm(true, types.Universe.Lookup(name).Type()))
	}
	return types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete()
}()

// IsNumber reports whether a type parameter allows only number types.
func IsNumber(param *types.TypeParam) bool { return types.Implements(param, numbers) }

// instancesOf lists the instances that get vector code. It stops once there are more than [MaxInstances].
func instancesOf(k *source.Kernel) []Instance {
	params := TypeParams(k)
	if k.Func.Signature().Recv() != nil && k.Func.Signature().TypeParams() != nil {
		return nil
	}
	all := []Instance{nil}
	for _, param := range params {
		var longer []Instance
		options := optionsFor(param, k.TypeArgs)
		for _, instance := range all[:min(len(all), MaxInstances+1)] {
			for _, t := range options {
				longer = append(longer, append(slices.Clone(instance), t))
			}
		}
		all = longer
	}
	return slices.DeleteFunc(all, func(instance Instance) bool {
		for i := range instance {
			instance[i] = instance.Substitute(instance[i])
		}
		_, err := instance.Of(k)
		return err != nil
	})
}

// optionsFor returns the types to try for a type parameter. They may mention the other parameters.
func optionsFor(param *types.TypeParam, wanted []string) (options []types.Type) {
	if !is[*types.Interface](param) && !is[*types.Basic](param) {
		return []types.Type{Core(param)}
	}
	constraint := param.Constraint().Underlying().(*types.Interface)
	allowed := func(name string) bool {
		return (wanted == nil || slices.Contains(wanted, name)) && types.Satisfies(types.Universe.Lookup(name).Type(), constraint)
	}
	for _, name := range source.NumberTypes {
		// The code for the sized types serves these too.
		sized := map[string]string{"int": "int", "uint": "uint", "uintptr": "uint"}[name]
		if allowed(name) && (sized == "" || !IsNumber(param) || !allowed(sized+"32") || !allowed(sized+"64")) {
			options = append(options, types.Universe.Lookup(name).Type())
		}
	}
	if options == nil && constraint.IsMethodSet() {
		return []types.Type{param.Constraint()} // It stands in, for the sake of regions that do not depend on it.
	}
	return options
}

// Substitute returns t with the instance's types in place of the type parameters.
// It looks into slices, arrays and pointers, and no other types.
func (instance Instance) Substitute(t types.Type) types.Type {
	return instance.substitute(t, len(instance))
}

func (instance Instance) substitute(t types.Type, depth int) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if depth > 0 {
			return instance.substitute(instance[t.Index()], depth-1)
		}
	case *types.Slice:
		return types.NewSlice(instance.substitute(t.Elem(), depth))
	case *types.Array:
		return types.NewArray(instance.substitute(t.Elem(), depth), t.Len())
	case *types.Pointer:
		return types.NewPointer(instance.substitute(t.Elem(), depth))
	}
	return t
}

// Of returns the signature of a generic kernel's instance or, for a method, the type of its receiver.
func (instance Instance) Of(k *source.Kernel) (types.Type, error) {
	receiver := k.Func.Signature().Recv()
	switch {
	case len(instance) == 0:
		return nil, nil
	case receiver == nil:
		return types.Instantiate(nil, k.Func.Type(), instance, true)
	}
	t := types.Unalias(receiver.Type())
	pointer, indirect := t.(*types.Pointer)
	if indirect {
		t = types.Unalias(pointer.Elem())
	}
	t, err := types.Instantiate(nil, t.(*types.Named).Origin(), instance, true)
	if err == nil && indirect {
		t = types.NewPointer(t)
	}
	return t, err
}

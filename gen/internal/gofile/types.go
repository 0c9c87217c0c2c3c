package gofile

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// Type spells t. A type that the package cannot name, such as an unexported one
// that an inlined helper uses, is spelled by its [Package.Layout].
func (p *Package) Type(t types.Type) string {
	if !p.CanName(t) {
		t = types.Unalias(t)
	}
	if !p.CanName(t) {
		return p.Layout(t)
	}
	return p.Spell(t)
}

// Spell spells t as it is, for a place where all its names are in scope.
func (p *Package) Spell(t types.Type) string { return types.TypeString(t, p.qualifier) }

// CanName reports whether the package can write t down.
func (p *Package) CanName(t types.Type) bool {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		for arg := range t.TypeArgs().Types() {
			if !p.CanName(arg) {
				return false
			}
		}
		obj := t.Obj()
		return obj.Pkg() == nil || obj.Parent() == obj.Pkg().Scope() && p.CanSee(obj) && CanImport(p.path, obj.Pkg().Path())
	case interface{ Elem() types.Type }:
		return p.CanName(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !p.CanSee(field) || !p.CanName(field.Type()) {
				return false
			}
		}
	}
	return true
}

// CanSee reports whether a name, such as a field's, is exported or the package's own.
func (p *Package) CanSee(obj types.Object) bool { return obj.Exported() || obj.Pkg().Path() == p.path }

// CanImport reports whether Go's rule for internal packages lets one package import another.
func CanImport(from, path string) bool {
	dir := "/" + path + "/"
	i := strings.LastIndex(dir, "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix("/"+from+"/", dir[:i+1])
}

// Layout spells an unnamed type with the memory and the field names of t, on
// every architecture.
func (p *Package) Layout(t types.Type) string { return p.layout(t, nil) }

func (p *Package) layout(t types.Type, within []types.Type) string {
	if slices.Contains(within, t) {
		return "struct{}" // It lies behind a pointer, so its size does not matter.
	}
	within = append(within, t)
	switch t := t.Underlying().(type) {
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), p.layout(t.Elem(), within))
	case *types.Slice:
		return "[]" + p.layout(t.Elem(), within)
	case *types.Pointer:
		return "*" + p.layout(t.Elem(), within)
	case *types.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name()+" "+p.layout(field.Type(), within))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Basic:
		return types.TypeString(t, p.qualifier)
	case *types.Interface:
		return "interface{}"
	}
	return "*byte" // a map, channel or function
}

// Cast spells the conversion of any pointer to a pointer to the spelled type.
func (p *Package) Cast(pointer, elem string) string {
	return fmt.Sprintf("(*%s)(%s(%s))", elem, p.Qualify("unsafe", "Pointer"), pointer)
}

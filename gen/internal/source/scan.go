package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"github.com/lanes/lanes/gen/internal/vectype"
)

// scan finds the directives.
func (p *Package) scan() {
	for _, f := range p.files {
		documented := map[*ast.CommentGroup]*ast.FuncDecl{}
		for _, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				documented[fn.Doc] = fn
			}
		}
		for _, group := range f.Comments {
			for _, c := range group.List {
				if d := parseDirective(c.Text, c.Pos()); d != nil {
					p.obey(d, c.Pos(), f, documented[group])
				}
			}
		}
	}
	for _, f := range p.files {
		for _, spec := range f.Imports {
			if importPath(spec) == "C" && p.Kernels != nil {
				p.errorf(spec.Pos(), "a package that uses cgo cannot hold Go assembly: move the kernels to a package of their own")
			}
		}
	}
}

// obey acts on a directive in the doc comment of fn, which may be nil.
func (p *Package) obey(d *directive, pos token.Pos, f *file, fn *ast.FuncDecl) {
	for _, m := range d.mistakes {
		p.errorf(m.pos, "%s", m.text)
	}
	switch {
	case d.names == nil:
	case f.test:
		p.errorf(pos, "//lanes:%s has no effect in a test file: move it to an ordinary file", d.verb)
	case d.verb == typesVerb && slices.ContainsFunc(f.Decls, func(decl ast.Decl) bool { return decl.Pos() < pos && pos < decl.End() }):
		p.errorf(pos, "//lanes:types is inside a declaration: move it to the top level of the file")
	case d.verb == typesVerb:
		p.typeList = append(p.typeList, d.names...)
	case fn == nil:
		p.errorf(pos, "//lanes:kernel must be directly above a top-level func, with no blank line between")
	case fn.Recv != nil:
		p.errorf(pos, "a method cannot be a kernel: mark a function that calls it")
	case fn.Type.TypeParams != nil:
		p.errorf(pos, "a generic function cannot be a kernel: mark a function that calls it with one type")
	case fn.Body == nil:
		p.errorf(pos, "a kernel needs a body in Go")
	case fn.Name.Name == "_" || fn.Name.Name == "init":
		p.errorf(pos, "func %s cannot be called, so it cannot be a kernel: give it another name", fn.Name.Name)
	default:
		p.Kernels = append(p.Kernels, &Kernel{Name: d.names[0].text, Reorder: d.reorder, Pos: pos, Decl: fn, Constraint: f.constraint, file: f})
	}
}

// generateTypes sets TypeFiles, and returns their syntax.
func (p *Package) generateTypes() (files []*file, err error) {
	var names []string
	for _, w := range p.typeList {
		names = append(names, w.text)
	}
	taken := slices.Clone(p.Declared)
	for _, k := range p.Kernels {
		taken = append(taken, k.Name)
	}
	if p.TypeFiles, err = vectype.Generate(p.Name, p.Path, names, taken...); err != nil {
		return nil, err
	}
	return parseAll(p.Fset, p.Dir, p.TypeFiles)
}

func parseAll(fset *token.FileSet, dir string, sources map[string][]byte) (files []*file, err error) {
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		f, err := parse(fset, filepath.Join(dir, name), sources[name])
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// checkNames reports each name that gen would declare a second time, and drops such
// kernels. It also reports the predeclared names that the types need and cannot see.
func (p *Package) checkNames(typeFiles []*file) {
	declared := map[string]token.Pos{}
	for _, f := range p.files {
		if f.Name.Name == p.Name {
			for name := range f.declarations {
				declared[name.Name] = name.Pos()
			}
		}
	}
	for _, f := range typeFiles {
		for name := range f.declarations {
			if pos, taken := declared[name.Name]; taken {
				p.errorf(pos, "//lanes:types also declares %s: rename this one", name.Name)
			}
			declared[name.Name] = p.typeList[0].pos
		}
		for node := range ast.Preorder(f.File) {
			if id, ok := node.(*ast.Ident); ok && declared[id.Name].IsValid() && types.Universe.Lookup(id.Name) != nil {
				p.errorf(declared[id.Name], "the types of //lanes:types need Go's own %s: rename this one", id.Name)
			}
		}
	}
	p.Kernels = slices.DeleteFunc(p.Kernels, func(k *Kernel) bool {
		pos, taken := declared[k.Name]
		if taken {
			at := p.Fset.Position(pos)
			p.errorf(k.Pos, "%s is already declared at %s:%d: the directive names a new function, so choose another name",
				k.Name, filepath.Base(at.Filename), at.Line)
		} else {
			declared[k.Name] = k.Pos
		}
		return taken
	})
}

package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
				switch d := parseDirective(c.Text, c.Pos()); {
				case d == nil:
				case d.verb == vectorizeVerb && d.mistakes == nil:
					p.markLoop(c, group, f)
				default:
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
	case d.TypeArgs != nil && !isGeneric(fn):
		p.errorf(pos, "%s is not generic, so no types may follow the kernel's name", fn.Name.Name)
	case fn.Body == nil:
		p.errorf(pos, "a kernel needs a body in Go")
	case fn.Name.Name == "_" || fn.Name.Name == "init":
		p.errorf(pos, "func %s cannot be called, so it cannot be a kernel: give it another name", fn.Name.Name)
	default:
		p.Kernels = append(p.Kernels, &Kernel{Name: d.names[0].text, Words: d.Words, Pos: pos, Decl: fn, Constraint: f.constraint, file: f})
	}
}

func isGeneric(fn *ast.FuncDecl) bool {
	return fn.Type.TypeParams != nil || fn.Recv != nil && strings.Contains(types.ExprString(fn.Recv.List[0].Type), "[")
}

// markLoop records the loop that a vectorize directive stands above.
func (p *Package) markLoop(directive *ast.Comment, group *ast.CommentGroup, f *file) {
	line := func(pos token.Pos) int { return p.Fset.PositionFor(pos, false).Line }
	for node := range ast.Preorder(f.File) {
		loop := node
		if labeled, ok := node.(*ast.LabeledStmt); ok {
			loop = labeled.Stmt
		}
		switch loop.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if line(node.Pos()) == line(group.End())+1 {
				p.Vectorize[p.Fset.Position(loop.Pos())] = true
				return
			}
		}
	}
	p.errorf(directive.Pos(), "//lanes:vectorize must be directly above a for statement, with no blank line between")
}

// generateTypes sets TypeFiles, and returns their syntax.
func (p *Package) generateTypes() (files []*file, err error) {
	var names []string
	for _, w := range p.typeList {
		names = append(names, w.text)
	}
	taken := slices.Concat(p.TopLevel(), p.InTests)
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
			for name, pos := range f.members {
				declared[name] = pos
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
		pos, taken := declared[k.FullName()]
		if taken {
			at := p.Fset.Position(pos)
			p.errorf(k.Pos, "%s is already declared at %s:%d: the directive names a new function, so choose another name",
				k.FullName(), filepath.Base(at.Filename), at.Line)
		} else {
			declared[k.FullName()] = k.Pos
		}
		return taken
	})
}

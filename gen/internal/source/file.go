package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/terse"
)

// A file is a parsed source file.
type file struct {
	*ast.File
	path       string
	text       []byte
	mistakes   error           // of its syntax
	constraint constraint.Expr // only in the user's package
	test       bool
	generated  bool
}

// builds is the file's constraint, in a form that can be compared.
func (f *file) builds() string { return fmt.Sprint(f.constraint) }

func (f *file) usesCgo() bool {
	return slices.ContainsFunc(f.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
}

func parse(fset *token.FileSet, path string, src []byte) (*file, error) {
	syntax, err := parser.ParseFile(fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
	return &file{File: syntax, path: path, text: src, mistakes: err, test: strings.HasSuffix(path, "_test.go"), generated: IsGenerated(src)}, err
}

// read parses the hand-written files. It takes those of every platform, so that
// the output does not depend on the machine.
func (p *Package) read(overlay map[string][]byte) error {
	sources, err := readFolder(p.Dir)
	if err != nil {
		return err
	}
	maps.Copy(sources, overlay)
	var found []*file
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		switch {
		case IsGenerated(sources[name]):
			p.Generated = append(p.Generated, name)
		case filepath.Ext(name) == ".go":
			f, _ := parse(p.Fset, filepath.Join(p.Dir, name), sources[name]) // It keeps the error.
			f.constraint = constraintOf(name, f.text)
			found = append(found, f)
		}
	}
	for _, f := range partOfPackage(found) {
		p.add(f)
	}
	if p.errs == nil && p.Name == "" {
		return fmt.Errorf("%s holds no hand-written Go package", p.Dir)
	}
	// What is left in another package is an external test, which cannot collide with ours.
	for _, f := range p.files {
		if f.Name.Name == p.Name {
			names := terse.If(f.test, &p.InTests, &p.Declared)
			for name := range f.declarations {
				*names = append(*names, name.Name)
			}
		}
	}
	slices.Sort(p.Declared)
	p.Declared = slices.Compact(p.Declared)
	return Join(p.errs)
}

// readFolder returns the Go and assembly files that the go command would consider.
func readFolder(dir string) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	sources := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		if ext := filepath.Ext(name); entry.IsDir() || ext != ".go" && ext != ".s" || name[0] == '_' || name[0] == '.' {
			continue
		}
		if sources[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func (p *Package) add(f *file) {
	p.files = append(p.files, f)
	var mistakes scanner.ErrorList
	switch {
	case f.test:
	case errors.As(f.mistakes, &mistakes):
		for _, m := range mistakes {
			p.errs = append(p.errs, &Error{m.Pos, m.Msg})
		}
	case p.Name == "":
		p.Name = f.Name.Name
	case p.Name != f.Name.Name:
		p.errorf(f.Name.Pos(), "package %s, but other files here are in package %s", f.Name.Name, p.Name)
	}
}

// declarations yields each top-level name, with the least declaration that holds it.
func (f *file) declarations(yield func(*ast.Ident, ast.Decl) bool) {
	for _, decl := range f.Decls {
		for _, part := range split(decl) {
			for _, name := range namesOf(part) {
				if name.Name != "_" && name.Name != "init" && !yield(name, part) {
					return
				}
			}
		}
	}
}

// members yields the methods and the fields of struct types that a file declares, each as Type.name.
func (f *file) members(yield func(string, token.Pos) bool) {
	for _, decl := range f.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil && !yield(receiverName(fn)+"."+fn.Name.Name, fn.Name.Pos()) {
			return
		}
	}
	for name, decl := range f.declarations {
		for _, field := range fieldsOf(decl) {
			if !yield(name.Name+"."+field.Name, field.Pos()) {
				return
			}
		}
	}
}

func fieldsOf(decl ast.Decl) (names []*ast.Ident) {
	if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
		if fields, ok := group.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType); ok {
			for _, field := range fields.Fields.List {
				names = append(names, field.Names...)
			}
		}
	}
	return names
}

// split breaks up a group of types or variables. Constants depend on their place in theirs.
func split(decl ast.Decl) []ast.Decl {
	group, ok := decl.(*ast.GenDecl)
	if !ok || group.Tok == token.CONST {
		return []ast.Decl{decl}
	}
	var parts []ast.Decl
	for _, spec := range group.Specs {
		parts = append(parts, &ast.GenDecl{TokPos: spec.Pos(), Tok: group.Tok, Specs: []ast.Spec{spec}})
	}
	return parts
}

func namesOf(decl ast.Decl) (names []*ast.Ident) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			names = append(names, decl.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}

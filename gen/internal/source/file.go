package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A file is a parsed source file.
type file struct {
	*ast.File
	constraint constraint.Expr // only in the user's package
	test       bool
	generated  bool
}

// builds is the file's constraint, in a form that can be compared.
func (f *file) builds() string { return fmt.Sprint(f.constraint) }

func parse(fset *token.FileSet, path string, src []byte) (*file, error) {
	syntax, err := parser.ParseFile(fset, path, src, parser.ParseComments|parser.SkipObjectResolution)
	return &file{File: syntax, test: strings.HasSuffix(path, "_test.go"), generated: IsGenerated(src)}, err
}

// read parses the hand-written files. It takes those of every platform, so that
// the output does not depend on the machine.
func (p *Package) read(overlay map[string][]byte) error {
	if info, err := os.Stat(p.Dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder: gen takes the folder of one package, and go generate ./... runs it for each", p.Dir)
	}
	sources, err := readFolder(p.Dir)
	if err != nil {
		return err
	}
	maps.Copy(sources, overlay)
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		switch {
		case IsGenerated(sources[name]):
			p.Generated = append(p.Generated, name)
		case filepath.Ext(name) == ".go":
			p.add(name, sources[name])
		}
	}
	if p.errs == nil && p.Name == "" {
		return fmt.Errorf("%s holds no hand-written Go package", p.Dir)
	}
	// What is left in another package is an external test, which cannot collide with ours.
	for _, f := range p.files {
		if f.Name.Name == p.Name {
			for name := range f.declarations {
				p.Declared = append(p.Declared, name.Name)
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

func (p *Package) add(name string, src []byte) {
	f, err := parse(p.Fset, filepath.Join(p.Dir, name), src)
	f.constraint = buildLine(f.File)
	if f.builds() == "ignore" {
		return
	}
	for _, tag := range suffixTags(name) {
		f.constraint = and(f.constraint, &constraint.TagExpr{Tag: tag})
	}
	p.files = append(p.files, f)
	var mistakes scanner.ErrorList
	switch {
	case f.test:
	case errors.As(err, &mistakes):
		for _, m := range mistakes {
			p.errs = append(p.errs, &Error{m.Pos, m.Msg})
		}
	case p.Name == "":
		p.Name = f.Name.Name
	case p.Name != f.Name.Name:
		p.errorf(f.Name.Pos(), "package %s, but other files here are in package %s", f.Name.Name, p.Name)
	}
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func buildLine(f *ast.File) constraint.Expr {
	for _, group := range f.Comments {
		for _, c := range group.List {
			if c.Pos() < f.Package && constraint.IsGoBuild(c.Text) {
				expr, _ := constraint.Parse(c.Text) // the go command reports a bad one
				return expr
			}
		}
	}
	return nil
}

// suffixTags returns the system and architecture that end a file's name. Only
// go/build knows which words those are, so it is asked how many the file needs.
func suffixTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(stem, "_")[1:]
	context := build.Context{OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	for n := range min(len(words), 2) + 1 {
		context.BuildTags = words[len(words)-n:]
		if ok, _ := context.MatchFile("", name); ok {
			return context.BuildTags
		}
	}
	return nil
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

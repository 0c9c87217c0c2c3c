package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// parseKernels returns a function for each exported one in dir.
func parseKernels(dir string) (all []*function, err error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	for _, path := range paths {
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, d := range file.Decls {
			if decl, ok := d.(*ast.FuncDecl); ok && decl.Recv == nil && decl.Name.IsExported() {
				f, err := parseKernel(decl)
				if err != nil {
					return nil, fmt.Errorf("%v: %w", fset.Position(decl.Pos()), err)
				}
				all = append(all, f)
			}
		}
	}
	return all, nil
}

func parseKernel(decl *ast.FuncDecl) (*function, error) {
	f := &function{
		Name: decl.Name.Name, Doc: strings.TrimSpace(decl.Doc.Text()),
		Params: variables(decl.Type.Params), Results: variables(decl.Type.Results),
		NonEmpty: hasDirective(decl, "nonempty"), Screened: hasDirective(decl, "screened"), overshoots: hasDirective(decl, "overshoots"),
	}
	arguments := strings.Join(names(f.Params), ", ")
	if f.byRegisters = hasDirective(decl, "registers"); f.byRegisters {
		f.Params = f.Params[:len(f.Params)-1] // The last is a constant of that name.
	}
	if hasDirective(decl, "short") {
		var body strings.Builder
		if err := format.Node(&body, token.NewFileSet(), decl.Body.List); err != nil {
			return nil, err
		}
		f.Short = body.String()
	}
	for _, p := range variables(decl.Type.TypeParams) {
		types, ok := families[p.Type]
		if !ok {
			return nil, fmt.Errorf("%s is not a constraint that kernels are made for", p.Type)
		}
		f.TypeParams = append(f.TypeParams, typeParam{p.Name, types})
	}
	if op, public := intrinsic.Lookup(f.Name); public {
		f.Op, f.Outputs = op.Name, len(f.Params)-op.ParamCount
	} else {
		f.Name, f.Doc = untitle(f.Name), untitle(f.Doc)
	}
	f.body = func([]intrinsic.Elem) string {
		call := decl.Name.Name + "(" + arguments + ")"
		switch {
		case f.Results == nil:
			return call
		case f.Results[0].Type == "int":
			return "return int64(" + call + ")"
		}
		return "return " + call
	}
	return f, nil
}

func hasDirective(decl *ast.FuncDecl, name string) bool {
	return slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return c.Text == "//library:"+name })
}

func variables(fields *ast.FieldList) (vars []variable) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		typ := types.ExprString(field.Type)
		if field.Names == nil {
			vars = append(vars, variable{Type: typ})
		}
		for _, name := range field.Names {
			vars = append(vars, variable{name.Name, typ})
		}
	}
	return vars
}

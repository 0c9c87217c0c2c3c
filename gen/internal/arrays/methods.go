package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/intrinsic"
)

//go:embed methods.tmpl
var templateText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(templateText))

// methods returns the file of methods for those rows that package array offers.
func methods(table []intrinsic.Record) ([]byte, error) {
	table = slices.DeleteFunc(table, func(op intrinsic.Record) bool { return op.Withdrawn || !op.Packages.Has(intrinsic.InArray) })
	var body strings.Builder
	for _, op := range table {
		name := templateFor(op)
		if name == "" {
			return nil, fmt.Errorf("package array has no kind of method for the signature of %s", op.Name)
		}
		for _, variant := range op.Variants() {
			m := newMethod(op, variant)
			m.Variadic = slices.ContainsFunc(table, func(r intrinsic.Record) bool { return r.Name == m.Name+"Of" })
			if err := templates.ExecuteTemplate(&body, name, m); err != nil {
				return nil, err
			}
		}
	}
	pkg := gofile.NewPackage("array", gofile.Root+"/array", nil)
	pkg.Import(gofile.Root)
	pkg.Import(gofile.Root + "/array/internal/cplx")
	return pkg.File("", body.String())
}

// templateFor names the template that fits the signature of op, if one does.
func templateFor(op intrinsic.Record) string {
	switch {
	case slices.ContainsFunc(op.Args, func(a intrinsic.Arg) bool { return a.Type != intrinsic.Same || a.Length != intrinsic.Full }):
		return ""
	case op.Variadic:
		return "variadic"
	case op.Result == intrinsic.Same && op.ResultLength == intrinsic.One && len(op.Args) <= 2:
		return "reduction"
	case op.Result == intrinsic.Same && op.ResultLength == intrinsic.Full && len(op.Args) <= len(checks):
		return "elementwise"
	case op.Result == intrinsic.Pair && op.LaneWise() && len(op.Args) == 1:
		return "twoResults"
	}
	return ""
}

package main

import (
	"embed"
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"
	"text/template"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target/generic"
	"github.com/lanes/lanes/gen/internal/terse"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{"comment": comment, "title": title, "cell": cell}).
	ParseFS(templateFiles, "templates/*"))

func render(name string, data any) (string, error) {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name, data)
	return out.String(), err
}

func comment(text string) string { return "// " + strings.ReplaceAll(text, "\n", "\n// ") }

// cell makes text safe in a Markdown table.
var cell = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`).Replace

// rootFiles returns the generated files of the root package, by name.
func rootFiles(functions []*function, kernels []*kernel) (map[string][]byte, error) {
	pkg := gofile.NewPackage("lanes", gofile.Root, nil)
	files := map[string][]byte{}
	wrappers, err := render("wrappers.tmpl", functions)
	errs := []error{err}
	goFile := func(name, builds, body string) {
		src, err := pkg.File(builds, body)
		files[name], errs = src, append(errs, err)
	}
	pkg.Import(gofile.Scalar) // which the short loops spell out
	goFile("vec.go", "", wrappers)

	for _, arch := range emit.Architectures() {
		assembly := emit.NewAssembly()
		assembly.UsesMacros = true
		for _, k := range kernels {
			assembly.AddEntry(k.Name, arch, k.Routines, k.fallback())
		}
		goFile("vec_"+arch+".go", emit.AssemblyBuilds, emit.EntryVariables(pkg, arch)+assembly.Declarations(pkg))
		files["vec_"+arch+".s"] = assembly.Bytes(emit.AssemblyBuilds)
	}

	var fallbacks, entries strings.Builder
	writer := generic.NewWriter(pkg)
	for _, k := range kernels {
		signature := k.Routines[0].Signature(pkg)
		fmt.Fprintf(&fallbacks, "\n%s", writer.Adapted(k.fallback(), signature, k.Portable, k.rebuild(pkg)))
		call := k.fallback() + "(" + strings.Join(terse.Map(k.Params, func(p ir.Parameter) string { return p.Name }), ", ") + ")"
		if len(k.Results) > 0 {
			call = "return " + call
		}
		fmt.Fprintf(&entries, "\nfunc %s%s {\n%s\n}\n", k.Name, signature, call)
	}
	goFile("vec_generic.go", "", fallbacks.String()+writer.Tables())
	goFile("vec_other.go", emit.FallbackBuilds(), entries.String())
	return files, errors.Join(errs...)
}

// fallback names the kernel in plain Go. It has the signature of the assembly.
func (k *kernel) fallback() string { return k.Name + "Go" }

// rebuild spells each parameter of the kernel's source in terms of the assembly's.
func (k *kernel) rebuild(pkg *gofile.Package) []string {
	isLength := func(p ir.Parameter) bool { return strings.HasPrefix(p.Expr, "len(") }
	length := k.Params[slices.IndexFunc(k.Params, isLength)].Name
	return terse.Map(k.Portable.Params, func(source ir.Parameter) string {
		var value string
		for _, p := range k.Params {
			switch {
			case p.Source != source.Source:
			case isLength(p):
				length = p.Name
			default:
				value = p.Name
			}
		}
		if slice, ok := source.Go.(*types.Slice); ok {
			return fmt.Sprintf("unsafe.Slice((*%s)(%s), %s)", pkg.Type(slice.Elem()), value, length)
		}
		return value
	})
}

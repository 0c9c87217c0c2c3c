package vectype

import (
	"embed"
	"errors"
	"fmt"
	"strings"
	"text/template"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/intrinsic"
)

// imports lists the packages that the templates call by their usual names.
var imports = []string{"fmt", "math", "math/bits", "unsafe", gofile.Root, gofile.Scalar, gofile.Vec, gofile.Vec + "/laneops"}

//go:embed templates/*.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"doc":  func(name string) string { return name + " " + describe(name) },
	"join": strings.Join,
}).ParseFS(templateFiles, "templates/*.tmpl"))

// kindTemplates names the template that writes each kind of type.
var kindTemplates = map[Kind]string{Vector: "vector.tmpl", Mask: "mask.tmpl", Half: "half.tmpl"}

// Generate returns the source, by file name, of the named types and of the
// types that they need and package vec lacks. Declared may list the package's
// own top-level names, which the code then avoids.
func Generate(pkgName, importPath string, names []string, declared ...string) (map[string][]byte, error) {
	p := &pkg{name: pkgName, isVec: importPath == gofile.Vec, local: map[Type]bool{}}
	var errs []error
	for _, name := range names {
		t, err := Parse(name)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		p.add(t)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}

	files := map[string][]byte{}
	for t := range p.local {
		src, err := p.file(t, gofile.NewPackage(pkgName, importPath, declared))
		if err != nil {
			return nil, fmt.Errorf("generating %v: %w", t, err)
		}
		files[t.fileName()] = src
	}
	return files, nil
}

func (t Type) fileName() string { return "lanes_" + strings.ToLower(t.String()) + ".go" }

// A pkg is the package being generated.
type pkg struct {
	name  string
	isVec bool
	local map[Type]bool
}

// add makes t local, along with whatever it needs and cannot import.
func (p *pkg) add(t Type) {
	p.local[t] = true
	for _, need := range t.needs() {
		if p.find(need) == nil {
			p.add(need)
		}
	}
}

// find returns t as p sees it, or nil if neither p nor vec has it.
func (p *pkg) find(t Type) *ref {
	if !p.local[t] && (p.isVec || !t.inVec()) {
		return nil
	}
	return &ref{Type: t, pkg: p, imported: !p.local[t]}
}

// needs returns the types without which t would lack fields or basic methods.
func (t Type) needs() []Type {
	var needs []Type
	if t.Kind != Mask && t.Lanes > 4 {
		lo, hi := t.Split()
		needs = append(needs, lo, hi)
	}
	switch {
	case t.Kind == Half:
		needs = append(needs, Type{Vector, intrinsic.Float32, t.Lanes})
	case t.Kind == Vector && t.Elem == intrinsic.Float32:
		needs = append(needs, t.half())
		fallthrough
	case t.Kind == Vector:
		needs = append(needs, t.mask(), t.twin())
	}
	return needs
}

// inVec reports whether t is among the types that package vec always has, and
// that other packages therefore import.
func (t Type) inVec() bool {
	switch t.Lanes {
	case 2, 3, 4, 8, 16:
		return true
	case 32, 64:
		return t.Kind != Half && t.size() <= 64
	}
	return false
}

// file returns the formatted source of t.
func (p *pkg) file(t Type, names *gofile.Package) ([]byte, error) {
	var body strings.Builder
	if err := templates.ExecuteTemplate(&body, kindTemplates[t.Kind], p.find(t)); err != nil {
		return nil, err
	}
	return names.File("", names.Adapt(body.String(), imports))
}

// BuiltIn returns the names of the types that package vec always has.
func BuiltIn() (names []string) {
	for _, f := range families {
		for lanes := MinLanes; lanes <= MaxLanes; lanes++ {
			if t := (Type{f.kind, f.elem, lanes}); t.inVec() {
				names = append(names, t.String())
			}
		}
	}
	return names
}

package rewrite

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/lanes/lanes/gen/internal/bundle"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/gofile"
)

//go:embed standalone.tmpl
var templateFiles embed.FS

// provided lists the names that the template declares, where Lanes has others or Go has none.
var provided = strings.Fields("HasAssembly Runs NEON AVX2 AVX512 HasDotProduct HasCarrylessMultiply HasGaloisField min max")

// Runtime returns, by name, the files that hold what the kernels written so far would import from Lanes.
func (w *Writer) Runtime() (map[string][]byte, error) {
	templates := template.Must(template.New("").Funcs(template.FuncMap{
		"support": w.support, "import": w.names.Import, "cpu": func() string { return w.names.Import("golang.org/x/sys/cpu") },
		"backend": func(name string) string { return w.names.Qualify(gofile.Backend, name) },
		"uses": func(name string) bool {
			return slices.ContainsFunc(w.names.Borrowed, func(b gofile.Borrowed) bool { return b.Name == name })
		},
	}).ParseFS(templateFiles, "*.tmpl"))
	copies, err := bundle.Copy(w.names, w.pkg.ModuleGoVersion, func(b gofile.Borrowed) bool {
		return b.Path != gofile.Scalar && slices.Contains(provided, b.Name)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: a kernel cannot be standalone, since %w", w.pkg.Dir, err)
	}
	files := map[string][]byte{}
	var errs []error
	for _, file := range []struct{ name, builds, more string }{
		{"lanes_runtime.go", "", "\n// The rest is copied from Lanes, whose packages support and scalar document it.\n" + copies}, {"lanes_runtime_assembly.go", hasAssembly(), ""}, {"lanes_runtime_other.go", emit.FallbackBuilds(), ""},
	} {
		var body strings.Builder
		errs = append(errs, templates.ExecuteTemplate(&body, file.name, nil))
		files[file.name], err = w.names.File(file.builds, body.String()+file.more)
		errs = append(errs, err)
	}
	return files, errors.Join(errs...)
}

func hasAssembly() string {
	return emit.AssemblyBuilds + " && (" + strings.Join(emit.Architectures(), " || ") + ")"
}

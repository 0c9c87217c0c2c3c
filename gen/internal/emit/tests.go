package emit

import (
	"strings"
	"text/template"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/target/generic"
)

var testTemplate = template.Must(template.New("").Parse(`
func {{.Test}}({{.T}} *{{.Testing}}.T) {
{{- if .Pinned}}
	// What {{.Source}} itself computes may depend on the machine or the order of a sum.
	{{.Driver}}.CompareWithFallback({{.T}}, {{.Kernel}}{{.Globals}})
{{- else}}
	{{.Driver}}.Compare({{.T}}, {{.Kernel}}, {{.Source}}{{.Globals}})
{{- end}}
}

func {{.Benchmark}}({{.B}} *{{.Testing}}.B) {
	{{.Driver}}.Benchmark({{.B}}, {{.Kernel}}, {{.Source}}, func({{.B}} *{{.Testing}}.B, {{.Func}} func{{.Signature}}, {{.Parameters}}) {
		for {{.B}}.Loop() {
			{{.Func}}({{.Arguments}})
		}
	}{{.Globals}})
}
`))

// writeTests writes the kernel's test and benchmark.
func (w *Wrapper) writeTests(out *strings.Builder) error {
	var globals string
	for _, p := range w.Portable.Params {
		if _, own := w.names[p.Source]; !own {
			globals += ", &" + w.pkg.Object(p.Source)
		}
	}
	parameters, arguments := w.parameters()
	return testTemplate.Execute(out, map[string]any{
		"Kernel": w.Kernel.Name, "Source": w.Kernel.Func.Name(), "Pinned": w.Reordered || generic.Pins(w.Portable),
		"Signature": w.signature(), "Parameters": parameters, "Arguments": arguments, "Globals": globals,
		"Test":      w.pkg.Declare("TestLanesKernel_" + w.Kernel.Name),
		"Benchmark": w.pkg.Declare("BenchmarkLanesKernel_" + w.Kernel.Name),
		"Testing":   w.pkg.Import("testing"), "Driver": w.pkg.Import(gofile.KernelTest),
		"T": w.scope.Declare("t"), "B": w.scope.Declare("b"), "Func": w.scope.Declare("kernel"),
	})
}

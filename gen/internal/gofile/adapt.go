package gofile

import (
	"go/scanner"
	"go/token"
	"path"
	"strings"
)

// standIns names the function of package scalar that does what a built-in one does.
var standIns = map[string]string{"min": "MinOf", "max": "MaxOf"}

// Adapt fits to the package some code that was written without regard to its
// names. The code calls min, max and the given imports by their usual names,
// and gives those names to nothing else.
func (p *Package) Adapt(code string, importPaths []string) string {
	spelling := map[string]string{}
	for _, importPath := range importPaths {
		spelling[path.Base(importPath)] = p.Import(importPath)
	}
	for builtin, standIn := range standIns {
		if p.Hides(builtin) {
			spelling[builtin] = p.Qualify(Scalar, standIn)
		}
	}

	var words scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	words.Init(file, []byte(code), nil, 0)
	var out strings.Builder
	done := 0
	for pos, kind, word := words.Scan(); kind != token.EOF; pos, kind, word = words.Scan() {
		if respelt, ok := spelling[word]; ok {
			out.WriteString(code[done:file.Offset(pos)] + respelt)
			done = file.Offset(pos) + len(word)
		}
	}
	return out.String() + code[done:]
}

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/gofile"
)

// A Go block with a package clause is a file, and those of one page that name one
// package belong together. Any other block is the body of a function, with its
// imports implied. A comment on the line above may declare what that uses:
//
//	<!-- var dst, a []float32 -->
var (
	goBlock       = regexp.MustCompile("(?ms)^(?:<!-- ([^\n]*) -->\n)?```go\n(.*?)^```$")
	packageClause = regexp.MustCompile(`(?m)^package (\w+)`)
	definition    = regexp.MustCompile(`(?m)^(?:([\w, ]+) :=|var (\w+(?:, \w+)*))`)
	lineComment   = regexp.MustCompile(`//.*`)
)

var impliedImports = []string{
	"fmt", "math", "unsafe", gofile.Root, gofile.Root + "/array", gofile.Root + "/backend",
	gofile.Root + "/intrinsic", gofile.Root + "/scalar", gofile.Root + "/vec",
}

func TestCodeInDocsCompiles(t *testing.T) {
	m, lanes := newModule(t, nil), checkout(t)
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	needsGen := map[string]bool{}
	for _, page := range append(pages, "../README.md", "../ARCHITECTURE.md") {
		for i, block := range goBlock.FindAllStringSubmatch(lanes.in("gen").read(page), -1) {
			code := block[2]
			if !packageClause.MatchString(code) {
				code = fileAround(block[1], code)
			}
			dir := filepath.Join(strings.TrimSuffix(filepath.Base(page), ".md"), packageClause.FindStringSubmatch(code)[1])
			m.in(dir).write(files{fmt.Sprintf("block%d.go", i+1): code})
			if strings.Contains(code, "\n//lanes:") {
				needsGen[dir] = true
			}
		}
	}
	require.Contains(t, needsGen, filepath.Join("README", "main"))
	for dir := range needsGen {
		m.in(dir).gen(0, "-notests")
	}
	m.exec("go", "build", "./...")
}

func fileAround(declarations, statements string) string {
	file, code := "package fragments\n", lineComment.ReplaceAllString(declarations+"\n"+statements, "")
	for _, path := range impliedImports {
		if regexp.MustCompile(`\b` + filepath.Base(path) + `\.[A-Z]`).MatchString(code) {
			file += fmt.Sprintf("import %q\n", path)
		}
	}
	for _, names := range definition.FindAllStringSubmatch(statements, -1) {
		for name := range strings.SplitSeq(names[1]+names[2], ", ") {
			if name != "_" {
				statements += "_ = " + name + "\n"
			}
		}
	}
	return file + "func _() {\n" + declarations + "\n" + statements + "}\n"
}

package source

import (
	"go/build"
	"go/build/constraint"
	"go/scanner"
	"go/token"
	"io"
	"slices"
	"strings"
)

// partOfPackage drops the files that share a folder with a package but are never built with it,
// such as a program under "//go:build ignore" or "//go:build tools".
func partOfPackage(files []*file) []*file {
	files = slices.DeleteFunc(files, func(f *file) bool {
		return !mayBe(f.constraint, true, func(tag string) bool { return tag != "ignore" })
	})
	// The package is that of the files that every build has, or else of those that a build without tags may have.
	var always []*file
	name := ""
	for _, f := range files {
		switch {
		case f.test || f.mistakes != nil:
		case f.constraint == nil:
			always, name = append(always, f), f.Name.Name
		case name == "" && !f.needsTags():
			name = f.Name.Name
		}
	}
	declared := map[string]bool{}
	for _, f := range always {
		for id := range f.declarations {
			declared[id.Name] = true
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool {
		if f.constraint == nil || f.test || name == "" {
			return false
		}
		if f.mistakes != nil {
			return f.needsTags()
		}
		clashes := f.Name.Name != name
		for id := range f.declarations {
			clashes = clashes || declared[id.Name] && f.needsTags()
		}
		return clashes
	})
}

// needsTags reports whether no machine builds the file unless it is given a tag.
func (f *file) needsTags() bool {
	return !mayBe(f.constraint, true, func(tag string) bool {
		return len(suffixTags("x_"+tag+".go")) > 0 || slices.Contains([]string{"unix", "cgo", "gc"}, tag) || strings.HasPrefix(tag, "go1.")
	})
}

// mayBe reports whether expr may come to want, where each tag is false unless it is free to be either.
func mayBe(expr constraint.Expr, want bool, free func(tag string) bool) bool {
	either := func(x, y constraint.Expr) bool { return mayBe(x, want, free) || mayBe(y, want, free) }
	both := func(x, y constraint.Expr) bool { return mayBe(x, want, free) && mayBe(y, want, free) }
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return !want || free(expr.Tag)
	case *constraint.NotExpr:
		return mayBe(expr.X, !want, free)
	case *constraint.AndExpr:
		return want && both(expr.X, expr.Y) || !want && either(expr.X, expr.Y)
	case *constraint.OrExpr:
		return want && either(expr.X, expr.Y) || !want && both(expr.X, expr.Y)
	}
	return want
}

// constraintOf joins what a file's name and its build lines say. It is nil if they say nothing.
func constraintOf(name string, src []byte) constraint.Expr {
	expr := buildLines(src)
	for _, tag := range suffixTags(name) {
		expr = and(expr, &constraint.TagExpr{Tag: tag})
	}
	return expr
}

func and(x, y constraint.Expr) constraint.Expr {
	if x == nil {
		return y
	}
	return &constraint.AndExpr{X: x, Y: y}
}

// buildLines is the go:build line of a file, or else all its +build lines. The rest of the file need not be Go.
func buildLines(src []byte) (old constraint.Expr) {
	var words scanner.Scanner
	words.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, scanner.ScanComments)
	for _, kind, comment := words.Scan(); kind == token.COMMENT; _, kind, comment = words.Scan() {
		switch expr, err := constraint.Parse(comment); {
		case err != nil: // The go command reports a bad one.
		case constraint.IsGoBuild(comment):
			return expr
		default:
			old = and(old, expr)
		}
	}
	return old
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

package main

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// A row is the source of a case in a suite other than the slice functions'.
type row struct {
	Op, Type string
	Entrants []entrant
	// Beside is set if the slice function does the same work, so that the case can use its plain loop.
	Beside bool
}

// wrapped spells a call on vectors that wrap the operands, such as vdst for dst.
func wrapped(code, wrap string) (setup, call string) {
	var lines []string
	for _, name := range []string{"a", "b", "c", "dst", "second"} {
		if mentions(code, name) {
			code = replace(code, name, "v"+name)
			lines = append(lines, fmt.Sprintf("v%s := %s(%[1]s)", name, wrap))
		}
	}
	return strings.Join(lines, "\n"), code
}

func arrayCases() []row {
	var rows []row
	for _, f := range offered(intrinsic.InArray) {
		code := fmt.Sprintf("dst.%sOf(%s)", f.Variant, strings.Join(f.args, ", "))
		switch {
		case f.ResultLength == intrinsic.One:
			code = fmt.Sprintf("value[0] = a.%s(%s)", f.Name, strings.Join(f.args[1:], ", "))
		case f.Variadic:
			code = strings.Replace(code, "OfOf", "Of", 1)
		case f.Result == intrinsic.Pair:
			code = strings.Replace(code, "(", "(second, ", 1)
		}
		setup, call := wrapped(code, "array.Wrap")
		rows = append(rows, row{Op: f.Variant, Entrants: []entrant{{Role: "Ours", Bind: f.bind("", setup, call)}}})
	}
	return rows
}

package functions

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
)

//go:embed c/sleef.c
var sleefSource string

// Sleef returns SLEEF's entrant for a math function, if it has the function and
// is installed beside the compiler. It must come after an entrant that fetches the operands.
func Sleef(c trial.Case) []trial.Entrant {
	compiler, err := clang.Path()
	prefix := filepath.Dir(filepath.Dir(compiler))
	include, lib := filepath.Join(prefix, "include"), filepath.Join(prefix, "lib")
	_, missing := os.Stat(filepath.Join(include, "sleef.h"))
	if err != nil || missing != nil || !strings.Contains(sleefSource, "("+c.Op+",") && !strings.Contains(sleefSource, "("+c.Op+"_") {
		return nil
	}
	source := clang.Source{Text: sleefSource, Flags: []string{"-I" + include, "-L" + lib, "-Wl,-rpath," + lib, "-lsleef"}}
	return []trial.Entrant{{Role: trial.Sleef, Bind: func(x *trial.Operands) trial.Run {
		if x.N%16 != 0 {
			return nil
		}
		var in, out [][]byte
		for _, b := range x.Buffers() {
			if b.Read {
				in = append(in, b.Bytes)
			}
			if b.Written {
				out = append(out, b.Bytes)
			}
		}
		return source.Bind(x, c.Op+"_"+c.Type, nil, out[0], out[len(out)-1], in[0], in[len(in)-1], x.N)
	}}}
}

package emit

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// loader is a target whose every routine loads some data, under a comment.
type loader struct {
	target.Target
	comment string
	data    []string
}

func (loader) Traits() target.Traits { return target.Traits{} }

func (l loader) Assemble(f *ir.Func, file target.File) (string, error) {
	text := "TEXT ·" + file.Symbol(f) + "(SB), $0-0\n\t// " + l.comment + "\n"
	for _, data := range l.data {
		text += "\tLOAD " + file.Data([]byte(data)) + "(SB)\n"
	}
	return text, nil
}

func TestAssemblySharesRoutinesAndData(t *testing.T) {
	a := NewAssembly()
	add := func(symbol string, l loader) string {
		r, err := Assemble(&ir.Func{}, l)
		require.NoError(t, err)
		return a.Add(symbol, r)
	}
	require.Equal(t, "first", add("first", loader{comment: "·routine(data9<>", data: []string{"0123456789a", "\x00\x00"}}))
	require.Equal(t, "first", add("twin", loader{comment: "other words", data: []string{"0123456789a", "\x00\x00"}}))
	require.Equal(t, "second", add("second", loader{comment: "c", data: []string{"\x00\x00", "z"}}))
	_, body, _ := strings.Cut(string(a.Bytes("!purego")), "funcdata.h\"\n\n")
	require.Equal(t, `// func first()
TEXT ·first(SB), $0-0
	// ·routine(data9<>
	LOAD data0<>(SB)
	LOAD data1<>(SB)

// func second()
TEXT ·second(SB), $0-0
	// c
	LOAD data1<>(SB)
	LOAD data2<>(SB)

DATA data0<>+0(SB)/8, $0x3736353433323130
DATA data0<>+8(SB)/2, $0x3938
DATA data0<>+10(SB)/1, $0x61
GLOBL data0<>(SB), RODATA|NOPTR, $11

GLOBL data1<>(SB), RODATA|NOPTR, $2

DATA data2<>+0(SB)/1, $0x7a
GLOBL data2<>(SB), RODATA|NOPTR, $1
`, body)
}

func TestCommentsAreOneSafeLine(t *testing.T) {
	const text = "package p\r\n\tx++ /* a\rRET\x00\u2028é */ // \\ \\\r\n"
	path := filepath.Join(t.TempDir(), "é x.go")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	fset := token.NewFileSet()
	file := fset.AddFile(path, -1, len(text))
	file.SetLinesForContent([]byte(text))
	require.Equal(t, "é x.go:2: x++ /* a RET é */ //", routineFile{fset: fset}.Comment(&ir.Value{Pos: file.LineStart(2)}))
	require.Empty(t, routineFile{fset: fset}.Comment(&ir.Value{}))
}

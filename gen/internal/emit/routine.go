package emit

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// The names within a Routine. An [Assembly] replaces the first two.
const (
	placeholder = "routine"
	dataFormat  = "data%d<>"
	yieldSymbol = "yield<>"
)

// maxComment bounds the characters of a source line that a comment quotes.
const maxComment = 100

// Routine is one function in assembly, which is not yet in a file.
type Routine struct {
	Traits  target.Traits
	params  []ir.Parameter
	results []ir.Type
	text    string
	data    map[string]string // by name
	yields  bool
}

// Assemble turns code that is legal for t into a routine.
func Assemble(f *ir.Func, t target.Target) (*Routine, error) {
	r := &Routine{Traits: t.Traits(), params: f.Params, results: f.Results, data: map[string]string{}}
	var err error
	r.text, err = t.Assemble(f, routineFile{r, f.Fset, map[string]string{}})
	return r, err
}

// routineFile is the [target.File] of one routine, so that routines can be made at once.
type routineFile struct {
	*Routine
	fset  *token.FileSet
	names map[string]string // by data
}

func (routineFile) Symbol(*ir.Func) string { return placeholder }

func (f routineFile) Data(data []byte) string {
	key := string(data)
	if f.names[key] == "" {
		f.names[key] = fmt.Sprintf(dataFormat, len(f.names))
		f.data[f.names[key]] = key
	}
	return f.names[key]
}

func (f routineFile) Yield() string {
	f.yields = true
	return yieldSymbol
}

func (f routineFile) Comment(v *ir.Value) string {
	if f.fset == nil || !v.Pos.IsValid() {
		return ""
	}
	pos := f.fset.PositionFor(v.Pos, false)
	lines := sourceLines(pos.Filename)
	if pos.Line > len(lines) {
		return ""
	}
	return plainText(fmt.Sprintf("%s:%d: %.*s", filepath.Base(pos.Filename), pos.Line, maxComment, strings.TrimSpace(lines[pos.Line-1])))
}

var sources sync.Map // the lines of each file that has been quoted

func sourceLines(name string) []string {
	lines, ok := sources.Load(name)
	if !ok {
		var split []string
		if text, err := os.ReadFile(name); err == nil { // A file that is yet to be written goes unquoted.
			split = strings.Split(string(text), "\n")
		}
		lines, _ = sources.LoadOrStore(name, split)
	}
	return lines.([]string)
}

// plainText makes any text safe as the rest of a line comment.
func plainText(text string) string {
	spaced := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
	return strings.TrimRight(strings.Join(strings.Fields(spaced), " "), `\ `)
}

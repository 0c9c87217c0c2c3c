package source

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/vectype"
)

// The verbs of the directives.
const (
	kernelVerb    = "kernel"
	typesVerb     = "types"
	vectorizeVerb = "vectorize"
)

// Words are what may follow the name in a kernel directive.
type Words struct {
	Reorder  bool     // float sums may take the fixed order
	Approx   bool     // package scalar may stand in for package math
	Parallel bool     // a long loop may run on several cores
	TypeArgs []string // the number types that a generic kernel has vector code for; all if there are none
}

// NumberTypes lists the types that a type parameter of a kernel may have vector code for.
var NumberTypes = strings.Fields("int8 int16 int32 int64 int uint8 uint16 uint32 uint64 uint uintptr float32 float64")

// A word is a piece of a comment, or a complaint about one.
type word struct {
	text string
	pos  token.Pos
}

// A directive is a comment that is addressed to gen.
type directive struct {
	verb  string
	names []word // the kernel's, or those of the types that are valid
	Words
	mistakes []word
}

var (
	// opening also matches near misses, so that they are reported and not ignored.
	opening = regexp.MustCompile(`(?i)^(?://|/\*)(\s*)([lanes]{3,6})(\s*[:;.]\s*|\s+)(\w*)`)
	operand = regexp.MustCompile(`[^\s,]+`)
)

// parseDirective reads the comment at pos. It returns nil for an ordinary one.
func parseDirective(comment string, pos token.Pos) *directive {
	m := opening.FindStringSubmatch(comment)
	if m == nil {
		return nil
	}
	indented, tool, separator := m[1] != "", strings.ToLower(m[2]), m[3]
	d := &directive{verb: strings.ToLower(m[4])}
	known := d.verb == kernelVerb || d.verb == typesVerb || d.verb == vectorizeVerb
	addressed := tool == "lanes" && strings.TrimSpace(separator) == ":"
	switch {
	case addressed && known && strings.HasPrefix(comment, "//"):
		d.parseOperands(comment[len(m[0]):], pos+token.Pos(len(m[0])), pos)
	case known:
		d.complain(pos, "misspelt directive: write //lanes:%s", d.verb)
	case addressed:
		d.complain(pos, "unknown directive %q: write //lanes:kernel, //lanes:types or //lanes:vectorize", "lanes:"+m[4])
	default:
		return nil
	}
	// Spaced like a sentence and not well formed, it is a sentence.
	if d.mistakes != nil && (separator != ":" || d.verb == "") && (indented || !known) {
		return nil
	}
	return d
}

func (d *directive) parseOperands(text string, start, pos token.Pos) {
	text, _, _ = strings.Cut(text, "//")
	var words []word
	for _, span := range operand.FindAllStringIndex(text, -1) {
		words = append(words, word{text[span[0]:span[1]], start + token.Pos(span[0])})
	}
	switch {
	case d.verb == vectorizeVerb:
		if words != nil {
			d.complain(words[0].pos, "nothing may follow //lanes:vectorize")
		}
	case words == nil && d.verb == typesVerb:
		d.complain(pos, "//lanes:types needs the names of types, as in //lanes:types Float6 ULong32")
	case words == nil:
		d.complain(pos, "//lanes:kernel needs the name of the function to write, as in //lanes:kernel Saxpy")
	case d.verb == typesVerb:
		d.parseTypes(words)
	default:
		d.parseKernel(words[0], words[1:])
	}
}

func (d *directive) parseTypes(words []word) {
	for _, w := range words {
		if _, err := vectype.Parse(w.text); err != nil {
			d.complain(w.pos, "%v", err)
		} else {
			d.names = append(d.names, w)
		}
	}
}

func (d *directive) parseKernel(name word, options []word) {
	switch text := name.text; {
	case !token.IsIdentifier(text):
		d.complain(name.pos, "%q cannot name a kernel: write a Go identifier, such as Saxpy", text)
	case text == "_" || text == "init" || text == "main" || types.Universe.Lookup(text) != nil:
		d.complain(name.pos, "%s has a meaning in Go: give the kernel another name", text)
	case (text == "reorder" || text == "approx" || text == "parallel") && len(options) == 0:
		d.complain(name.pos, "the kernel's name comes before %s, as in //lanes:kernel Sum %[1]s", text)
	default:
		d.names = []word{name}
	}
	for _, option := range options {
		switch text := strings.ToLower(option.text); {
		case text == "reorder":
			d.Reorder = true
		case text == "approx":
			d.Approx = true
		case text == "parallel":
			d.Parallel = true
		case text == "byte" || text == "rune":
			d.TypeArgs = append(d.TypeArgs, map[string]string{"byte": "uint8", "rune": "int32"}[text])
		case slices.Contains(NumberTypes, text):
			d.TypeArgs = append(d.TypeArgs, text)
		default:
			d.complain(option.pos, "unknown option %q: only reorder, approx, parallel and number types such as float32 may follow the kernel's name", option.text)
		}
	}
}

func (d *directive) complain(pos token.Pos, format string, args ...any) {
	d.mistakes = append(d.mistakes, word{fmt.Sprintf(format, args...), pos})
}

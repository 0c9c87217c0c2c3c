package source

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/lanes/lanes/gen/internal/vectype"
)

// The verbs of the directives.
const (
	kernelVerb = "kernel"
	typesVerb  = "types"
)

// A word is a piece of a comment, or a complaint about one.
type word struct {
	text string
	pos  token.Pos
}

// A directive is a comment that is addressed to gen.
type directive struct {
	verb     string
	names    []word // the kernel's, or those of the types that are valid
	reorder  bool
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
	known := d.verb == kernelVerb || d.verb == typesVerb
	addressed := tool == "lanes" && strings.TrimSpace(separator) == ":"
	switch {
	case addressed && known && strings.HasPrefix(comment, "//"):
		d.parseOperands(comment[len(m[0]):], pos+token.Pos(len(m[0])), pos)
	case known:
		d.complain(pos, "misspelt directive: write //lanes:%s", d.verb)
	case addressed:
		d.complain(pos, "unknown directive %q: write //lanes:kernel or //lanes:types", "lanes:"+m[4])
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
	case strings.EqualFold(text, "reorder") && len(options) == 0 && !token.IsExported(text):
		d.complain(name.pos, "the kernel's name comes before reorder, as in //lanes:kernel Sum reorder")
	default:
		d.names = []word{name}
	}
	for _, option := range options {
		if strings.EqualFold(option.text, "reorder") {
			d.reorder = true
		} else {
			d.complain(option.pos, "unknown option %q: only reorder may follow the kernel's name", option.text)
		}
	}
}

func (d *directive) complain(pos token.Pos, format string, args ...any) {
	d.mistakes = append(d.mistakes, word{fmt.Sprintf(format, args...), pos})
}

package source

import (
	"go/token"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// comments gives what each comment comes to: its verb and operands, or part of the first complaint.
var comments = map[string]string{
	"//lanes:kernel Sum":                      "kernel Sum",
	"//lanes:kernel Größe reorder":            "kernel Größe reorder",
	"//  Lanes:KERNEL \tSum  Reorder \r":      "kernel Sum reorder",
	"//lanes: kernel Sum // why":              "kernel Sum",
	"//lanes:types float6, ULong32":           "types float6 ULong32",
	"//lanes:kernel Sum Byte, float32 APPROX": "kernel Sum approx uint8 float32",
	"// lanes:Vectorize // the pixels":        "vectorize",

	"//lanes:vectorize 8":       "nothing may follow",
	"//lanes:vectorise":         `unknown directive "lanes:vectorise"`,
	"//lanes:kernel":            "needs the name of the function",
	"//lanes:kernel reorder":    "name comes before reorder",
	"//lanes:kernel 2x":         `"2x" cannot name a kernel`,
	"//lanes:kernel func":       `"func" cannot name a kernel`,
	"//lanes:kernel len":        "has a meaning in Go",
	"//lanes:kernel Sum fast":   `unknown option "fast"`,
	"//lanes:kernal Sum":        `unknown directive "lanes:kernal"`,
	"// lanes:type Float6":      `unknown directive "lanes:type"`,
	"//lane:kernel Sum":         "misspelt directive: write //lanes:kernel",
	"//lanes kernel Sum":        "misspelt directive",
	"/* lanes:types Float6 */":  "misspelt directive: write //lanes:types",
	"//lanes:types":             "needs the names of types",
	"//lanes:types Float65":     "lane count from 2 to 64",
	"//lanes:types Int4 Quad16": `bad vector type "Quad16"`,

	"// lanes: the number of them":       "",
	"//lanes: the number of them":        "",
	"// Lanes: kernel code goes here":    "",
	"// Lanes types are plain structs":   "",
	"// lanes:":                          "",
	"// //lanes:types makes more widths": "",
	"//go:generate go tool gen":          "",
}

func TestParseDirective(t *testing.T) {
	for comment, want := range comments {
		switch d := parseDirective(comment, 1); {
		case d == nil || want == "":
			assert.True(t, d == nil && want == "", "%q gives %v", comment, d)
		case d.mistakes != nil:
			assert.Contains(t, d.mistakes[0].text, want, comment)
		default:
			assert.Equal(t, want, d.words(), comment)
		}
	}
}

func (d *directive) words() string {
	words := []string{d.verb}
	for _, name := range d.names {
		words = append(words, name.text)
	}
	if d.Reorder {
		words = append(words, "reorder")
	}
	if d.Approx {
		words = append(words, "approx")
	}
	return strings.Join(append(words, d.TypeArgs...), " ")
}

func FuzzParseDirective(f *testing.F) {
	for comment := range comments {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		d := parseDirective(comment, 0)
		if d == nil {
			return
		}
		require.True(t, d.names != nil || d.mistakes != nil || d.verb == vectorizeVerb, "a directive is obeyed or reported")
		for _, name := range d.names {
			require.True(t, token.IsIdentifier(name.text))
			require.True(t, strings.HasPrefix(comment[name.pos:], name.text))
		}
		for _, mistake := range d.mistakes {
			require.Less(t, int(mistake.pos), len(comment))
		}
		if d.mistakes == nil {
			require.Equal(t, d.words(), parseDirective("//lanes:"+d.words(), 0).words())
		}
	})
}

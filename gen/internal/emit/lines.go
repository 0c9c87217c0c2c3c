package emit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/terse"
)

// sourceComment matches what [routineFile.Comment] writes.
var sourceComment = regexp.MustCompile(`^\t// (.+?\.go):(\d+): (.*)$`)

// widestLine is about the most characters of instructions that share a line.
const widestLine = 150

// withLineDirectives turns the comments that quote the source into line directives. The assembler
// counts on from a directive, so the instructions of one source line share a line, or repeat it. A label starts that line.
func withLineDirectives(routine string) string {
	var out strings.Builder
	var directive, quote, quoted, label, line string
	flush := func() {
		if line == "" {
			return
		}
		if directive != "" {
			out.WriteString(directive)
			if quote != quoted {
				out.WriteString(" // " + quote)
			}
			out.WriteString("\n")
		}
		out.WriteString(label + "\t" + line + "\n")
		label, line, quoted = "", "", quote
	}
	for text := range strings.SplitSeq(strings.TrimSuffix(routine, "\n"), "\n") {
		if m := sourceComment.FindStringSubmatch(text); m != nil {
			if next := fmt.Sprintf("#line %s %q", m[2], m[1]); next != directive {
				flush()
				directive, quote = next, m[3]
			}
			continue
		}
		if !strings.HasPrefix(text, "\t") {
			if flush(); label != "" {
				out.WriteString(label + "\n")
			}
			if label = terse.If(strings.HasSuffix(text, ":"), text, ""); label == "" {
				out.WriteString(text + "\n")
			}
			continue
		}
		instruction, comment, hasComment := strings.Cut(text, "//")
		instruction = strings.Join(strings.Fields(instruction), " ")
		if hasComment {
			instruction += " /*" + comment + " */"
		}
		alone := instruction == "NO_LOCAL_POINTERS" || directive == ""
		if alone || strings.Contains(instruction, "(FP)") && !vetsAlike(line, instruction) || len(line)+len(instruction) > widestLine {
			flush()
		}
		if line = strings.TrimPrefix(line+"; "+instruction, "; "); alone {
			flush()
		}
	}
	flush()
	return out.String()
}

// sizedInstructions match those whose arguments go vet takes for 4 bytes, and for 8. It goes by the last letters of their names,
// up to the first digit, except for LEA and SET.
var sizedInstructions = []*regexp.Regexp{regexp.MustCompile(`^(MOVL|XORL|V[A-Z]+SS) `), regexp.MustCompile(`^([A-KM-RT-Z]|S[^E])[A-Z]*[DQ] `)}

// vetsAlike reports whether an instruction with an argument may go on a line. go vet checks that against the line's first instruction.
func vetsAlike(line, instruction string) bool {
	return slices.ContainsFunc(sizedInstructions, func(size *regexp.Regexp) bool { return size.MatchString(line) && size.MatchString(instruction) })
}

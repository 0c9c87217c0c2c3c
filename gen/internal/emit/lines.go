package emit

import (
	"fmt"
	"regexp"
	"strings"
)

// sourceComment matches what [routineFile.Comment] writes.
var sourceComment = regexp.MustCompile(`^\t// (.+?\.go):(\d+): (.*)$`)

// widestLine is about the most characters of instructions that share a line.
const widestLine = 150

// withLineDirectives turns the comments that quote the source into line directives. The assembler
// counts on from a directive, so the instructions of one source line share a line, or repeat it.
func withLineDirectives(routine string) string {
	var out strings.Builder
	var directive, quote, quoted, line string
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
		out.WriteString("\t" + line + "\n")
		line, quoted = "", quote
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
			flush()
			out.WriteString(text + "\n")
			continue
		}
		instruction, comment, hasComment := strings.Cut(text, "//")
		instruction = strings.Join(strings.Fields(instruction), " ")
		if hasComment {
			instruction += " /*" + comment + " */"
		}
		// go vet checks an argument against the first instruction of its line, and its last comma.
		hasArgument := strings.Contains(instruction, "(FP)")
		movesWord := strings.HasPrefix(instruction, "MOVQ ") || strings.HasPrefix(instruction, "MOVD ")
		alone := hasArgument && !movesWord || instruction == "NO_LOCAL_POINTERS" || directive == ""
		if alone || hasArgument || len(line)+len(instruction) > widestLine {
			flush()
		}
		if line = strings.TrimPrefix(line+"; "+instruction, "; "); alone {
			flush()
		}
	}
	flush()
	return out.String()
}

package rewrite

import (
	"bytes"
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
)

// Formatting moves lines, so each copied statement carries a mark until then. A user's comment
// cannot look like one, since that would be a misspelt directive.
const (
	markPrefix = "/*lanes:line "
	markSuffix = "*/"
	// ownLines marks a return to the generated file's own lines.
	ownLines = "\n\n" + markPrefix + ":0" + markSuffix + "\n\n"
)

// mark returns the comment that says that the next code is the user's, from pos.
func (w *Writer) mark(pos token.Pos) string {
	if w.link == Detached || !pos.IsValid() {
		return ""
	}
	at := w.pkg.Fset.PositionFor(pos, false)
	return fmt.Sprintf("%s%s:%d%s ", markPrefix, filepath.Base(at.Filename), at.Line, markSuffix)
}

// placeLineDirectives replaces the marks in formatted source by as few line directives as do the same.
func placeLineDirectives(name string, src []byte) ([]byte, error) {
	var words scanner.Scanner
	positions := token.NewFileSet().AddFile("", -1, len(src))
	words.Init(positions, src, nil, scanner.ScanComments)
	var out []byte
	done, file, shift := 0, "", 0 // A line of src, plus the shift, is that of the user's file.
	for pos, kind, text := words.Scan(); kind != token.EOF; pos, kind, text = words.Scan() {
		place, isMark := strings.CutPrefix(strings.TrimSuffix(text, markSuffix), markPrefix)
		if kind != token.COMMENT || !isMark {
			continue
		}
		out = append(out, src[done:positions.Offset(pos)]...)
		done = positions.Offset(pos) + len(text)
		colon := strings.LastIndex(place, ":")
		line, _ := strconv.Atoi(place[colon+1:])
		before, here := bytes.TrimRight(out, " \t"), positions.PositionFor(pos, false).Line
		if !bytes.HasSuffix(before, []byte("\n")) || place[:colon] == file && (here+shift == line || file == "") {
			continue
		}
		file, shift = place[:colon], line-here
		if out = before; file == "" {
			out = append(out, "//line "+name+":1"...)
		} else if out = append(out, "//line "+place...); src[done] != '\n' {
			out = append(out, '\n')
		} else {
			shift-- // The mark had a line of its own.
		}
	}
	out, err := format.Source(append(out, src[done:]...))
	lines := bytes.SplitAfter(out, []byte("\n"))
	for i, line := range lines {
		if string(line) == "//line "+name+":1\n" {
			lines[i] = fmt.Appendf(nil, "//line %s:%d\n", name, i+2)
		}
	}
	return bytes.Join(lines, nil), err
}

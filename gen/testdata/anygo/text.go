package anygo

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

//lanes:kernel EncodeRunes
func encodeRunes(out []byte, runes []rune) []byte {
	for _, r := range runes {
		out = utf8.AppendRune(out, r)
	}
	return out
}

//lanes:kernel AppendBigEndian
func appendBigEndian(out []byte, x []uint32) []byte {
	for _, v := range x {
		out = binary.BigEndian.AppendUint32(out, v)
	}
	return out
}

//lanes:kernel LowerRunes
func lowerRunes(runes []rune) {
	for i, r := range runes {
		runes[i] = unicode.ToLower(r)
	}
}

//lanes:kernel Quote
func quote(d, s []byte) (n int) {
	for _, c := range s {
		if c == '"' || c == '\\' {
			d[n] = '\\'
			n++
		}
		d[n] = c
		n++
	}
	return n
}

//lanes:kernel Markers
func markers(s string, b []byte) (n int) {
	for i := range len(s) {
		if strings.HasPrefix(s[i:], "Go") || strings.HasSuffix(s[:i], "SIMD") || strings.IndexByte(",.", s[i]) >= 0 {
			n++
		}
	}
	for i := range len(b) - 2 {
		if string(b[i:i+3]) == "get" {
			n++
		}
	}
	return n
}

//lanes:kernel Days
func days(months string) (n int, err error) {
	for _, month := range []byte(months) {
		if month >= 12 {
			return 0, fmt.Errorf("no month %d", month)
		}
		n += []int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month]
	}
	return n, nil
}

//lanes:kernel Letters
func letters(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s {
		if unicode.IsLetter(r) {
			b.WriteRune(r)
		}
	}
	return b.String()
}

type encoder struct {
	buf     []byte
	written int
}

//lanes:kernel Put
func (e *encoder) put(x []uint16) {
	for _, v := range x {
		e.buf = binary.BigEndian.AppendUint16(e.buf, v)
		e.written++
	}
}

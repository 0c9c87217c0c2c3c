package anygo

import (
	"encoding/binary"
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

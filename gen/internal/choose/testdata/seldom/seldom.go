package seldom

import "unicode"

//lanes:kernel Capitals
func capitals(runes []rune) (n int) {
	for _, r := range runes {
		if unicode.IsUpper(r) {
			n++
		}
	}
	return n
}

//lanes:kernel CapitalsInString
func capitalsInString(s string) (n int) {
	for _, r := range s {
		if unicode.IsUpper(r) {
			n++
		}
	}
	return n
}

//lanes:kernel Escape
func escape(d, s []byte) (n int) {
	for _, c := range s {
		if c == '"' || c < ' ' {
			d[n] = '\\'
			n++
		}
		d[n] = c
		n++
	}
	return n
}

//lanes:kernel Strings
func countStrings(s []byte) (n int) {
	for i := 0; i < len(s); i++ {
		if s[i] == '"' {
			for i++; i < len(s) && s[i] != '"'; i++ {
			}
			n++
		}
	}
	return n
}

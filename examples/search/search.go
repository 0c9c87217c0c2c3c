// Package search finds bytes. Its kernel returns from the middle of its loop.
package search

//go:generate go tool gen

// needsEscape is the index of the first byte that a JSON string cannot hold as it is, or -1.
//
//lanes:kernel NeedsEscape
func needsEscape(text []byte) int {
	for i, c := range text {
		if c == '"' || c == '\\' || c < ' ' {
			return i
		}
	}
	return -1
}

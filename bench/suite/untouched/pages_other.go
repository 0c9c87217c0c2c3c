//go:build !unix

package untouched

// pages is memory that starts a page, and that the runtime is unlikely to have used before.
func pages(size int) []byte { return make([]byte, size+16<<20)[:size] }

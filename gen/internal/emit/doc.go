// Package emit writes the files of compiled kernels: assembly, its Go
// declarations, the wrappers that choose a back end, the fallback, and tests.
package emit

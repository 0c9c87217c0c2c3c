//go:build purego || race || !(amd64 || arm64)

package support

// HasAssembly reports whether this build holds any routines.
const HasAssembly = false

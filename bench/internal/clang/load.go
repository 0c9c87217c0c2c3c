//go:build (linux || darwin) && (amd64 || arm64)

package clang

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

func open(file string) (uintptr, error) {
	return purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func symbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func call(repeat uintptr, reps int, function uintptr, integers, floats *uint64) int64 {
	r, _, _ := purego.SyscallN(repeat, uintptr(reps), function, uintptr(unsafe.Pointer(integers)), uintptr(unsafe.Pointer(floats)))
	return int64(r)
}

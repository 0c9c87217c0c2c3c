//go:build !((linux || darwin) && (amd64 || arm64))

package clang

import "errors"

var errSystem = errors.New("C is loaded only on 64-bit Linux and macOS")

func open(string) (uintptr, error) { return 0, errSystem }

func symbol(uintptr, string) (uintptr, error) { return 0, errSystem }

func call(uintptr, int, uintptr, *uint64, *uint64) int64 { panic(errSystem) }

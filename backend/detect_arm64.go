//go:build !purego && !race

package backend

import "golang.org/x/sys/cpu"

const hasAssembly = true

// detect tests nothing, as Go itself needs NEON on arm64.
func detect() []Backend { return []Backend{NEON} }

func hasDotProduct() bool { return cpu.ARM64.HasASIMDDP }

func hasCarrylessMultiply() bool { return cpu.ARM64.HasPMULL }

func hasGaloisField() bool { return false }

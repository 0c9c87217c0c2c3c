//go:build !purego && !race

package backend

import "golang.org/x/sys/cpu"

const hasAssembly = true

// detect returns the assembly back ends that the machine can run, best last.
// Each level tests the one below it too, because a setting such as
// GODEBUG=cpu.avx2=off clears only its own flag.
func detect() []Backend {
	x := &cpu.X86
	avx2 := x.HasAVX && x.HasAVX2 && x.HasFMA && x.HasF16C &&
		x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT && x.HasLZCNT
	avx512 := x.HasAVX512 && x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ &&
		x.HasAVX512VL && x.HasAVX512CD && x.HasAVX512VBMI && x.HasAVX512VBMI2 &&
		x.HasAVX512VNNI && x.HasAVX512VPOPCNTDQ && x.HasAVX512BITALG && hasGaloisField()
	switch {
	case avx2 && avx512:
		return []Backend{AVX2, AVX512}
	case avx2:
		return []Backend{AVX2}
	}
	return nil
}

func hasDotProduct() bool { return false }

func hasCarrylessMultiply() bool { return cpu.X86.HasPCLMULQDQ }

func hasGaloisField() bool {
	return cpu.X86.HasAVX512GFNI && cpu.X86.HasAVX512VPCLMULQDQ && hasCarrylessMultiply()
}

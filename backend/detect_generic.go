//go:build purego || race || !(amd64 || arm64)

package backend

const hasAssembly = false

func detect() []Backend { return nil }

func hasDotProduct() bool { return false }

func hasCarrylessMultiply() bool { return false }

func hasGaloisField() bool { return false }

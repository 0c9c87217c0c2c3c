package support

import (
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/choice"
)

// Sets holds instruction sets, with a bit for each.
type Sets uint8

// The instruction sets that routines are written for.
const (
	NEON   Sets = 1 << backend.NEON
	AVX2   Sets = 1 << backend.AVX2
	AVX512 Sets = 1 << backend.AVX512
)

// Runs reports whether the back end in use runs routines for any of the sets. Generated code asks
// this, and never which back end is in use, so that one which it does not know still runs its best routines.
func Runs(sets Sets) bool { return HasAssembly && Sets(choice.Sets)&sets != 0 }

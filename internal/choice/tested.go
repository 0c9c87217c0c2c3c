package choice

import "os"

// Tested returns those of the supported back ends that a test goes through. That is all of them, unless
// LANES_TEST_BEST is set, as it is under an emulator that is only there for the best.
func Tested[B ~uint8](supported []B) []B {
	if os.Getenv("LANES_TEST_BEST") != "" {
		return supported[len(supported)-1:]
	}
	return supported
}

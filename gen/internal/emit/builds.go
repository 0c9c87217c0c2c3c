package emit

import (
	"slices"
	"strings"
)

// AssemblyBuilds is the build constraint of assembly files. The race detector
// does not see into assembly, so a build with it runs the fallback.
const AssemblyBuilds = "!purego && !race"

// FallbackBuilds returns the constraint of the builds that have no assembly.
func FallbackBuilds() string {
	return "purego || race || !(" + strings.Join(Architectures(), " || ") + ")"
}

// Architectures returns the GOARCH of each target, once.
func Architectures() (archs []string) {
	for _, t := range Targets() {
		archs = append(archs, t.Traits().Arch)
	}
	return slices.Compact(archs)
}

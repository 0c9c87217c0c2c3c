package laneops

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/lanes/lanes/scalar"
)

// Format prints a vector with the given lanes, as in "Int2{ 1, 2 }". The verbs for
// strings apply to all that text, %#v gives Go syntax, and the others apply to each lane.
func Format[T scalar.Number | bool](f fmt.State, verb rune, vector fmt.Stringer, lanes []T) {
	format, value := fmt.FormatString(f, verb), reflect.ValueOf(vector)
	var parts []string
	switch {
	case verb == 's' || verb == 'q':
		write(f, format, vector.String())
	case verb == 'v' && f.Flag('#'):
		for field, part := range value.Fields() {
			parts = append(parts, field.Name+":"+fmt.Sprintf(format, part))
		}
		write(f, "%T{%s}", vector, strings.Join(parts, ", "))
	default:
		for _, lane := range lanes {
			parts = append(parts, fmt.Sprintf(format, lane))
		}
		write(f, "%s{ %s }", value.Type().Name(), strings.Join(parts, ", "))
	}
}

// A Mask is any of the generated mask types.
type Mask interface {
	fmt.Stringer
	Bits() uint64
	Len() int
}

// FormatMask is [Format] for a mask, as in "Mask2{ true, false }". The verbs for integers apply to its bits.
func FormatMask(f fmt.State, verb rune, mask Mask) {
	if strings.ContainsRune("bdoOxX", verb) {
		write(f, fmt.FormatString(f, verb), mask.Bits())
		return
	}
	set := make([]bool, mask.Len())
	for i := range set {
		set[i] = mask.Bits()>>i&1 != 0
	}
	Format(f, verb, mask, set)
}

// write drops the error, since a Format method cannot return one.
func write(f fmt.State, format string, args ...any) { _, _ = fmt.Fprintf(f, format, args...) }

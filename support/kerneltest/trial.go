package kerneltest

import (
	"fmt"
	"math"
	"reflect"
	"slices"
)

// A trial is a recipe for arguments.
type trial struct {
	seed    uint64
	length  int
	lengths lengths
	// side, if not 0, is the value of every integer parameter: a width, a height or a count.
	side    int
	numbers numbers
	finite  bool // extreme floats are not so great that they overflow
	overlap bool // slices of one type share memory
}

// lengths says how the lengths of a call's slices relate.
type lengths uint8

const (
	equal      lengths = iota
	firstShort         // the others have 4 times the length of the first, and some more
	lastShort          // likewise for the last
	ragged             // each is a little more or less
)

// numbers says what slices, arrays and structs hold.
type numbers uint8

const (
	indices  numbers = iota // positive, and below the length: fit to index and to divide by
	ordinary                // integers of any size, and finite floats
	extreme                 // zeros, limits, infinities and NaN too
)

func (tr trial) String() string {
	text := fmt.Sprintf("%s numbers and a length of %d", [...]string{"small", "ordinary", "extreme"}[tr.numbers], tr.length)
	if tr.overlap {
		text += ", in overlapping slices"
	}
	return text
}

// trials lists the arguments of a test of a function of type f. Those on which a
// kernel is least likely to end come last.
func trials(f reflect.Type, short bool) (list []trial) {
	sizes, bytes := []int{0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 48, 63, 64, 65, 100, 127, 129, 256, 259, 600}, 32<<10
	if short {
		sizes, bytes = []int{0, 5, 64, 331}, 8<<10
	}
	longest := max(bytes/largestElement(f, short), 3)
	for i, n := range sizes {
		sizes[i] = min(n, longest)
	}
	sizes = slices.Compact(sizes)
	for kind := range extreme + 1 {
		for i, n := range sizes {
			side := int(math.Sqrt(float64(n)))
			list = append(list,
				trial{length: n, numbers: kind},
				trial{length: n, numbers: kind, overlap: true, side: side},
				trial{length: n, numbers: kind, lengths: firstShort + lengths(i+int(kind))%ragged, side: i % 2 * side})
		}
	}
	for i := range list {
		list[i].seed = uint64(i)
	}
	return list
}

func benchmarkTrials() (list []trial) {
	for _, side := range []int{64, 8, 1} {
		for _, relation := range []lengths{equal, firstShort, lastShort} {
			list = append(list, trial{length: 4096, side: side, lengths: relation})
		}
	}
	return list
}

// largestElement is the size in bytes of the largest element of a slice that f's parameters lead to, or 1.
// With withRows, an element that is a slice counts with what it holds.
func largestElement(f reflect.Type, withRows bool) int {
	size := 1
	var visit func(t reflect.Type, depth int)
	visit = func(t reflect.Type, depth int) {
		switch kind := t.Kind(); {
		case depth >= maxDepth:
		case kind == reflect.Struct:
			for field := range t.Fields() {
				visit(field.Type, depth)
			}
		case kind == reflect.Array:
			visit(t.Elem(), depth)
		case kind == reflect.Slice:
			size = max(size, int(t.Elem().Size()))
			if withRows && t.Elem().Kind() == reflect.Slice {
				size = max(size, longestRow*int(t.Elem().Elem().Size()))
			}
			fallthrough
		case kind == reflect.Pointer:
			visit(t.Elem(), depth+1)
		}
	}
	for t := range f.Ins() {
		visit(t, 0)
	}
	return size
}

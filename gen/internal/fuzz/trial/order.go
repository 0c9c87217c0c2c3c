package trial

import (
	"math"
	"slices"
	"unsafe"
)

const shortBlock = 8

// An Order takes the float sums or products of a loop in the documented order,
// by putting the right partial result in each variable before each iteration.
type Order[T ~float32 | ~float64] struct {
	variables []*T
	partials  [][]T // of each variable: for long blocks, for short blocks, and last the one in turn
	product   bool
	terms     int
	long      int
	next      int // iteration
	held      int // the partial result that the variables hold
}

// InOrder starts a loop of so many terms, which op, '+' or '*', combines with the variables.
func InOrder[T ~float32 | ~float64](terms int, op rune, variables ...*T) *Order[T] {
	o := &Order[T]{variables: variables, product: op == '*', terms: terms, long: 64}
	if unsafe.Sizeof(T(0)) == 8 {
		o.long = 32
	}
	o.long /= []int{1, 2, 4}[min(len(variables), 3)-1]
	o.held = o.long + shortBlock
	start := T(math.Copysign(0, -1))
	if o.product {
		start = 1
	}
	for range variables {
		o.partials = append(o.partials, slices.Repeat([]T{start}, o.held+1))
	}
	return o
}

func (o *Order[T]) hold(partial int) {
	for i, v := range o.variables {
		o.partials[i][o.held] = *v
		*v = o.partials[i][partial]
	}
	o.held = partial
}

// Next starts an iteration.
func (o *Order[T]) Next() {
	switch i := o.next; {
	case i < o.terms-o.terms%o.long:
		o.hold(i % o.long)
	case i < o.terms-o.terms%shortBlock:
		o.hold(o.long + i%shortBlock)
	default:
		o.hold(o.long + shortBlock)
	}
	o.next++
}

// Finish leaves the results in the variables.
func (o *Order[T]) Finish() {
	o.hold(o.long + shortBlock)
	for i, p := range o.partials {
		for half := o.long / 2; half >= shortBlock; half /= 2 {
			o.combine(p[:half], p[half:])
		}
		o.combine(p[:shortBlock], p[o.long:])
		for half := shortBlock / 2; half >= 1; half /= 2 {
			o.combine(p[:half], p[half:])
		}
		o.combine(p[:1], p[o.held:])
		*o.variables[i] = p[0]
	}
}

// A Running takes a running total in the documented order. Each iteration
// adds its terms to an empty sum in the variable, which then becomes the total.
type Running[T ~float32 | ~float64] struct {
	variable             *T
	before, block, group T
	inBlocks, next       int // iterations
}

// InBlocks starts a loop of so many iterations.
func InBlocks[T ~float32 | ~float64](iterations int, variable *T) *Running[T] {
	none := T(math.Copysign(0, -1))
	r := &Running[T]{variable: variable, before: *variable, block: none, group: none}
	if iterations > 64 {
		r.inBlocks = (iterations - 1) / shortBlock * shortBlock
	}
	return r
}

// Begin comes before the first term of an iteration.
func (r *Running[T]) Begin() {
	if r.next < r.inBlocks {
		*r.variable = T(math.Copysign(0, -1))
	}
}

// End comes after the last.
func (r *Running[T]) End() {
	if r.next++; r.next > r.inBlocks {
		return
	}
	r.group += *r.variable
	inBlock, none := r.block+r.group, T(math.Copysign(0, -1))
	*r.variable = r.before + inBlock
	switch group := 16 / int(unsafe.Sizeof(none)); r.next % (2 * group) {
	case 0:
		r.before, r.block, r.group = *r.variable, none, none
	case group:
		r.block, r.group = inBlock, none
	}
}

func (o *Order[T]) combine(into, from []T) {
	for i := range into {
		if o.product {
			into[i] *= from[i]
		} else {
			into[i] += from[i]
		}
	}
}

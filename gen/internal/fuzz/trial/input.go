package trial

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// An Arg says where an argument is, as an offset from a base that may be on the stack.
type Arg struct{ at, length, capacity int }

// Pointer returns the address of an argument.
func Pointer[T any](base unsafe.Pointer, a Arg) *T { return (*T)(unsafe.Add(base, a.at)) }

// Slice returns a slice argument.
func Slice[T any](base unsafe.Pointer, a Arg) []T {
	return unsafe.Slice(Pointer[T](base, a), a.capacity)[:a.length]
}

// String returns a string argument.
func String(base unsafe.Pointer, a Arg) string {
	return unsafe.String(Pointer[byte](base, a), a.length)
}

// A param is a parameter of a kernel, or a part of one that holds slices or pointers.
type param struct {
	name   string
	kind   reflect.Kind
	size   int // of an element
	layout layout
}

func paramsOf(k Kernel) (params []param) {
	for i, name := range strings.Fields(k.Names) {
		t := reflect.TypeOf(k.Parts).In(i)
		kind := t.Kind()
		switch kind {
		case reflect.Slice, reflect.Pointer:
			t = t.Elem()
		case reflect.String:
			t = reflect.TypeFor[byte]()
		}
		params = append(params, param{name, kind, int(t.Size()), layoutOf(t)})
	}
	return params
}

func (p param) hasLength() bool { return p.kind == reflect.Slice || p.kind == reflect.String }

func (p param) shared() bool { return p.kind == reflect.Slice || p.kind == reflect.Pointer }

// An input is the arguments of one call. Each depends only on the number of the
// input and on its own name, so that a failure outlives the removal of another.
type input struct {
	params  []param
	number  int
	n       int
	lengths []int
}

const (
	margin  = 64      // bytes around an argument that must stay as they are
	longest = 1 << 12 // the most bytes in n elements, but for long inputs
)

func (in *input) random(purpose string) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(in.number), uint64(crc32.ChecksumIEEE([]byte(purpose)))))
}

func newInput(params []param, number int) *input {
	in := &input{params: params, number: number}
	r := in.random("")
	in.n = []int{r.IntN(10), r.IntN(40), r.IntN(140), 8<<r.IntN(6) + r.IntN(3) - 1, r.IntN(700)}[number%5]
	for _, p := range params {
		if p.hasLength() {
			in.n = min(in.n, longest/p.size+number%8)
		}
	}
	equal := r.IntN(8) == 0
	for _, p := range params {
		length := 6*in.n + 300
		switch r := in.random("length of " + p.name); {
		case !p.hasLength():
			length = 1
		case equal || p.name == "x0":
			length = in.n
		case r.IntN(40) == 0:
			length = r.IntN(in.n + 1)
		}
		in.lengths = append(in.lengths, length)
	}
	return in
}

// newLongInput has about so many bytes in n elements. That fills narrow partial sums.
func newLongInput(params []param, number, bytes int) *input {
	in := &input{params: params, number: number, n: bytes}
	for _, p := range params {
		if p.hasLength() {
			in.n = min(in.n, bytes/p.size+number)
		}
	}
	for _, p := range params {
		length := 1
		if p.name == "x0" {
			length = in.n
		} else if p.hasLength() {
			length = (1+3*(number%2))*in.n + 300
		}
		in.lengths = append(in.lengths, length)
	}
	return in
}

// A region is memory that holds an argument and those that overlap it.
type region struct {
	param
	content []byte
	atEnd   bool
}

// A placed argument lies in a region.
type placed struct {
	Arg
	region int
}

// arrange makes the memory of the arguments. Most regions touch a guard page.
func (in *input) arrange() (regions []region, args []placed) {
	r := in.random("memory")
	usual, overlaps := style(r.IntN(int(styles))), r.IntN(3) == 0
	for i, p := range in.params {
		r, a := in.random(p.name), placed{Arg{0, in.lengths[i], in.lengths[i]}, len(regions)}
		if r.IntN(8) == 0 && p.hasLength() {
			a.capacity += r.IntN(9)
		}
		host := slices.IndexFunc(args, func(host placed) bool {
			owner := regions[host.region]
			return overlaps && owner.shared() && owner.layout.mayShare(p.layout) && in.random(p.name+owner.name).IntN(3) > 0
		})
		if host >= 0 && p.shared() {
			a.region = args[host].region
			unit, to := p.layout.size(), &regions[a.region]
			distance := []int{0, 0, r.IntN(5) - 2, r.IntN(19) - 9, r.IntN(141) - 70, (r.IntN(2)*2-1)<<r.IntN(9) + r.IntN(3) - 1, in.n, in.n - 1}[r.IntN(8)]
			a.at = max(args[host].at+distance*unit, 0) / unit * unit
			grown := make([]byte, max(a.at+a.capacity*p.size-len(to.content), 0))
			p.layout.fill(grown, usual, r)
			to.content = append(to.content, grown...)
		} else {
			regions = append(regions, in.newRegion(p, &a, usual, r))
		}
		args = append(args, a)
	}
	return regions, args
}

func (in *input) newRegion(p param, a *placed, s style, r *rand.Rand) region {
	to, unit := region{param: p, atEnd: r.IntN(3) > 0}, p.layout.size()
	if r.IntN(4) == 0 {
		s = style(r.IntN(int(styles)))
	}
	before, after := margin/unit*unit, margin/unit*unit
	switch {
	case r.IntN(4) == 0:
		before += r.IntN(16) * unit
	case to.atEnd:
		after = 0
	default:
		before = 0
	}
	a.at, to.content = before, make([]byte, before+a.capacity*p.size+after)
	p.layout.fill(to.content, s, r)
	if value, ok := map[string]int{"n": in.n, "m": r.IntN(10) - 1, "k": r.IntN(6)}[p.name[strings.LastIndex(p.name, ".")+1:]]; ok {
		*(*int)(unsafe.Pointer(&to.content[a.at])) = value
	}
	return to
}

func (in *input) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "input %d:", in.number)
	regions, args := in.arrange()
	for i, p := range in.params {
		a, r := args[i], regions[args[i].region]
		switch {
		case !p.hasLength() && p.kind == reflect.Int:
			fmt.Fprintf(&text, " %s=%d", p.name, *(*int)(unsafe.Pointer(&r.content[a.at])))
		case !p.hasLength():
			fmt.Fprintf(&text, " %s=%x", p.name, r.content[a.at:][:p.size])
		default:
			fmt.Fprintf(&text, " %s=(%s+%d)[:%d]", p.name, r.name, a.at, a.length)
		}
	}
	return text.String()
}

// Package accepted holds a kernel for each thing that the front end accepts.
package accepted

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/lanes/lanes/gen/internal/front/testdata/accepted/other"
)

//lanes:kernel Saxpy
func saxpy(y, x []float32, a float32) {
	for i := range y {
		y[i] += float32(a * x[i])
	}
}

//lanes:kernel Loops
func loops(x []int32, s string, n uint8) (sum int32) {
	for i := len(x) - 1; i >= 0; i -= 2 {
		sum += x[i]
	}
	for i := range n {
		for range 3 {
			sum += int32(i)
		}
	}
	for i := range len(s) {
		sum ^= int32(s[i])
	}
	for _, c := range []byte(s) {
		sum += int32(c)
	}
	for _, v := range [...]int32{3, 1, 4} {
		sum = sum*3 + v
	}
	return sum
}

//lanes:kernel Labels
func labels(rows [][]int16, limit int16) (n int) {
rows:
	for _, row := range rows {
		for _, v := range row {
			switch {
			case v < 0 && v > -limit || v == 7:
				continue rows
			case v == limit:
				break rows
			case v&1 == 0:
				n++
				fallthrough
			default:
				n += 2
			}
		}
	}
	return n
}

//lanes:kernel Panics
func panics(dst, src []uint8) {
	if len(dst) < len(src) || len(src) == 3 {
		panic("bad lengths: 100%")
	}
	for i, v := range src {
		dst[i] = v / dst[i]
	}
}

func apply[T any](x []T, f func(T) T) {
	for i := range x {
		x[i] = f(x[i])
	}
}

func divMod(a, b int32) (int32, int32) { return a / b, a % b }

var negate = neg

func neg(x int32) int32 { return -x }

type counter struct{ n int32 }

func (c *counter) add(x int32) {
	if c != nil {
		c.n += x
	}
}

//lanes:kernel Helpers
func helpers(x []int32, k int32) int32 {
	var c counter
	add := c.add
	apply(x, func(v int32) int32 {
		q, r := divMod(v, 7)
		add(r)
		k++
		return other.Twice(q) + negate(k) + int32(cmp.Compare(v, 0))
	})
	return c.n
}

//lanes:kernel Captured
func captured(dst, src []int32) {
	for i := 1; i < len(src)-1; i++ {
		at := func(d int) int32 { return src[i+d] }
		dst[i] = at(-1) + at(1)
	}
}

//lanes:kernel Iterators
func iterators(x []int32) (n int32) {
	for i, v := range slices.All(x) {
		for w := range slices.Values(x[:i]) {
			if w == v {
				return n
			}
			n += w
		}
	}
	return n + int32(slices.Index(x, 3))
}

func kindOf[T int8 | float32](x T) int {
	switch any(x).(type) {
	case int8:
		return 1
	case string:
		return len(map[int]int{})
	}
	return 2
}

func word(order binary.ByteOrder, b []byte) uint32 { return order.Uint32(b) }

//lanes:kernel Static
func static(dst, src []byte) int {
	for len(src) >= 4 && len(dst) >= 8 {
		binary.BigEndian.PutUint64(dst, uint64(word(binary.LittleEndian, src)))
		dst, src = dst[8:], src[4:]
	}
	return kindOf(int8(0)) + 10*kindOf(float32(0))
}

// Package anygo holds kernels with every kind of Go in them. Each must get vector code.
package anygo

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/lanes/lanes/vec"
)

var errShort = errors.New("dst is too short")

//lanes:kernel Scaled
func scaled(x []float32, k float32) ([]float32, error) {
	if len(x) == 0 {
		return nil, fmt.Errorf("nothing to scale by %v", k)
	}
	out := make([]float32, len(x))
	for i, v := range x {
		out[i] = v*k + 1
	}
	return out, nil
}

type mixer struct {
	mu    sync.Mutex
	gains map[string]int32
	pcm   []int32
	calls int
}

//lanes:kernel Mix
func (m *mixer) mix(name string, src []int16) (n int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	gain, ok := m.gains[name]
	if !ok && len(name) > 300 {
		return 0, errors.New("no gain for " + name)
	}
	if len(m.pcm) < len(src) {
		return 0, errShort
	}
	for i, v := range src {
		m.pcm[i] += int32(v) * (gain + 1)
		n++
	}
	return n, nil
}

//lanes:kernel Validate
func validate(dst, src []byte) (int, error) {
	sum := 0
	for i, c := range src {
		dst[i] = c ^ 0x20
		if c == 0xff {
			return i, fmt.Errorf("bad byte %#x at %d, after a sum of %d", c, i, sum)
		}
		sum += int(c)
	}
	return sum, nil
}

//lanes:kernel Census
func census(x []uint16, counts []uint32) (map[int]string, uint32) {
	rare := map[int]string{}
	var total uint32
	for i := 0; i < len(x); i++ {
		counts[i] += uint32(x[i])
		if x[i]&3 == 0 {
			x[i]++
		}
		if x[i] > 65000 || x[i] == 7 {
			rare[i] = strconv.Itoa(int(total))
			continue
		}
		total += uint32(x[i])
	}
	return rare, total
}

//lanes:kernel Keep
func keep(out, x []int32, least int32) []int32 {
	for _, v := range x {
		if v > least {
			out = append(out, v)
		}
	}
	return out
}

//lanes:kernel Doubled
func doubled(x []float64) (out []float64) {
	out = make([]float64, 0, len(x)/2)
	for _, v := range x {
		out = append(out, 2*v)
	}
	return
}

//lanes:kernel AppendHex
func appendHex(dst, src []byte) []byte {
	const digits = "0123456789abcdef"
	dst = slices.Grow(dst, len(src))
	for _, c := range src {
		dst = append(dst, digits[c>>4], digits[c&15])
	}
	return dst
}

//lanes:kernel Escape
func escape(s string) string {
	out := make([]byte, 0, len(s)+8)
	for i := 0; i < len(s); i++ {
		if c := s[i]; c == '"' || c == 1 {
			out = append(out, strconv.Quote(s[i:i+1])...)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

//lanes:kernel CountUpper
func countUpper(s string) (n, last int) {
	for i, r := range s {
		if 'A' <= r && r <= 'Z' || r > 0x400 {
			n++
			last = i
		}
	}
	return n, last
}

func digit(c byte) (byte, error) {
	if c == 3 {
		return 0, errShort
	}
	if c > 250 {
		return 0, fmt.Errorf("no digit: %q", c)
	}
	return c & 15, nil
}

//lanes:kernel Digits
func digits(dst, src []byte) error {
	for i, c := range src {
		d, err := digit(c)
		if err != nil {
			return fmt.Errorf("at %d: %w", i, err)
		}
		dst[i] = d
	}
	return nil
}

//lanes:kernel FindRow
func findRow(rows [][]int32, want int32) (found string) {
rows:
	for r, row := range rows {
		found += strconv.Itoa(r)
		for _, v := range row {
			if v == want {
				continue rows
			}
			if v == -want {
				break rows
			}
		}
		found += ","
	}
	return found
}

//lanes:kernel Brighten
func brighten(pix []uint8, width, height int) error {
	for y := range height {
		for x := range width {
			v := pix[y*width+x]
			if v == 254 {
				return fmt.Errorf("burnt out at %d,%d", x, y)
			}
			pix[y*width+x] = v + 1
		}
	}
	return nil
}

//lanes:kernel Tree
func tree(x []int64) int64 {
	if len(x) > 200 {
		return tree(x[:len(x)/2]) ^ tree(x[len(x)/2:])
	}
	var sum int64
	for _, v := range x {
		sum += v
	}
	return sum
}

func total(x []int32) (sum int32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

//lanes:kernel Describe
func describe(x []int32) string {
	var text strings.Builder
	fmt.Fprint(&text, total(x), slices.Contains(x, 3))
	return text.String()
}

//lanes:kernel Sorted
func sorted(x []int32) []int32 {
	shift, clamp := 3, func(v int32) int32 { return max(v, 0) }
	y := slices.Clone(x)
	for i := range y {
		y[i] = clamp(y[i]) >> shift
	}
	sort.Slice(y, func(i, j int) bool { return y[i] < y[j] })
	return y
}

//lanes:kernel Rescued
func rescued(dst, src []int16) (n int, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stopped after %d", n)
		}
	}()
	for i, v := range src[:len(src)/2] {
		dst[i] = v
	}
	for i, v := range src { // The deferred call must see n, so this stays in Go.
		dst[i] = -v
		n++
	}
	return n, nil
}

//lanes:kernel SkipSpaces
func skipSpaces(s []byte) ([]byte, string) {
	for len(s) > 0 && s[0] != 9 {
		s = s[1:]
	}
	return s, fmt.Sprint(cap(s))
}

//lanes:kernel Forever
func forever(x []uint32) (int, error) {
	for i := 0; ; i++ {
		if i >= len(x) {
			return 0, errShort
		}
		if x[i] == 5 {
			return i, nil
		}
	}
}

//lanes:kernel Checked
func checked(x []int32) {
	for i := range len(x) {
		if x[i] == 99 {
			panic(fmt.Sprint("99 at ", i))
		}
		x[i]++
	}
}

//lanes:kernel Switched
func switched(x []int32, mode int) (name string) {
	var held any = x
	switch v := held.(type) {
	case []int32:
		type level int32
		var peak level
		for _, e := range v {
			peak = max(peak, level(e))
		}
		name = fmt.Sprintf("%T %d", held, peak)
	}
	return name
}

//lanes:kernel Lerp
func lerp(a, b vec.Float16, t float32, name string) (vec.Float16, string) {
	d := b.Sub(a).MulScalar(t)
	mid := a.Add(d).Abs().Sqrt()
	return mid, strings.ToUpper(name)
}

//lanes:kernel Spread
func spread(x []float32) {
	var group sync.WaitGroup
	for part := range slices.Chunk(x, 1000) {
		group.Go(func() {
			for i := range part {
				part[i]++
			}
		})
	}
	group.Wait()
}

//lanes:kernel Mean reorder
func mean(x []float32) (float32, error) {
	if len(x) == 0 {
		return 0, errShort
	}
	var sum float32
	for _, v := range x {
		sum += v
	}
	return sum / float32(len(x)), nil
}

//lanes:kernel OverArray
func overArray(table [100]uint16, seen map[int]uint16) (n uint16) {
	for i, v := range table {
		if v == 2 {
			seen[i] = n
		}
		n += v
	}
	return n
}

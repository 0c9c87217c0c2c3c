package accepted

import "github.com/lanes/lanes/gen/internal/front/testdata/accepted/other"

type particle struct {
	alive  bool
	x, v   float32
	colour [3]uint8
}

//lanes:kernel Move
func move(ps []particle, by particle) (last particle, same int) {
	for i := range ps {
		p := ps[i]
		if p.alive {
			p.x += p.v
			ps[i] = p
			last = p
		}
		if p.colour == by.colour {
			same++
		}
	}
	return last, same
}

type grid struct {
	cells []int32
	width int
}

//lanes:kernel Fill
func fill(g *grid, corner *[4]int32) {
	for i := range g.cells {
		g.cells[i] = corner[i&3] + int32(g.width)
	}
}

//lanes:kernel Histogram
func histogram(x []byte, start [256]uint16) [256]uint16 {
	var small [4]uint16
	for _, c := range x {
		start[c]++
		small[c>>6]++
	}
	for i, n := range start {
		start[255-i] = n + small[i&3]
	}
	return start
}

//lanes:kernel Swap
func swap(a, b []int32, n int) {
	for range n & 3 {
		for i := 1; i < min(len(a), len(b)); i++ {
			b[i] = a[i-1] + a[i]
		}
		a, b = b, a[len(a)/2:]
	}
}

//lanes:kernel Copies
func copies(x []int16, b []byte, s string) int {
	var scratch [8]int16
	copy(scratch[:], x)
	n := copy(x[len(x)/4:], x) + copy(x, x[len(x)/3:]) + copy(b, s) + copy(b[len(b)/2:], "constant")
	clear(x[:len(x)/5])
	*(*[2]int16)(x) = [2]int16(scratch[3:])
	return n
}

//lanes:kernel Choose
func choose(x []int32) int32 {
	var even, odd int32
	var found *int32
	for i, v := range x {
		p := &even
		if v&1 != 0 {
			p, found = &odd, &x[i]
		}
		*p += v
	}
	if found != nil {
		*found = 0
	}
	return even - odd
}

var (
	weights = []float32{0.25, 2: 0.5, 4}
	corners = [...]struct{ x, y int8 }{{1, 2}, {y: -3}}
	offset  = 5
	changed = [2]int32{1, 2}
)

func init() { changed[1] = 9 }

//lanes:kernel Tables
func tables(x []float32, b []byte, rs []other.Range) {
	for i, c := range b {
		x[i] = weights[c&3] + weights[2] + other.Gain + float32(int32(corners[c&1].y)+changed[c&1]+rs[i].Width())
		b[i] = "0123456789abcdef"[c>>4] + byte(other.Square(i+offset))
	}
}

//lanes:kernel Rows
func rows(a, b, c []int16, i int, j uint8) (sum int16) {
	type window struct {
		cells   []int16
		weights [2]int16
	}
	windows := [3]window{{a, [2]int16{1, 2}}, {cells: b}, {cells: c}}
	windows[i].cells = b[len(b)/2:]
	windows[j%3].weights[i&1] = 7
	for _, w := range windows {
		for _, cell := range w.cells {
			sum += cell*w.weights[0] + w.weights[1]
		}
	}
	return sum + int16(len(windows[j&3].cells))
}

//lanes:kernel Reslices
func reslices(x []int8, s string, array *[5]int8, i, j int, k uint8) int {
	var r []int8
	switch len(x) % 4 {
	case 0:
		r = x[i:j:k]
	case 1:
		r = array[i:j]
	case 2:
		r = array[i:j:k]
	default:
		s = s[i:k]
	}
	if r == nil || s == "" {
		return -len(s)
	}
	return 100*cap(r) + len(r) + int(r[k>>2])
}

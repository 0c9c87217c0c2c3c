package loops

import (
	"github.com/lanes/lanes/vec"
)

type point struct{ X, Y, Z float32 }

//lanes:kernel Smooth
func smooth(dst, x []float32) {
	for i := 1; i < len(x)-1; i++ {
		dst[i] = (x[i-1] + x[i] + x[i+1]) / 3
	}
}

//lanes:kernel SwapRedBlue
func swapRedBlue(pix []uint8) {
	for i := 0; i+3 < len(pix); i += 4 {
		pix[i], pix[i+2] = pix[i+2], pix[i]
	}
}

//lanes:kernel Luma
func luma(dst, rgb []uint8) {
	for i := range dst {
		dst[i] = uint8((77*int(rgb[3*i]) + 150*int(rgb[3*i+1]) + 29*int(rgb[3*i+2])) >> 8)
	}
}

//lanes:kernel Stereo
func stereo(dst, left, right []int16) {
	for i := range left {
		dst[2*i], dst[2*i+1] = left[i], right[i]
	}
}

//lanes:kernel Translate
func translate(points []point, by point) {
	for i := range points {
		points[i].X += by.X
		points[i].Y += by.Y
		points[i].Z += by.Z
	}
}

//lanes:kernel LookUp
func lookUp(dst, table []float32, indices []int32) {
	//lanes:vectorize
	for i, j := range indices {
		dst[i] = table[j]
	}
}

//lanes:kernel LowNibbles
func lowNibbles(dst, src []byte) {
	for i, c := range src {
		dst[i] = "0123456789abcdef"[c&15]
	}
}

//lanes:kernel Column
func column(dst, matrix []float64, width int) {
	for i := range dst {
		dst[i] = matrix[i*width]
	}
}

//lanes:kernel ScaleAll
func scaleAll(v []vec.Float4, by vec.Float4) {
	for i := range v {
		v[i] = v[i].Mul(by).AddScalar(1)
	}
}

//lanes:kernel SquaredLengths
func squaredLengths(dst []float32, v []vec.Float3) {
	for i := range v {
		dst[i] = v[i].Dot(v[i])
	}
}

//lanes:kernel AddByEights
func addByEights(dst, a, b []float32) {
	for i := 0; i+8 <= len(dst); i += 8 {
		vec.LoadFloat8(a[i:]).Add(vec.LoadFloat8(b[i:])).Store(dst[i:])
	}
}

//lanes:kernel ComplexProducts
func complexProducts(dst, a, b []float32) {
	for i := 0; i+1 < len(dst); i += 2 {
		ar, ai, br, bi := a[i], a[i+1], b[i], b[i+1]
		dst[i], dst[i+1] = ar*br-ai*bi, ar*bi+ai*br
	}
}

//lanes:kernel Slopes
func slopes(dst, x []float32) {
	for i := range x {
		dst[i] = x[min(i+1, len(x)-1)] - x[max(i-1, 0)]
	}
}

//lanes:kernel Normals
func normals(dst, u, v []vec.Float3) {
	for i := range dst {
		dst[i] = u[i].Cross(v[i]).Normalize()
	}
}

//lanes:kernel SquareInParts
func squareInParts(dst, src []float32) {
	for len(src) > 0 {
		x, n := vec.LoadFloat16Part(src)
		dst, src = dst[x.Mul(x).StorePart(dst):], src[n:]
	}
}

type swarm struct {
	alive    []bool
	x, speed []float32
}

//lanes:kernel MoveLiving
func moveLiving(s *swarm, dt float32) {
	for i, alive := range s.alive {
		if alive {
			s.x[i] += s.speed[i] * dt
		}
	}
}

// Package blur softens a grey picture. Its kernel has nested loops, offsets and
// a division by a constant.
package blur

//go:generate go tool gen

// box makes each pixel the mean of the 3 by 3 around it. It leaves the border of dst alone.
//
//lanes:kernel Box
func box(dst, src []uint8, width, height int) {
	for y := 1; y < height-1; y++ {
		for x := 1; x < width-1; x++ {
			sum := 0
			for dy := -1; dy <= 1; dy++ {
				for dx := -1; dx <= 1; dx++ {
					sum += int(src[(y+dy)*width+x+dx])
				}
			}
			dst[y*width+x] = uint8(sum / 9)
		}
	}
}

// Package grey turns colour into grey. Its kernel reads with a stride, and its
// int arithmetic runs in the narrowest lanes that hold it.
package grey

//go:generate go tool gen

// fromRGBA gives each pixel its luma, by the weights of BT.601 in 256ths.
//
//lanes:kernel FromRGBA
func fromRGBA(grey, rgba []uint8) {
	for i := range grey {
		r, g, b := int(rgba[4*i]), int(rgba[4*i+1]), int(rgba[4*i+2])
		grey[i] = uint8((77*r + 150*g + 29*b + 128) >> 8)
	}
}

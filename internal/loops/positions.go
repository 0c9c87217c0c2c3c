package loops

import "encoding/binary"

//lanes:kernel UnpackFromWords
func unpackFromWords(d, s []uint32, bits uint8) {
	w := int(bits%32) + 1
	for i := range d {
		pair := uint64(s[i*w/32]) | uint64(s[i*w/32+1])<<32
		d[i] = uint32(pair>>(i*w%32)) & (1<<w - 1)
	}
}

//lanes:kernel UnpackFromBytes
func unpackFromBytes(d []uint32, s []byte, bits uint8) {
	pos, w := uint(0), uint(bits%25)
	for i := range d {
		d[i] = binary.LittleEndian.Uint32(s[pos>>3:]) >> (pos & 7) & (1<<w - 1)
		pos += w
	}
}

//lanes:kernel StretchRow
func stretchRow(d, s []byte, step uint16) {
	for i := range d {
		d[i] = s[i*int(step)>>16]
	}
}

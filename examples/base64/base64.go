// Package base64 encodes bytes as in RFC 4648. Its kernel reads with a stride of
// three, and writes with a stride of four.
package base64

//go:generate go tool gen

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// encodeGroups writes four letters to dst for each three bytes of src.
//
//lanes:kernel EncodeGroups
func encodeGroups(dst, src []byte) {
	for i := range len(src) / 3 {
		a, b, c := src[3*i], src[3*i+1], src[3*i+2]
		dst[4*i] = alphabet[a>>2]
		dst[4*i+1] = alphabet[(a<<4|b>>4)&63]
		dst[4*i+2] = alphabet[(b<<2|c>>6)&63]
		dst[4*i+3] = alphabet[c&63]
	}
}

// Encode writes the padded encoding of src to dst, which holds four letters for each three bytes or part of them.
func Encode(dst, src []byte) {
	EncodeGroups(dst, src)
	if groups, rest := len(src)/3, len(src)%3; rest > 0 {
		var last [3]byte
		copy(last[:], src[3*groups:])
		encodeGroups(dst[4*groups:], last[:])
		copy(dst[4*groups+rest+1:4*groups+4], "==")
	}
}

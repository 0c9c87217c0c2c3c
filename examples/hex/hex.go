// Package hex encodes bytes as hexadecimal. Its table of digits stays in a register.
package hex

//go:generate go tool gen

const digits = "0123456789abcdef"

// encode writes two digits to dst for each byte of src.
//
//lanes:kernel Encode
func encode(dst, src []byte) {
	for i, b := range src {
		dst[2*i], dst[2*i+1] = digits[b>>4], digits[b&15]
	}
}

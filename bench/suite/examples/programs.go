package examples

import (
	stdbase64 "encoding/base64"
	stdhex "encoding/hex"
	"math/bits"
	"slices"
	"strings"
	stdutf8 "unicode/utf8"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"
	"github.com/viterin/vek/vek32"
	xchacha20 "golang.org/x/crypto/chacha20"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/examples/base64"
	"github.com/lanes/lanes/examples/bitmap"
	"github.com/lanes/lanes/examples/chacha20"
	"github.com/lanes/lanes/examples/hex"
	"github.com/lanes/lanes/examples/matmul"
	"github.com/lanes/lanes/examples/nearest"
	"github.com/lanes/lanes/examples/utf8"
)

const dimensions = nearest.Dimensions

func ours(work func()) trial.Entrant              { return trial.Calls(trial.Ours, "", work) }
func peer(name string, work func()) trial.Entrant { return trial.Calls(trial.Peer, name, work) }

// Programs returns the other examples, each beside independent implementations.
func Programs() []trial.Case {
	return []trial.Case{
		validation("utf8 mixed", "Größe, ελληνικά, 日本語 and 🙂 in plain text. "),
		validation("utf8 ASCII", "Only plain text. "),
		trial.Program("hex", 4096, 0, func(x operands) entrants {
			src, dst := trial.Input[uint8](x, "src", x.N, ordinary), trial.Output[uint8](x, "dst", 2*x.N)
			return entrants{ours(func() { hex.Encode(dst, src) }), peer("encoding/hex", func() { stdhex.Encode(dst, src) })}
		}),
		trial.Program("base64", 4096, 0, func(x operands) entrants {
			src, dst := trial.Input[uint8](x, "src", x.N, ordinary), trial.Output[uint8](x, "dst", stdbase64.StdEncoding.EncodedLen(x.N))
			return entrants{ours(func() { base64.Encode(dst, src) }), peer("encoding/base64", func() { stdbase64.StdEncoding.Encode(dst, src) })}
		}),
		trial.Program("chacha20", 8192, 0, func(x operands) entrants {
			key, nonce := trial.Input[uint8](x, "key", 32, ordinary), trial.Input[uint8](x, "nonce", 12, ordinary)
			src, dst := trial.Input[uint8](x, "src", x.N, ordinary), trial.Output[uint8](x, "dst", x.N)
			return entrants{
				ours(func() { chacha20.XOR(dst, src, (*[32]byte)(key), (*[12]byte)(nonce), 0) }),
				peer("x/crypto", func() {
					cipher, _ := xchacha20.NewUnauthenticatedCipher(key, nonce) // the lengths are right
					cipher.XORKeyStream(dst, src)
				}),
			}
		}),
		trial.Program("bitmap", 1024, 0, func(x operands) entrants {
			a, b := trial.Input[uint64](x, "a", x.N, ordinary), trial.Input[uint64](x, "b", x.N, ordinary)
			dst, count := trial.Output[uint64](x, "dst", x.N), result(x)
			return entrants{
				ours(func() { count[0] = int64(bitmap.Intersect(dst, a, b)) }),
				peer("math/bits", func() { count[0] = int64(intersect(dst, a, b)) }),
			}
		}),
		trial.Program("nearest float32", 128, 0, nearestFloat32),
		trial.Program("nearest int8", 128, 0, nearestInt8),
		trial.Program("matmul", 256, 0, func(x operands) entrants {
			n := x.N
			a, b, dst := trial.Input[float32](x, "a", n*n, ordinary), trial.Input[float32](x, "b", n*n, ordinary), trial.Output[float32](x, "c", n*n)
			return entrants{
				ours(func() { clear(dst); matmul.AddProduct(dst, a, b, n, n, n) }),
				peer("gonum", func() { gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, n, n, n, 1, a, n, b, n, 0, dst, n) }),
				peer("vek", func() { vek32.MatMul_Into(dst, a, b, n) }),
			}
		}),
		trial.Program("blackscholes", 4096, 0, blackScholes),
		trial.Program("gelu", 4096, 0, geluLayer),
	}
}

func validation(name, sentence string) trial.Case {
	return trial.Program(name, 4096, 0, func(x operands) entrants {
		text := trial.Filled(x, "text", x.N, func(s []byte) { clear(s[copy(s, strings.Repeat(sentence, len(s)/len(sentence))):]) })
		valid := &trial.View[bool](trial.Output[uint8](x, "valid", 1))[0]
		return entrants{ours(func() { *valid = utf8.Valid(text) }), peer("unicode/utf8", func() { *valid = stdutf8.Valid(text) })}
	})
}

func intersect(dst, a, b []uint64) (count int) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		both := a[i] & b[i]
		dst[i], count = both, count+bits.OnesCount64(both)
	}
	return count
}

func rowsOf[T any](all []T) (rows [][]T) {
	for ; len(all) > 0; all = all[dimensions:] {
		rows = append(rows, all[:dimensions])
	}
	return rows
}

func nearestFloat32(x operands) entrants {
	all, query, at := trial.Input[float32](x, "all", dimensions*x.N, unit), trial.Input[float32](x, "query", dimensions, unit), result(x)
	embeddings, rows, dots := trial.View[[dimensions]float32](all), rowsOf(all), make([]float32, x.N)
	return append(trial.Kernel(nearest.Float32s, float32sSource, func(f func([][dimensions]float32, *[dimensions]float32) int) {
		at[0] = int64(f(embeddings, (*[dimensions]float32)(query)))
	}), peer("tphakala", func() {
		f32.DotProductBatch(dots, rows, query)
		at[0] = int64(f32.MaxIdx(dots))
	}), peer("vek", func() {
		for i, row := range rows {
			dots[i] = vek32.Dot(row, query)
		}
		at[0] = int64(vek32.ArgMax(dots))
	}))
}

func nearestInt8(x operands) entrants {
	all, query, at := trial.Input[int8](x, "all", dimensions*x.N, ordinary), trial.Input[int8](x, "query", dimensions, ordinary), result(x)
	embeddings, rows, dots := trial.View[[dimensions]int8](all), rowsOf(all), make([]int32, x.N)
	return append(trial.Kernel(nearest.Int8s, int8sSource, func(f func([][dimensions]int8, *[dimensions]int8) int) {
		at[0] = int64(f(embeddings, (*[dimensions]int8)(query)))
	}), peer("tphakala", func() {
		i8.DotProductBatch(dots, rows, query)
		at[0] = int64(slices.Index(dots, slices.Max(dots)))
	}))
}

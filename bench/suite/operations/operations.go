// Package operations holds the cases for work that is not one pass over slices of
// one length: sorting, selection, matrices and codes.
package operations

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/reedsolomon"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/examples/crc"
	"github.com/lanes/lanes/examples/erasure"
)

type (
	operands = *trial.Operands
	entrants = []trial.Entrant
)

var ordinary trial.Domain

// Cases returns TopK, DotRows and Transpose on each type, the examples of codes, and Ldexp and Frexp.
func Cases() []trial.Case {
	return slices.Concat(onType[int8](), onType[uint8](), onType[int16](), onType[uint16](), onType[int32](),
		onType[uint32](), onType[int64](), onType[uint64](), onType[float32](), onType[float64](),
		[]trial.Case{checksum(), parity(4 << 10), parity(64 << 10), parity(1 << 20)}, exponents())
}

// withLibraries returns a C source that links them, if they are installed beside the compiler.
func withLibraries(text string, libraries ...string) (_ clang.Source, ok bool) {
	compiler, err := clang.Path()
	prefix := filepath.Dir(filepath.Dir(compiler))
	lib := filepath.Join(prefix, "lib")
	flags := []string{"-I" + filepath.Join(prefix, "include"), "-L" + lib, "-Wl,-rpath," + lib}
	for _, name := range libraries {
		_, missing := os.Stat(filepath.Join(lib, "lib"+name+".so"))
		flags, err = append(flags, "-l"+name), cmp.Or(err, missing)
	}
	return clang.Source{Text: text, Flags: flags}, err == nil
}

func onType[T lanes.Number]() []trial.Case {
	cases := []trial.Case{topK[T]()}
	for _, n := range []int{16, 24, 50, 64, 100, 128, 1000} {
		cases = append(cases, dotRows[T](n))
	}
	for _, side := range []int{32, 48, 100, 256} {
		cases = append(cases, transpose[T](side))
	}
	for i := range cases {
		cases[i].Type = trial.NameOf[T]()
	}
	return cases
}

func topK[T lanes.Number]() trial.Case {
	return trial.Program("TopK", 100_000, 0, func(x operands) entrants {
		a, best := trial.Input[T](x, "a", x.N, ordinary), trial.View[int](trial.Output[int64](x, "best", min(10, x.N)))
		return entrants{trial.Calls(trial.Ours, "", func() { lanes.TopK(best, a) }), trial.Calls(trial.Plain, "", func() { heapTopK(best, a) })}
	})
}

// heapTopK keeps the least of the best on top of a heap, and its value in a variable.
func heapTopK[T lanes.Number](heap []int, a []T) {
	worse := func(i, j int) bool { return a[i] < a[j] || a[i] == a[j] && i > j }
	down := func(heap []int, i int) {
		for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
			if child+1 < len(heap) && worse(heap[child+1], heap[child]) {
				child++
			}
			if !worse(heap[child], heap[i]) {
				return
			}
			heap[i], heap[child] = heap[child], heap[i]
		}
	}
	for i := len(heap) - 1; i >= 0; i-- {
		heap[i] = i
		down(heap, i)
	}
	bar := a[heap[0]]
	for i := len(heap); i < len(a); i++ {
		if a[i] > bar {
			heap[0] = i
			down(heap, 0)
			bar = a[heap[0]]
		}
	}
	for last := len(heap) - 1; last > 0; last-- {
		heap[0], heap[last] = heap[last], heap[0]
		down(heap[:last], 0)
	}
}

// dotRows has rows of n elements, and a loop of Dot as its plain form.
func dotRows[T lanes.Number](n int) trial.Case {
	return trial.Program("DotRows", n, 0, func(x operands) entrants {
		const rows = 32
		matrix, v, dst := trial.Input[T](x, "matrix", rows*x.N, ordinary), trial.Input[T](x, "v", x.N, ordinary), trial.Output[T](x, "dst", rows)
		return entrants{
			trial.Calls(trial.Ours, "", func() { lanes.DotRows(dst, matrix, v) }),
			trial.Calls(trial.Plain, "", func() {
				for i := range dst {
					dst[i] = lanes.Dot(matrix[i*len(v):][:len(v)], v)
				}
			}),
		}
	})
}

func transpose[T lanes.Number](side int) trial.Case {
	return trial.Program("Transpose", side, 0, func(x operands) entrants {
		n := x.N
		src, dst := trial.Input[T](x, "src", n*n, ordinary), trial.Output[T](x, "dst", n*n)
		return entrants{
			trial.Calls(trial.Ours, "", func() { lanes.Transpose(dst, src, n, n) }),
			trial.Calls(trial.Plain, "", func() {
				for row := range n {
					for column, v := range src[row*n:][:n] {
						dst[column*n+row] = v
					}
				}
			}),
		}
	})
}

func checksum() trial.Case {
	return trial.Program("crc", 16<<10, 0, func(x operands) entrants {
		message, sum := trial.Input[uint8](x, "message", x.N, ordinary), trial.Output[uint32](x, "sum", 1)
		return entrants{
			trial.Calls(trial.Ours, "", func() { sum[0] = crc.Update(0, message) }),
			trial.Calls(trial.Peer, "hash/crc32", func() { sum[0] = crc32.ChecksumIEEE(message) }),
		}
	})
}

// parity gives the peer one core, and no more instructions than the back end has.
func parity(bytes int) trial.Case {
	return trial.Program("erasure", bytes, 0, func(x operands) entrants {
		n := (x.N + 63) &^ 63
		var shards [][]byte
		for d := range erasure.DataShards {
			shards = append(shards, trial.Input[uint8](x, fmt.Sprint("data", d), n, ordinary))
		}
		for p := range erasure.ParityShards {
			shards = append(shards, trial.Output[uint8](x, fmt.Sprint("parity", p), n))
		}
		options := []reedsolomon.Option{reedsolomon.WithCauchyMatrix(), reedsolomon.WithMaxGoroutines(1)}
		if x.Backend != backend.AVX512 {
			options = append(options, reedsolomon.WithAVX512(false), reedsolomon.WithGFNI(false))
		}
		if !backend.HasGaloisField() {
			options = append(options, reedsolomon.WithAVXGFNI(false))
		}
		peer, err := reedsolomon.New(erasure.DataShards, erasure.ParityShards, options...)
		if err != nil {
			log.Fatal(err)
		}
		data, parity := [erasure.DataShards][]byte(shards), [erasure.ParityShards][]byte(shards[erasure.DataShards:])
		return entrants{
			trial.Calls(trial.Ours, "", func() { erasure.Encode(parity, data) }),
			trial.Calls(trial.Peer, "reedsolomon", func() { _ = peer.Encode(shards) }), // It fails only on shards of unequal length.
		}
	})
}

package operations

import (
	_ "embed"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/bench/internal/trial"
)

//go:embed c/vqsort.c
var vqsortSource string

// Sorts returns Sort on each type and kind of input, against slices.Sort and Highway's VQSort.
func Sorts() []trial.Case {
	return slices.Concat(sorts[int8](), sorts[uint8](), sorts[int16](), sorts[uint16](), sorts[int32](),
		sorts[uint32](), sorts[int64](), sorts[uint64](), sorts[float32](), sorts[float64]())
}

func sorts[T lanes.Number]() []trial.Case {
	descend := func(a []T) { slices.Sort(a); slices.Reverse(a) }
	return []trial.Case{
		sortCase("Sort", func([]T) {}),
		sortCase("SortSorted", slices.Sort[[]T]),
		sortCase("SortReversed", descend),
		sortCase("SortConstant", func(a []T) { lanes.Fill(a, a[0]) }),
		sortCase("SortFew", func(a []T) {
			for i, x := range a {
				a[i] = T(int64(x) & 3)
			}
		}),
		sortCase("SortOrganPipe", func(a []T) { slices.Sort(a[:len(a)/2]); descend(a[len(a)/2:]) }),
	}
}

// sortCase times a copy and a sort. Each call takes the next of more inputs than a branch predictor can learn.
func sortCase[T lanes.Number](op string, arrange func([]T)) trial.Case {
	var kept []T // Arranging long inputs again would take longer than timing them.
	operands := func(x *trial.Operands) (dst, inputs []T) {
		if total := max(1, 1<<16/x.N) * x.N; len(kept) != total || cap(kept) != total+x.N {
			kept = make([]T, total, total+x.N)
			random := rand.New(rand.NewPCG(1, 2))
			for i := range kept {
				if kept[i] = T(int64(random.Uint64())); T(1)/2 != 0 {
					kept[i] = T(random.NormFloat64() * 1000)
				}
			}
			for input := range slices.Chunk(kept, x.N) {
				arrange(input)
			}
		}
		return trial.Output[T](x, "dst", x.N), kept
	}
	inGo := func(role trial.Role, sort func([]T)) trial.Entrant {
		return trial.Entrant{Role: role, Bind: func(x *trial.Operands) trial.Run {
			dst, inputs := operands(x)
			next := 0
			return func(reps int) {
				for range reps {
					if next += copy(dst, inputs[next:]); next == len(inputs) {
						next = 0
					}
					sort(dst)
				}
			}
		}}
	}
	highway := trial.Entrant{Role: trial.Peer, Name: "VQSort", Bind: func(x *trial.Operands) trial.Run {
		source, ok := withLibraries(vqsortSource, "hwy_contrib", "hwy")
		if !ok || unsafe.Sizeof(T(0)) == 1 {
			return nil
		}
		if limit := source.Bind(x, "Limit", nil); limit != nil {
			limit(1)
		}
		dst, inputs := operands(x)
		return source.Bind(x, "Sort_"+trial.NameOf[T](), nil, dst, x.N, inputs, len(inputs), make([]int64, 1))
	}}
	return trial.Case{Op: op, Type: trial.NameOf[T](), Entrants: []trial.Entrant{
		inGo(trial.Ours, lanes.Sort[T]), inGo(trial.Plain, slices.Sort[[]T]), highway,
	}}
}

// Package nearest finds the embedding that is most like a query, by comparing with all of them.
package nearest

import "math"

//go:generate go tool gen

// Dimensions is the length of an embedding.
const Dimensions = 768

// float32s is the index of the embedding with the greatest dot product, or -1 if there is none.
//
//lanes:kernel Float32s reorder
func float32s(embeddings [][Dimensions]float32, query *[Dimensions]float32) int {
	best, at := float32(math.Inf(-1)), -1
	for i := range embeddings {
		var dot float32
		for d := range Dimensions {
			dot += embeddings[i][d] * query[d]
		}
		if dot > best {
			best, at = dot, i
		}
	}
	return at
}

// int8s is the same for quantised embeddings.
//
//lanes:kernel Int8s
func int8s(embeddings [][Dimensions]int8, query *[Dimensions]int8) int {
	best, at := int32(math.MinInt32), -1
	for i := range embeddings {
		var dot int32
		for d := range Dimensions {
			dot += int32(embeddings[i][d]) * int32(query[d])
		}
		if dot > best {
			best, at = dot, i
		}
	}
	return at
}

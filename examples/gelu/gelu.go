// Package gelu is the activation layer of a transformer, in one pass.
package gelu

import "github.com/lanes/lanes/scalar"

//go:generate go tool gen

// layer adds a bias and applies GELU in its usual approximation,
// x/2 * (1 + tanh(u)) with u = √(2/π) * (x + 0.044715x³). That is x / (1 + exp(-2u)).
//
//lanes:kernel Layer
func layer(dst, src, bias []float32) {
	const root = 0.7978845608028654
	for i := range dst {
		x := src[i] + bias[i]
		dst[i] = x / (1 + scalar.Exp(x*(-2*root-2*root*0.044715*x*x)))
	}
}

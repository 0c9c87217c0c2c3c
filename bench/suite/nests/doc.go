// Package nests holds well-known nests in their textbook spelling: the matrix product
// in every order of its loops, a Fourier transform, and a bank of filters.
package nests

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

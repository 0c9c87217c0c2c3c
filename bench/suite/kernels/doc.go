// Package kernels holds a user's kernel for each lane-wise operation.
package kernels

//go:generate go tool gen -notests

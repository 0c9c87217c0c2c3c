// Package kernels holds a user's kernel for each lane-wise operation.
package kernels

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

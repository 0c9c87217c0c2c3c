// Package cores times kernels with the word parallel against the same kernels without it.
package cores

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

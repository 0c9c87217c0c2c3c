// Package hard holds loops and data on which vector code easily loses to its
// source. A kernel should never take more than 1/0.9 times as long as that.
package hard

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

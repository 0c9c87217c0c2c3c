// Package special holds kernels of which Go runs a part: the code around a loop, or the iterations that take a special path.
package special

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

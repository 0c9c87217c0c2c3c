// Package unseen holds loops that the compiler has not been tuned on. Keep it so: a loop
// that guides a change to the compiler moves to package loops, and a new one takes its place.
package unseen

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

// Package unseen holds loops that the compiler has not been tuned on. Their first timing is the
// figure that counts, so write new ones before the next claim about unseen code.
package unseen

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

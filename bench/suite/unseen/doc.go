// Package unseen holds 30 loops and 7 nests that the compiler has not been tuned on. Their first timing
// is the figure that counts. Once the compiler is changed for their sake, they belong in package practice.
package unseen

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

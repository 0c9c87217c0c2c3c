// Package practice holds 30 loops and 8 nests from varied fields, on which the compiler may be tuned.
// Package unseen holds the half that is set aside.
package practice

//go:generate go run github.com/lanes/lanes/gen/internal/standin -notests

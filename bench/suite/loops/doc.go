// Package loops holds twenty loops from varied fields. They were written as a
// user would write them, and are not tuned to what the compiler does well.
package loops

//go:generate go run github.com/lanes/lanes/gen/internal/standin

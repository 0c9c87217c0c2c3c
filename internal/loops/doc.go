// Package loops holds one kernel for each shape of loop that the compiler
// vectorises. The tests that gen writes compare each with its source on every
// back end, and a test of the compiler makes sure that each is vector code.
// The kernels and those tests are generated when the tests run: see package ondemand.
package loops

//go:generate go run github.com/lanes/lanes/gen/internal/standin

//go:build slices

package main

// With the tag "slices" the benchmark leaves out vec and the examples, and builds much sooner.
func otherSuites() []suite { return nil }

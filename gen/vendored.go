//go:build lanes_vendored

package main

// No build includes this file. "go mod vendor" and "go mod tidy" read it all the
// same, so a module that has gen as a tool also has all that generated code
// imports, before any has been generated.
import (
	_ "github.com/lanes/lanes/backend"
	_ "github.com/lanes/lanes/support"
	_ "github.com/lanes/lanes/support/baked"
	_ "github.com/lanes/lanes/support/kerneltest"
	_ "github.com/lanes/lanes/vec"
)

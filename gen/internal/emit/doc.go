// Package emit compiles portable code for every target, and writes the assembly files with their Go declarations.
package emit

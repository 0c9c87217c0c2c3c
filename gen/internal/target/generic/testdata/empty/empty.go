// Package empty is where tests lay their own files over the disk.
package empty

// Package empty is where tests add kernels of their own.
package empty

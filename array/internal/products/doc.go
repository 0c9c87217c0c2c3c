// Package products is the fast path of complex multiplication. It is compiled
// from the folder source, so that package array need not import, and its users
// need not build, the vector types.
package products

// Package products holds the fast paths of complex products. It is compiled
// from the folder source, so that package array need not import, and its users
// need not build, the vector types.
package products

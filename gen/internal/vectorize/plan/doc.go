// Package plan decides how to vectorise a legal loop on one target: the lanes, the unrolling, the
// epilogue, and when to turn to scalar code at run time. A plan is plain data that prints. One
// cost model chooses among the plans for the loops of a nest, and leaving them all scalar.
package plan

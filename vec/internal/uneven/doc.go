// Package uneven holds widths that package vec lacks, generated as a user's
// would be, so that vec's tests cover them too.
package uneven

//go:generate go run github.com/lanes/lanes/gen

//lanes:types Float6 UChar12 Short5 ULong32 Double40

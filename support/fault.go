package support

import (
	"runtime"
	"strconv"
	"strings"
)

// A Bound is an index or slice bound. Its sign shows in a panic's message.
type Bound interface{ int64 | uint64 }

// provoke returns what f panics with. Letting the runtime make each error keeps
// its type and its text in step with the Go version.
func provoke(f func()) (err runtime.Error) {
	defer func() { err = recover().(runtime.Error) }()
	f()
	return nil
}

// sized returns a slice of length n that takes no memory.
func sized(n int64) []struct{} { return make([]struct{}, n) }

// A runtimeError stands in for the errors that only an array of the right
// length could provoke.
type runtimeError string

func (e runtimeError) Error() string { return string(e) }
func (runtimeError) RuntimeError()   {}

func withLength(err runtime.Error) runtime.Error {
	return runtimeError(strings.Replace(err.Error(), "capacity", "length", 1))
}

// BadIndex returns the error of s[i], where i is out of range for the length n.
func BadIndex[B Bound](i B, n int64) runtime.Error { return provoke(func() { _ = sized(n)[i] }) }

// BadHighCap returns the error of s[:high], where high is out of range for the capacity n.
func BadHighCap[B Bound](high B, n int64) runtime.Error {
	return provoke(func() { _ = sized(n)[:high] })
}

// BadHighLen is [BadHighCap] for a string or an array.
func BadHighLen[B Bound](high B, n int64) runtime.Error { return withLength(BadHighCap(high, n)) }

// BadLow returns the error of s[low:high], where low is out of range.
func BadLow[B Bound](low B, high int64) runtime.Error {
	return provoke(func() { _ = sized(high)[low:high] })
}

// BadMaxCap returns the error of s[::limit], where limit is out of range for the capacity n.
func BadMaxCap[B Bound](limit B, n int64) runtime.Error {
	return provoke(func() { _ = sized(n)[:0:limit] })
}

// BadMaxLen is [BadMaxCap] for an array.
func BadMaxLen[B Bound](limit B, n int64) runtime.Error { return withLength(BadMaxCap(limit, n)) }

// BadHighOfMax returns the error of s[:high:limit], where high is out of range.
func BadHighOfMax[B Bound](high B, limit int64) runtime.Error {
	return provoke(func() { _ = sized(limit)[:high:limit] })
}

// BadLowOfMax returns the error of s[low:high:limit], where low is out of range.
func BadLowOfMax[B Bound](low B, high int64) runtime.Error {
	return provoke(func() { _ = sized(high)[low:high:high] })
}

// ShortSlice returns the error of converting a slice of length n to an array of length want.
func ShortSlice[B Bound](want B, n int64) runtime.Error {
	return runtimeError(fill("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", n, want))
}

// ZeroDivisor returns the error of an integer division by zero.
func ZeroDivisor() runtime.Error { return provoke(func() { _ = 1 / Var(0) }) }

// NegativeShift returns the error of a shift by a negative count.
func NegativeShift() runtime.Error { return provoke(func() { _ = 1 << Var(-1) }) }

// NilPointer returns the error of following a nil pointer.
func NilPointer() runtime.Error { return provoke(func() { _ = *Var[*int](nil) }) }

type misuse string

func (e misuse) Error() string { return string(e) }

// BadArgument returns the error of a misused vector method. The first %d in
// format, if any, stands for x, and the second for y.
func BadArgument[B Bound](format string, x B, y int64) error { return misuse(fill(format, x, y)) }

// fill is fmt.Sprintf for two numbers, without linking fmt into every program.
func fill[X, Y Bound](format string, x X, y Y) string {
	return strings.Replace(strings.Replace(format, "%d", decimal(x), 1), "%d", decimal(y), 1)
}

func decimal[B Bound](x B) string {
	if x < 0 {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatUint(uint64(x), 10)
}

package support

import (
	"runtime"
	"strconv"
	"strings"
	"unsafe"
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

// IndexError returns the error of s[i], where i is out of range for the length n.
func IndexError[B Bound](i B, n int64) runtime.Error { return provoke(func() { _ = sized(n)[i] }) }

// HighCapError returns the error of s[:high], where high is out of range for the capacity n.
func HighCapError[B Bound](high B, n int64) runtime.Error {
	return provoke(func() { _ = sized(n)[:high] })
}

// HighLenError is [HighCapError] for a string or an array.
func HighLenError[B Bound](high B, n int64) runtime.Error { return withLength(HighCapError(high, n)) }

// LowError returns the error of s[low:high], where low is out of range.
func LowError[B Bound](low B, high int64) runtime.Error {
	return provoke(func() { _ = sized(high)[low:high] })
}

// MaxCapError returns the error of s[::limit], where limit is out of range for the capacity n.
func MaxCapError[B Bound](limit B, n int64) runtime.Error {
	return provoke(func() { _ = sized(n)[:0:limit] })
}

// MaxLenError is [MaxCapError] for an array.
func MaxLenError[B Bound](limit B, n int64) runtime.Error { return withLength(MaxCapError(limit, n)) }

// HighOfMaxError returns the error of s[:high:limit], where high is out of range.
func HighOfMaxError[B Bound](high B, limit int64) runtime.Error {
	return provoke(func() { _ = sized(limit)[:high:limit] })
}

// LowOfMaxError returns the error of s[low:high:limit], where low is out of range.
func LowOfMaxError[B Bound](low B, high int64) runtime.Error {
	return provoke(func() { _ = sized(high)[low:high:high] })
}

// ConversionError returns the error of converting a slice of length n to an array of length want.
func ConversionError[B Bound](want B, n int64) runtime.Error {
	return runtimeError(fill("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", n, want))
}

// SliceViewError returns the error of unsafe.Slice with a bad length n. The pointer is nil if address is 0.
func SliceViewError(n, address int64) runtime.Error {
	return provoke(func() {
		p, length := badView(n, address)
		_ = unsafe.Slice(p, length)
	})
}

// StringViewError is [SliceViewError] for unsafe.String.
func StringViewError(n, address int64) runtime.Error {
	return provoke(func() {
		p, length := badView(n, address)
		_ = unsafe.String(p, length)
	})
}

func badView(n, address int64) (*byte, int64) {
	if address == 0 {
		return nil, n
	}
	return new(byte), -1
}

// DivisionError returns the error of an integer division by zero.
func DivisionError() runtime.Error { return provoke(func() { _ = 1 / Var(0) }) }

// ShiftError returns the error of a shift by a negative count.
func ShiftError() runtime.Error { return provoke(func() { _ = 1 << Var(-1) }) }

// NilError returns the error of following a nil pointer.
func NilError() runtime.Error { return provoke(func() { _ = *Var[*int](nil) }) }

type misuse string

func (e misuse) Error() string { return string(e) }

// ArgumentError returns the error of a misused vector method. The first %d in
// format, if any, stands for x, and the second for y.
func ArgumentError[B Bound](format string, x B, y int64) error { return misuse(fill(format, x, y)) }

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

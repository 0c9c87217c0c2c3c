package array

import "fmt"

// A RangeError reports a range that does not lie within its vector, either when
// it is made or because the vector has since shrunk.
type RangeError struct {
	Op       string // the operation, such as "Range" or "Floor"
	Index, N int    // the first element and the length of the range
	Len      int    // the length of the vector
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("array.%s: a range of length %d at index %d does not fit a vector of length %d", e.Op, e.N, e.Index, e.Len)
}

// A LengthError reports sources that differ in length, or a range that is given
// a result of another length.
type LengthError struct {
	Op        string
	Len, Want int
}

func (e *LengthError) Error() string {
	return fmt.Sprintf("array.%s: a vector or range has length %d, but must have length %d", e.Op, e.Len, e.Want)
}

// A SizeError reports a length that is negative, or too great for any vector.
type SizeError struct {
	Op       string
	Len, Max int
}

func (e *SizeError) Error() string {
	return fmt.Sprintf("array.%s: the length %d is not between 0 and %d", e.Op, e.Len, e.Max)
}

// A KindError reports a complex vector where a real one is needed, or the reverse.
type KindError struct {
	Op      string
	Len     int  // the length of the offending vector
	Complex bool // whether it is complex
	Result  bool // whether it is a range that was to hold a result of the other kind
}

func (e *KindError) Error() string {
	have, want := "real", "complex"
	if e.Complex {
		have, want = want, have
	}
	if e.Result {
		return fmt.Sprintf("array.%s: a %s range of length %d cannot hold a %s result", e.Op, have, e.Len, want)
	}
	return fmt.Sprintf("array.%s: is defined only on %s vectors, but was given a %s one of length %d", e.Op, want, have, e.Len)
}

// An OverlapError reports two results of one call that would share storage.
type OverlapError struct{ Op string }

func (e *OverlapError) Error() string { return "array." + e.Op + ": the two results overlap" }

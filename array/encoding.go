package array

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/scalar"
)

// The methods that write a vector out have value receivers, so that they also
// serve a Vector that is a field of a struct passed by value.

// shownAtEachEnd is how many elements String keeps at each end of a long vector.
const shownAtEachEnd = 5

// String returns the elements as fmt prints a slice. Of more than ten it gives
// the first and last five, and the length: [0 1 2 3 4 ... 95 96 97 98 99] (len 100).
func (v Vector[T]) String() string { return v.text("%v") }

// Format is [Vector.String] with fmt's verb and flags applied to each element, as in %.2f.
func (v Vector[T]) Format(state fmt.State, verb rune) {
	layout := fmt.FormatString(state, verb)
	if verb == 's' || verb == 'v' && state.Flag('#') {
		layout = "%v"
	}
	_, _ = io.WriteString(state, v.text(layout)) // A Formatter cannot report an error.
}

func (v *Vector[T]) text(layout string) string {
	s, err := v.lookUp("String")
	if err != nil {
		return "<" + err.Error() + ">"
	}
	n := s.len()
	if n <= 2*shownAtEachEnd {
		return "[" + s.format(layout, 0, n) + "]"
	}
	return fmt.Sprintf("[%s ... %s] (len %d)", s.format(layout, 0, shownAtEachEnd), s.format(layout, n-shownAtEachEnd, n), n)
}

func (s span[T]) format(layout string, start, end int) string {
	values := s.values[s.kind.floats(start):s.kind.floats(end)]
	var text string
	switch {
	case s.kind == realKind:
		text = fmt.Sprintf(layout, slices.Clone(values))
	case floatSize[T]() == 4:
		text = fmt.Sprintf(layout, slices.Clone(recast[complex64](values)))
	default:
		text = fmt.Sprintf(layout, slices.Clone(recast[complex128](values)))
	}
	return strings.Trim(text, "[]")
}

// MarshalJSON writes a real vector as [1,2], and a complex one as
// {"real":[1,2],"imag":[3,4]}. A NaN or an infinity is an error.
func (v Vector[T]) MarshalJSON() ([]byte, error) {
	s, err := v.lookUp("MarshalJSON")
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.values, func(x T) bool { return !scalar.IsFinite(x) }); i >= 0 {
		i = s.kind.elements(i)
		return nil, fmt.Errorf("array.MarshalJSON: element %d is %s, which JSON cannot hold", i, s.format("%v", i, i+1))
	}
	if s.kind == realKind {
		return json.Marshal(append([]T{}, s.values...)) // never null
	}
	parts := struct {
		Real []T `json:"real"`
		Imag []T `json:"imag"`
	}{make([]T, s.len()), make([]T, s.len())}
	lanes.Deinterleave(parts.Real, parts.Imag, s.values)
	return json.Marshal(parts)
}

// UnmarshalJSON reads what [Vector.MarshalJSON] writes. An error, or a JSON null, leaves v as it was.
func (v *Vector[T]) UnmarshalJSON(data []byte) error {
	if data = bytes.TrimSpace(data); string(data) == "null" {
		return nil
	}
	s, err := parseJSON[T](data)
	if err != nil {
		return fmt.Errorf("array.UnmarshalJSON: %w", err)
	}
	return v.assign("UnmarshalJSON", s)
}

func parseJSON[T Float](data []byte) (span[T], error) {
	var s span[T]
	if bytes.Contains(data, []byte("null")) { // Package json would read it as 0.
		return s, errors.New("null is not a number")
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		err := json.Unmarshal(data, &s.values)
		return s, err
	}
	var parts map[string][]T
	if err := json.Unmarshal(data, &parts); err != nil {
		return s, err
	}
	re, im := parts["real"], parts["imag"]
	if len(parts) != 2 || re == nil || im == nil {
		return s, errors.New(`a complex vector has the keys "real" and "imag", and no others`)
	}
	if len(re) != len(im) {
		return s, fmt.Errorf("%d real parts, but %d imaginary ones", len(re), len(im))
	}
	s = span[T]{make([]T, 2*len(re)), complexKind}
	lanes.Interleave(s.values, re, im)
	return s, nil
}

// A gobHeader comes before the floats. All are little-endian, without padding.
type gobHeader struct {
	Version   uint8
	FloatSize uint8
	Kind      kind
	Len       uint64
}

const gobVersion = 1

// GobEncode writes the kind of v and the bits of its elements.
func (v Vector[T]) GobEncode() ([]byte, error) {
	s, err := v.lookUp("GobEncode")
	if err != nil {
		return nil, err
	}
	data, err := binary.Append(nil, binary.LittleEndian, gobHeader{gobVersion, uint8(floatSize[T]()), s.kind, uint64(s.len())})
	if err != nil {
		return nil, err
	}
	return binary.Append(data, binary.LittleEndian, s.values)
}

// GobDecode reads what [Vector.GobEncode] writes for the same T. An error leaves v as it was.
func (v *Vector[T]) GobDecode(data []byte) error {
	s, err := parseGob[T](data)
	if err != nil {
		return fmt.Errorf("array.GobDecode: %w", err)
	}
	return v.assign("GobDecode", s)
}

func parseGob[T Float](data []byte) (span[T], error) {
	var h gobHeader
	headerSize, err := binary.Decode(data, binary.LittleEndian, &h)
	data = data[headerSize:]
	elementSize := h.Kind.floats(floatSize[T]())
	switch {
	case err != nil:
		err = fmt.Errorf("%d bytes are too few for a header", len(data))
	case h.Version != gobVersion:
		err = fmt.Errorf("unknown format version %d", h.Version)
	case int(h.FloatSize) != floatSize[T]():
		err = fmt.Errorf("the data holds float%d, but the vector holds %T", 8*int(h.FloatSize), T(0))
	case h.Kind > complexKind:
		err = fmt.Errorf("unknown kind %d", h.Kind)
	case len(data)%elementSize != 0 || uint64(len(data)/elementSize) != h.Len:
		err = fmt.Errorf("%d bytes do not make %d elements of %d bytes", len(data), h.Len, elementSize)
	}
	if err != nil {
		return span[T]{}, err
	}
	s := span[T]{make([]T, h.Kind.floats(int(h.Len))), h.Kind}
	_, err = binary.Decode(data, binary.LittleEndian, s.values)
	return s, err
}

// assign copies s to v, unless v is a range that cannot hold it.
func (v *Vector[T]) assign(op string, s span[T]) error {
	if err := v.refusal(op, s.len(), s.kind); err != nil {
		return err
	}
	copy(v.reshape(op, s.len(), s.kind), s.values)
	return nil
}

// Package gobv1 reads float vectors that commit 97909e6 of Lanes stored with
// encoding/gob.
//
// That release wrote a Float or Double vector as its little-endian bytes. Gob now
// writes one field by field, as it does any struct, and reports a type mismatch
// on the old data. To read that, put a [Value] wherever the vector was:
//
//	var stored struct {
//		Position gobv1.Value[vec.Float4]
//		Path     []gobv1.Value[vec.Double2]
//	}
//
// Integer vectors, halves, masks and array.Vector are stored as they always were.
package gobv1

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/vec/laneops"
)

// A Value decodes one vector, and keeps every bit of it. V is a Float or Double type
// of package vec, or one that //lanes:types generated. It must be the type that was
// stored, since the data does not name it: only its size can be checked.
type Value[V any] struct {
	Vector V
}

// GobDecode reads the old format. An error leaves v as it was.
func (v *Value[V]) GobDecode(data []byte) error {
	t := reflect.TypeFor[V]()
	size, ok := laneSize(t)
	if !ok {
		return fmt.Errorf("gobv1: %v is not a vector of floats", t)
	}
	if len(data) != int(t.Size()) {
		return fmt.Errorf("gobv1: got %d bytes, but %v has %d", len(data), t, t.Size())
	}
	// The lanes move as bytes, since reflect would quieten a signalling NaN.
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&v.Vector)), len(data))
	copy(memory, data)
	if laneops.BigEndian {
		for lane := range slices.Chunk(memory, size) {
			slices.Reverse(lane)
		}
	}
	return nil
}

// GobEncode always fails. Without it, gob would write a Value in a form that no Value can read.
func (Value[V]) GobEncode() ([]byte, error) {
	return nil, errors.New("gobv1: a Value is only for reading: encode its Vector")
}

// laneSize returns the size of the floats in t, if it is a struct of nothing but floats of one type.
func laneSize(t reflect.Type) (size int, ok bool) {
	if t.Kind() != reflect.Struct {
		return 0, false
	}
	for field := range t.Fields() {
		n, ok := int(field.Type.Size()), true
		if k := field.Type.Kind(); k != reflect.Float32 && k != reflect.Float64 {
			n, ok = laneSize(field.Type)
		}
		if !ok || size != 0 && n != size {
			return 0, false
		}
		size = n
	}
	return size, size != 0
}

package interp

import (
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

type object struct {
	data    []byte
	address uint64
	symbol  *ir.Symbol // of a Local or Table
	reach   int
}

// symbolSpacing keeps the made-up addresses of symbols far from each other, and from Go's.
const symbolSpacing = 1 << 50

func (r *run) addObject(data []byte) {
	r.objects = append(r.objects, &object{data: data, address: uint64(reflect.ValueOf(data).Pointer())})
}

// symbol is the address of a Local or Table.
func (r *run) symbol(v *ir.Value) lanes {
	number, ok := r.symbols[v.Symbol]
	if !ok {
		data := v.Symbol.Data
		if v.Op == ir.Local {
			data = make([]byte, v.Symbol.Size)
			for i := range data {
				data[i] = byte(r.junk())
			}
		}
		number = len(r.objects)
		r.symbols[v.Symbol] = number
		r.objects = append(r.objects, &object{data: data, address: uint64(len(r.symbols)) * symbolSpacing, symbol: v.Symbol})
	}
	return lanes{0, uint64(number)}
}

// moveStack makes each Address of a Local stale.
func (r *run) moveStack() {
	for _, o := range r.objects {
		if o.symbol != nil && o.symbol.Data == nil {
			o.address += uint64(len(o.data)+63) &^ 63
		}
	}
}

func (r *run) address(p lanes) uint64 { return r.objects[p[1]].address + p[0] }

// pointerTo turns an address that was in memory into a Ptr.
func (r *run) pointerTo(address uint64) lanes {
	number := slices.IndexFunc(r.objects, func(o *object) bool { return address-o.address < uint64(len(o.data)) })
	if number < 0 {
		number = len(r.objects)
		r.objects = append(r.objects, &object{address: address})
	}
	return lanes{address - r.objects[number].address, uint64(number)}
}

// bytes is the memory at an offset from the first operand of v.
func (r *run) bytes(v *ir.Value, offset, size int) []byte {
	p := r.arg(v, 0)
	own, address := r.objects[p[1]], r.address(p)+uint64(offset)
	holds := func(o *object) bool { return size <= len(o.data) && address-o.address <= uint64(len(o.data)-size) }
	o := own
	if !holds(o) {
		// An access may be steered to a symbol by the difference of two addresses.
		number := slices.IndexFunc(r.objects, func(o *object) bool { return o.symbol != nil && holds(o) })
		if number < 0 {
			fail(v, "touches %d bytes at offset %d of %d", size, int64(address-own.address), len(own.data))
		}
		o = r.objects[number]
	}
	if v.Op.Is(ir.Writes) && o.symbol != nil && o.symbol.Data != nil {
		fail(v, "writes to a table")
	}
	start := int(address - o.address)
	o.reach = max(o.reach, start+size)
	return o.data[start : start+size]
}

func decode(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

func encode(data []byte, bits uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(data, word[:])
}

// partLength is the count that is the last operand of v, for a vector of type t.
func (r *run) partLength(v *ir.Value, t ir.Type) int {
	n := r.arg(v, len(v.Args)-1)[0]
	limit, first := t.Lanes, 0
	if v.Int != 0 {
		limit, first = 64, v.Int-t.Lanes
	}
	if n > uint64(limit) {
		fail(v, "has the count %d", int64(n))
	}
	return min(max(int(n)-first, 0), t.Lanes)
}

func (r *run) read(v *ir.Value) lanes {
	size, n := v.Kind().Size(), v.Type.Len()
	if v.Kind() == ir.Ptr {
		return r.pointerTo(decode(r.bytes(v, 0, size)))
	}
	if v.Op == ir.LoadPart {
		n = r.partLength(v, v.Type)
	}
	var live []bool
	if v.Op == ir.LoadMasked {
		live = r.mask(v, 1)
	}
	return each(v.Type, func(i int) uint64 {
		switch {
		case i >= n, live != nil && !live[i]:
			return 0
		case v.Op == ir.Gather:
			return decode(r.bytes(v, v.Int*int(v.Args[1].Kind().Extend(r.arg(v, 1)[i])), size))
		}
		return decode(r.bytes(v, i*size, size))
	})
}

func (r *run) write(v *ir.Value) {
	if v.Op == ir.Zero {
		clear(r.bytes(v, 0, v.Args[0].Root().Symbol.Size))
		return
	}
	t, stored := v.Args[1].Type, r.arg(v, 1)
	switch {
	case t.Kind == ir.Ptr:
		stored = lanes{r.address(stored)}
	case v.Op == ir.StorePart:
		stored = stored[:r.partLength(v, t)]
	case v.Op == ir.StoreCompress:
		stored = kept(stored, r.mask(v, 2))
	}
	var live []bool
	if v.Op == ir.StoreMasked {
		live = r.mask(v, 2)
	}
	for i, bits := range stored {
		offset := i * t.Kind.Size()
		if v.Op == ir.Scatter {
			offset = v.Int * int(v.Args[2].Kind().Extend(r.arg(v, 2)[i]))
		}
		if live == nil || live[i] {
			encode(r.bytes(v, offset, t.Kind.Size()), bits)
		}
	}
}

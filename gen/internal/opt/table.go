package opt

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// signature is equal for two values that compute the same thing.
type signature struct {
	op      ir.Op
	t       ir.Type
	n       int
	symbol  *ir.Symbol
	inRange bool
}

// signatureOf is all of v that must match but its operands, Bits, Index and a table's data.
func signatureOf(v *ir.Value) signature {
	s := signature{v.Op, v.Type, v.Int, v.Symbol, v.InRange}
	switch v.Op {
	case ir.Anchor:
		s.n = 0
	case ir.Phi:
		s.n = v.Block.ID
	case ir.Table:
		s.symbol, s.n = nil, len(v.Symbol.Data)
	}
	return s
}

// inputs is the operands that decide the outcome of v.
func inputs(v *ir.Value) []*ir.Value {
	if v.Op == ir.Check {
		return v.Args[:1]
	}
	return v.Args
}

func computeAlike(v, w *ir.Value) bool {
	if signatureOf(v) != signatureOf(w) || !slices.Equal(v.Bits, w.Bits) || !slices.Equal(v.Index, w.Index) {
		return false
	}
	x, y := inputs(v), inputs(w)
	if v.Op.Is(ir.Commutative) && x[0] == y[1] && x[1] == y[0] {
		x, y = x[2:], y[2:]
	}
	return slices.Equal(x, y) && (v.Op != ir.Table || bytes.Equal(v.Symbol.Data, w.Symbol.Data))
}

// hash is equal for values that compute alike. Its high bits are the good ones.
func hash(v *ir.Value) uint64 {
	const odd = 0x9e3779b97f4a7c15
	s := signatureOf(v)
	h := (uint64(s.op[0])<<56 ^ uint64(s.t.Kind)<<48 ^ uint64(s.t.Lanes)<<32 ^ uint64(s.n)) * odd
	for _, arg := range inputs(v) {
		id := uint64(arg.ID+1) * odd
		h += id ^ id>>32 // a sum, so that operands may swap
	}
	for _, lane := range v.Bits {
		h = (bits.RotateLeft64(h, 29) ^ lane) * odd
	}
	for _, i := range v.Index {
		h = (bits.RotateLeft64(h, 29) ^ uint64(i)) * odd
	}
	return h * odd
}

// valueTable is a hash table of values, which leave in the reverse of the order in which they came.
// A map with a key that says as much would take a fifth of the compiler's time.
type valueTable struct {
	latest  []int32 // by bucket: an index into entries, plus 1
	entries []valueEntry
}

type valueEntry struct {
	v               *ir.Value
	bucket, earlier int32
}

// first is the value in the table that computes what v does. If there is none, it adds v.
func (t *valueTable) first(v *ir.Value) *ir.Value {
	bucket, _ := bits.Mul64(hash(v), uint64(len(t.latest)))
	for i := t.latest[bucket]; i > 0; i = t.entries[i-1].earlier {
		if w := t.entries[i-1].v; computeAlike(v, w) {
			return w
		}
	}
	t.entries = append(t.entries, valueEntry{v, int32(bucket), t.latest[bucket]})
	t.latest[bucket] = int32(len(t.entries))
	return v
}

// truncate keeps the first n values.
func (t *valueTable) truncate(n int) {
	for _, e := range slices.Backward(t.entries[n:]) {
		t.latest[e.bucket] = e.earlier
	}
	t.entries = t.entries[:n]
}

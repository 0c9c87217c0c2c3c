package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Package encoding/binary, and code like it, moves a word byte by byte. This file moves it whole.

// piece is a byte in memory, and its place in a word.
type piece struct {
	at    facts.Form
	place int64
}

// joinBytes turns the loads, or the stores, of all the bytes of a word into one.
func joinBytes(f *ir.Func) bool {
	var (
		block   *ir.Block
		fresh   map[*ir.Value]bool  // the loads since the last write
		lengths map[*ir.Value]int64 // the greatest constant index that each has passed
		stores  []*ir.Value         // since the last other effect or read
	)
	inner := map[*ir.Value]bool{} // only part of a word
	for v := range f.Values {
		if v.Op == ir.Or {
			inner[v.Args[0]], inner[v.Args[1]] = true, true
		}
	}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if b.Block != block {
			block, fresh, lengths, stores = b.Block, map[*ir.Value]bool{}, map[*ir.Value]int64{}, nil
		}
		switch {
		case v.Op == ir.Or && !inner[v]:
			return loadWord(b, v, fresh)
		case v.Op == ir.Check && repeatsBound(v, lengths):
			v.Remove()
		case v.Op == ir.Store && v.Args[1].Type == ir.Uint8.Scalar():
			clear(fresh)
			stores = storeWord(b, append(stores, v))
		case v.Op == ir.Load:
			fresh[v], stores = v.Type == ir.Uint8.Scalar(), nil
		case v.HasEffect() || v.Op.Is(ir.Reads):
			if stores = nil; v.Op.Is(ir.Writes) {
				clear(fresh)
			}
		}
		return nil
	})
}

// repeatsBound reports whether a check is of a constant index below one that has passed.
func repeatsBound(check *ir.Value, lengths map[*ir.Value]int64) bool {
	if check.Fault.Kind != ir.BadIndex || len(check.Args) < 3 {
		return false
	}
	index, ok := check.Args[1].ConstInt()
	if !ok || index < 0 {
		return false
	}
	passed, seen := lengths[check.Args[2]]
	lengths[check.Args[2]] = max(passed, index)
	return seen && index <= passed
}

// wordOf finds whether the pieces make up a word in either order, and which lies first in memory.
func wordOf(pieces []piece) (first int, reversed, ok bool) {
	n := int64(len(pieces))
	for i, p := range pieces {
		if p.at.Const < pieces[first].at.Const {
			first = i
		}
	}
	reversed, places := pieces[first].place != 0, 0
	for _, p := range pieces {
		offset := p.at.Const - pieces[first].at.Const
		if reversed {
			offset = n - 1 - offset
		}
		if !p.at.Parallel(pieces[first].at) || offset != p.place || offset < 0 || offset >= n {
			return 0, false, false
		}
		places |= 1 << offset
	}
	return first, reversed, (n == 2 || n == 4 || n == 8) && places == 1<<n-1
}

// shifted takes v apart, as a value that op moves by whole bytes.
func shifted(v *ir.Value, op ir.Op) (*ir.Value, int64) {
	if v = v.Resolve(); v.Op == op {
		if n, ok := v.Args[1].ConstInt(); ok && n%8 == 0 && 0 < n && n < int64(v.Kind().Bits()) {
			return v.Args[0].Resolve(), n / 8
		}
	}
	return v, 0
}

func loadWord(b *ir.Builder, or *ir.Value, fresh map[*ir.Value]bool) *ir.Value {
	var loads []*ir.Value
	var pieces []piece
	var collect func(v *ir.Value, depth int) bool
	collect = func(v *ir.Value, depth int) bool {
		if v.Op == ir.Or && depth > 0 {
			return collect(v.Args[0], depth-1) && collect(v.Args[1], depth-1)
		}
		v, place := shifted(v, ir.ShiftLeft)
		if v.Op != ir.Convert || !fresh[v.Args[0]] {
			return false
		}
		loads, pieces = append(loads, v.Args[0]), append(pieces, piece{facts.FormOf(v.Args[0].Args[0]), place})
		return true
	}
	if !collect(or, 8) {
		return nil
	}
	first, reversed, ok := wordOf(pieces)
	if !ok {
		return nil
	}
	word := b.Emit(ir.Load, ir.IntegerKind(len(pieces), false).Scalar(), mergedAux(loads), loads[first].Args[0])
	if reversed {
		word = b.Op(ir.ReverseBytes, word)
	}
	return b.Convert(or.Kind(), word)
}

// storeWord joins the last of the stores if they complete a word. It returns those that are left.
func storeWord(b *ir.Builder, stores []*ir.Value) []*ir.Value {
	var whole *ir.Value
	var pieces []piece
	for _, store := range slices.Backward(stores) {
		if !isIntegerCast(store.Args[1]) {
			break
		}
		x, place := shifted(store.Args[1].Args[0], ir.ShiftRight)
		if whole != nil && x != whole {
			break
		}
		whole, pieces = x, append(pieces, piece{facts.FormOf(store.Args[0]), place})
	}
	if whole == nil || len(pieces) != whole.Kind().Size() {
		return stores
	}
	first, reversed, ok := wordOf(pieces)
	if !ok {
		return stores
	}
	if reversed {
		whole = b.Op(ir.ReverseBytes, whole)
	}
	joined := stores[len(stores)-len(pieces):]
	b.Emit(ir.Store, ir.Type{}, mergedAux(joined), stores[len(stores)-1-first].Args[0], whole)
	for _, store := range joined {
		store.Remove()
	}
	return nil
}

package plan

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// StoreKind is the way in which a pass writes a window.
type StoreKind string

// The ways to write a window.
const (
	WholeStore      StoreKind = "whole"
	MaskedStore     StoreKind = "masked"
	BlendedStore    StoreKind = "blended"      // whole, with what the other lanes held
	CompressedStore StoreKind = "compressed"   // the lanes that are kept, side by side
	LaneStore       StoreKind = "lane by lane" // in a scalar loop over the lanes that write
)

func (p *Plan) chooseStore(w *legality.Window) StoreKind {
	switch {
	case p.storesInTurn(w):
		return LaneStore
	case w.Whole():
		return WholeStore
	case w.Stream.Packed:
		return CompressedStore
	case p.blends(w):
		return BlendedStore
	}
	return MaskedStore
}

// MayStoreNothing reports whether a window is written by masked instructions that may have no lane set.
func (p *Plan) MayStoreNothing(w *legality.Window) bool {
	isAlways := func(c *legality.Cell) bool { return c.Always }
	isNarrow := func(c *legality.Cell) bool { return c.Type.Kind.Size() < p.Traits.MaskedStoreLane }
	masks := p.Stores[w] == MaskedStore || p.Stores[w] == CompressedStore && p.Traits.MaskRegisters
	return masks && p.Traits.MaskedStoreLane > 0 && !slices.ContainsFunc(w.Cells, isAlways) && !slices.ContainsFunc(w.Cells, isNarrow)
}

// blends reports whether a window that only some lanes write is stored whole,
// with what the others held. No program free of races can tell, as every
// iteration reads or writes all of its bytes anyway.
func (p *Plan) blends(w *legality.Window) bool {
	if p.Traits.MaskRegisters || w.Stream.Packed {
		return false
	}
	touched := make([]bool, region.Abs(w.Stream.Step))
	for _, s := range p.Streams {
		for _, a := range s.Members {
			if s.Shape != w.Stream.Shape || !a.Parallel(w.Stream.First().Form) || !p.Unconditional(a.Value.Block) {
				continue
			}
			if a.Const < w.Lo {
				return false // the next pass would wait for the store, to load across its end
			}
			for at := max(a.Const, w.Lo); at < min(a.Const+a.Size, w.Lo+region.Abs(s.Step)); at++ {
				touched[at-w.Lo] = true
			}
		}
	}
	return !slices.Contains(touched, false)
}

// storesInTurn reports whether the lanes that write a window do so in a scalar loop.
func (p *Plan) storesInTurn(w *legality.Window) bool {
	step := int(region.Abs(w.Stream.Step))
	if w.Stream.Packed {
		return !w.Solid() || step > 8 || step == 8 && !p.Traits.MaskRegisters && step*p.Lanes > p.Traits.VectorBytes
	}
	together := !slices.ContainsFunc(w.Cells, func(c *legality.Cell) bool { return c.Always || !slices.Equal(c.Blocks, w.Cells[0].Blocks) })
	return together && step > 8 && !p.Traits.MaskRegisters && !p.blends(w)
}

// TestsMasks reports whether a pass asks if a mask is empty or full, before it moves lanes by that mask.
// A compress that may overshoot is cheap enough without that.
func (p *Plan) TestsMasks() bool { return !p.Traits.MaskRegisters && !p.Func.Overshoots }

// TestsFullMask reports whether a pass writes a window with a plain store, if it finds that all its lanes write.
func (p *Plan) TestsFullMask(w *legality.Window) bool {
	sameLanes := !slices.ContainsFunc(w.Cells, func(c *legality.Cell) bool { return c.Always || !slices.Equal(c.Blocks, w.Cells[0].Blocks) })
	// Where a target has no masked store, the one that is built in its place has such a test.
	isCostly := w.Stream.Packed || p.MayStoreNothing(w)
	return p.TestsMasks() && isCostly && sameLanes && w.Solid()
}

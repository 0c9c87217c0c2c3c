package widen

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// On sorted, constant or sparse data the branches of scalar code are predicted, and it is at its fastest. On
// such data most masks have all their lanes set, or none. So where a mask is costly to apply, a pass asks that first.

// ByMask runs one of two cases, as all the lanes of a mask are set or only some. It does nothing if none is.
func (it *Pass) ByMask(mask *ir.Value, all, some func()) {
	b := it.B
	b.If(b.Op(ir.Any, mask), func() { b.IfElse(b.Op(ir.All, mask), all, some) })
}

// storeSome writes x to a window in the lanes of the masks. The general case is what masked builds.
func (it *Pass) storeSome(w *legality.Window, address, x *ir.Value, masks []*ir.Value, masked func()) {
	if !it.Skeleton.TestsFullMask(w) {
		it.unlessIdlePage(w, address, masks, masked)
		return
	}
	it.ByMask(masks[0], func() { it.B.Op(ir.Store, address, x) }, masked)
}

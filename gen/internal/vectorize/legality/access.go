package legality

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Access is a load or store of the loop.
type Access struct {
	facts.Access
	Value  *ir.Value
	Stream *Stream
	Window *Window // nil if the lanes go one by one
	Record *Record // that it is gathered as a part of
	Span   *Span   // that it stays within, if its index varies
	Cell   *Cell   // that it writes, or that it reads after a store may have
}

// Stream is the loads, or the stores, whose addresses differ only by constants.
type Stream struct {
	region.Shape
	Members []*Access // by address
	Lo, Hi  int64     // the constants that they span
	Stores  bool
	Updates bool // its members end updates, whose Loads are in no stream
}

// Cell is what the stores to one address write. It goes to memory when the iteration ends.
type Cell struct {
	*Access // the first
	Type    ir.Type
	Blocks  []*ir.Block
	Always  bool
	Repeats bool // an inner loop stores to it
}

// Window is bytes of a stream that move as one wide vector, once for every step.
type Window struct {
	Stream *Stream
	Lo, Hi int64
	Cells  []*Cell
	Padded bool // reads whole steps, gaps included, so the loop stops short of its root's end
}

// First is the member with the lowest address.
func (s *Stream) First() *Access { return s.Members[0] }

const samePlace = "every iteration stores to the same place; keep the running value in a local variable"

// GreatestWindow is the longest step for which shuffles beat moving lanes one by one.
const GreatestWindow = 64

// mostStores bounds the stores of a loop, since each is compared with every other access.
const mostStores = 1024

func (p *Analysis) findStreams() error {
	type identity struct {
		facts.Direction
		region.Shape
		stores, updates bool
		block           *ir.Block
	}
	streams, storeCount := map[identity]*Stream{}, 0
	for v := range p.Values {
		updates := p.Updates[v] != nil
		if !v.Op.Is(ir.Reads|ir.Writes) || updates && v.Op == ir.Load {
			continue
		}
		a := &Access{Access: facts.AccessOf(v), Value: v}
		s, stores := p.ShapeAt(v.Args[0], v.Block), v.Op.Is(ir.Writes)
		switch {
		case !p.ShapeAt(a.Root, v.Block).Uniform():
			return ObstacleAt(v, "each iteration goes through a different slice or pointer; keep the values in one slice")
		case stores && p.Nest.Of(v.Block) != p.Loop && (!s.Static() || region.Abs(s.Step) > GreatestWindow):
			return ObstacleAt(v, "an inner loop stores to more than one place")
		case stores && s.Uniform() && !slices.Contains(p.Totals, v) && !p.IsSync(v), stores && v.Sync != ir.Always && !p.IsSync(v):
			return ObstacleAt(v, samePlace)
		case v.Op != ir.Load && v.Op != ir.Store && (stores || p.Shapes[v].Varying):
			return ObstacleAt(v, notLaneWise)
		}
		if stores && s.Dynamic || v.Op == ir.Gather {
			s = region.Varying
		}
		id := identity{a.Direction(), s, stores, updates, terse.If(s.Dynamic, v.Block, nil)}
		if streams[id] == nil {
			streams[id] = &Stream{Shape: s, Lo: a.Const, Hi: a.Const, Stores: stores, Updates: updates}
			p.Streams = append(p.Streams, streams[id])
		}
		a.Stream = streams[id]
		a.Stream.Members = append(a.Stream.Members, a)
		a.Stream.Lo, a.Stream.Hi = min(a.Stream.Lo, a.Const), max(a.Stream.Hi, a.Const+a.Size)
		p.Accesses[v] = a
		if s.Varying {
			a.Span = p.spanOf(v)
		}
		if stores && s.Uniform() {
			a.Cell = &Cell{Access: a, Type: v.Args[1].Type}
		} else if stores {
			if storeCount++; storeCount > mostStores {
				return ObstacleAt(v, "it has more than %d stores; split it into several loops", mostStores)
			}
			p.addToCell(a)
		}
	}
	for _, c := range p.Cells {
		c.Always = p.Covers(c.Blocks)
	}
	for _, s := range p.Streams {
		slices.SortStableFunc(s.Members, func(a, b *Access) int { return cmp.Compare(a.Const, b.Const) })
		if err := p.cutWindows(s); err != nil {
			return err
		}
	}
	return nil
}

func (p *Analysis) addToCell(a *Access) {
	t := a.Value.Args[1].Type
	i := slices.IndexFunc(p.Cells, func(c *Cell) bool {
		return c.Stream == a.Stream && !a.Stream.Updates && c.Const == a.Const && c.Type == t
	})
	if i < 0 {
		i, p.Cells = len(p.Cells), append(p.Cells, &Cell{Access: a, Type: t})
	}
	a.Cell = p.Cells[i]
	a.Cell.Blocks = append(a.Cell.Blocks, a.Value.Block)
	a.Cell.Repeats = a.Cell.Repeats || p.Nest.Of(a.Value.Block) != p.Loop
}

func (p *Analysis) cutWindows(s *Stream) error {
	step := region.Abs(s.Step)
	if s.Varying || step == 0 || step > GreatestWindow && !s.Packed {
		return nil
	}
	var w *Window
	for _, a := range s.Members {
		if w == nil || a.Const+a.Size > w.Lo+step {
			w = &Window{Stream: s, Lo: a.Const, Hi: a.Const}
			p.Windows = append(p.Windows, w)
		}
		a.Window, w.Hi = w, max(w.Hi, a.Const+a.Size)
		if s.Stores && !slices.Contains(w.Cells, a.Cell) {
			w.Cells = append(w.Cells, a.Cell)
		}
	}
	if s.Packed && s.Hi-s.Lo > step {
		return ObstacleAt(s.First().Value, "a filter must write its elements one after another")
	}
	for _, w := range p.Windows {
		// Fields and channels count from the start of a step, so that is where padding is most likely in range.
		start := w.Lo - modulo(w.Lo+p.knownPart(s.First().Value.Args[0])-s.First().Const, step)
		// A load that reaches back to what the pass before has stored must wait for that.
		waits := start < w.Lo && slices.ContainsFunc(p.Cells, func(c *Cell) bool { return c.Parallel(s.First().Form) && c.Const+c.Size-step > start })
		if w.Stream == s && !s.Stores && !waits && s.Static() && s.Step > 0 && w.Hi-w.Lo < step && w.Hi-start <= step && s.hasExtent() {
			w.Lo, w.Hi, w.Padded = start, start+step, true
		}
		if w.Stream == s && s.Stores && s.Static() && s.Step > 0 {
			p.alignWithLoads(w)
		}
	}
	return nil
}

// Solid reports whether the cells of a window leave no gap.
func (w *Window) Solid() bool {
	var bytes int64
	for _, c := range w.Cells {
		bytes += c.Size
	}
	return bytes == region.Abs(w.Stream.Step)
}

// Whole reports whether every iteration writes all of a window.
func (w *Window) Whole() bool {
	return w.Solid() && !slices.ContainsFunc(w.Cells, func(c *Cell) bool { return !c.Always })
}

// HasExtent reports whether the size of what a root points to is known before the loop.
func HasExtent(root *ir.Value) bool {
	_, fixed := facts.FixedSize(root)
	return fixed || root.Op == ir.Param && root.Block.Func.Params[root.Int].Len > 0
}

// RootSize builds the number of bytes that the kernel can reach from a root that has an extent.
func RootSize(b *ir.Builder, root *ir.Value) *ir.Value {
	if size, fixed := facts.FixedSize(root); fixed {
		return b.Int64(size)
	}
	f := root.Block.Func
	p := f.Params[root.Int]
	length := p.Len
	for v := range f.Values {
		// Only a reslice reaches past the length, and that looks at the capacity.
		if v.Op == ir.Param && v.Int == p.Cap {
			length = p.Cap
		}
	}
	return facts.Times(b, ir.At(f.Entry()).Emit(ir.Param, ir.Int64.Scalar(), ir.Aux{Int: length}), int64(p.Size))
}

// ReadsWord reports whether a small field of a large struct is best shuffled out with the 32 bits that it lies in.
func (a *Access) ReadsWord() bool {
	w, step := a.Window, region.Abs(a.Stream.Step)
	return w != nil && a.Size < 4 && !a.Value.Type.IsVector() && step > 8 && step%4 == 0 && (w.Hi-w.Lo)%4 == 0 && (a.Const-w.Lo)%a.Size == 0
}

// Lane is the type that an access moves for one iteration.
func (a *Access) Lane() ir.Type {
	if a.Stream.Stores {
		return a.Value.Args[1].Type
	}
	return a.Value.Type
}

// Scatters reports whether the lanes of some store go to memory one by one.
func (p *Analysis) Scatters() bool {
	return slices.ContainsFunc(p.Cells, func(c *Cell) bool { return c.Window == nil })
}

// HasRuntimeStride reports whether a stream steps by a distance that only run time knows, and so takes a register for each lane.
func (p *Analysis) HasRuntimeStride(s *Stream) bool {
	return slices.ContainsFunc(s.First().Terms, func(t facts.Term) bool {
		return t.Value.Op == ir.Mul && p.Shapes[t.Value].Varying && !p.ReadsData(t.Value)
	})
}

// IsFarApart reports whether the lanes of an access are evenly spaced, but too widely for a window.
func (p *Analysis) IsFarApart(a *Access) bool {
	return a.Window == nil && (p.HasRuntimeStride(a.Stream) || !a.Stream.Varying && a.Stream.Step != 0)
}

func modulo(n, step int64) int64 { return (n%step + step) % step }

// alignWithLoads lets a window of stores start where the loads of the same elements do, if it has a gap
// to spare. The idle lanes of its masked store would otherwise lie over the next pass's load, and stall that.
func (p *Analysis) alignWithLoads(w *Window) {
	for _, s := range p.Streams {
		if !s.Stores && s.Shape == w.Stream.Shape && s.First().Parallel(w.Stream.First().Form) && w.Hi-s.Step <= s.Lo {
			w.Lo = min(w.Lo, s.Lo)
		}
	}
}

package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// lane names one lane of a vector. The zero lane holds anything.
type lane struct {
	of    *ir.Value
	index int
}

// sourcesOf lists the vectors that the lanes come from, in order of first use.
func sourcesOf(lanes []lane) []*ir.Value {
	var sources []*ir.Value
	for _, x := range lanes {
		if x.of != nil && !slices.Contains(sources, x.of) {
			sources = append(sources, x.of)
		}
	}
	return sources
}

// laneAt is lane i of the concatenated vectors.
func laneAt(vectors []*ir.Value, i int) lane {
	for _, v := range vectors {
		if 0 <= i && i < v.Type.Lanes {
			return lane{v, i}
		}
		i -= v.Type.Lanes
	}
	return lane{}
}

// indexIn numbers the lanes by their place in the concatenated sources.
func indexIn(sources []*ir.Value, lanes []lane) []int {
	index := make([]int, len(lanes))
	for i, x := range lanes {
		if x.of == nil {
			index[i] = -1
			continue
		}
		index[i] = x.index
		for _, source := range sources[:slices.Index(sources, x.of)] {
			index[i] += source.Type.Lanes
		}
	}
	return index
}

// runStart is first, if each index[i] is either first+i or unspecified.
func runStart(index []int) (first int, ok bool) {
	known := slices.IndexFunc(index, func(x int) bool { return x >= 0 })
	if known < 0 {
		return 0, true
	}
	first = index[known] - known
	for i, x := range index {
		if x >= 0 && x != first+i {
			return 0, false
		}
	}
	return first, first >= 0
}

// shuffle is the register whose lane i is lane from(i) of the concatenated sources.
func (l *lowering) shuffle(n int, from func(i int) int, sources ...*ir.Value) *ir.Value {
	lanes := make([]lane, n)
	for i := range lanes {
		lanes[i] = laneAt(sources, from(i))
	}
	return l.assemble(sources[0].Kind(), lanes)
}

// slice is n lanes of v, starting at first. Those past its end hold anything.
func (l *lowering) slice(v *ir.Value, first, n int) *ir.Value {
	if first == 0 && n == v.Type.Lanes {
		return v
	}
	return l.shuffle(n, func(i int) int { return first + i }, v)
}

func (l *lowering) resize(v *ir.Value, lanes int) *ir.Value { return l.slice(v, 0, lanes) }

// join is the lanes of a, then those of b.
func (l *lowering) join(a, b *ir.Value) *ir.Value {
	if a.Kind() == ir.Bool {
		return l.b.Concat(a, b)
	}
	return l.shuffle(2*a.Type.Lanes, func(i int) int { return i }, a, b)
}

// assemble brings lanes of any registers together in one.
func (l *lowering) assemble(k ir.Kind, lanes []lane) *ir.Value {
	sources := sourcesOf(lanes)
	switch len(sources) {
	case 0:
		return l.b.Int(k.Vector(len(lanes)), 0)
	case 1:
		return l.rearrange(sources[0], indexIn(sources, lanes))
	case 2:
		n := max(sources[0].Type.Lanes, sources[1].Type.Lanes)
		index := indexIn(sources, lanes)
		for i, x := range lanes {
			if x.of == sources[1] {
				index[i] = n + x.index
			}
		}
		return l.b.Emit(ir.Shuffle, k.Vector(len(lanes)), ir.Aux{Index: index}, l.resize(sources[0], n), l.resize(sources[1], n))
	}
	if unmoved, ok := inPlace(lanes, sources); ok {
		// Blends are cheaper than moves, and these need only one move after them.
		return l.shuffle(len(lanes), func(i int) int { return indexOrNone(lanes[i]) }, l.merge(k, unmoved, sources))
	}
	return l.merge(k, lanes, sources)
}

func indexOrNone(x lane) int {
	if x.of == nil {
		return -1
	}
	return x.index
}

// inPlace puts each of the lanes at its own index, if no two need the same one.
func inPlace(lanes []lane, sources []*ir.Value) ([]lane, bool) {
	placed := make([]lane, sources[0].Type.Lanes)
	for _, x := range lanes {
		if x.of == nil {
			continue
		}
		if x.of.Type != sources[0].Type || placed[x.index].of != nil && placed[x.index] != x {
			return nil, false
		}
		placed[x.index] = x
	}
	return placed, true
}

// merge assembles each half of the sources apart, and blends the two.
func (l *lowering) merge(k ir.Kind, lanes []lane, sources []*ir.Value) *ir.Value {
	lanes = slices.Clone(lanes)
	for group := range slices.Chunk(sources, (len(sources)+1)/2) {
		if len(group) == 1 {
			continue
		}
		own := make([]lane, len(lanes))
		for i, x := range lanes {
			if slices.Contains(group, x.of) {
				own[i] = x
			}
		}
		merged := l.merge(k, own, group)
		for i, x := range own {
			if x.of != nil {
				lanes[i] = lane{merged, i}
			}
		}
	}
	return l.assemble(k, lanes)
}

// rearrange is a Shuffle of one register.
func (l *lowering) rearrange(v *ir.Value, index []int) *ir.Value {
	t := v.Kind().Vector(len(index))
	first, isRun := runStart(index)
	switch {
	case isRun && first == 0 && t == v.Type:
		return v
	case v.Op == ir.Splat:
		return l.b.Splat(v.Args[0], t.Lanes)
	case isRun && first+t.Lanes <= v.Type.Lanes && l.VectorBytes > shortBytes && l.isFresh(v):
		return l.reload(v, first, t)
	case isRun && v.Op == ir.Shuffle && !v.Type.IsMask():
		if _, ofRun := runStart(v.Index); ofRun {
			return l.shuffle(t.Lanes, func(i int) int {
				if index[i] < 0 {
					return -1
				}
				return v.Index[index[i]]
			}, v.Args...)
		}
	}
	return l.b.Emit(ir.Shuffle, t, ir.Aux{Index: index}, v)
}

// lane is one lane of a register.
func (l *lowering) lane(v *ir.Value, i int) *ir.Value {
	if l.isFresh(v) {
		return l.reload(v, i, v.Kind().Scalar())
	}
	if per := shortBytes / v.Kind().Size(); i >= per {
		v, i = l.slice(v, i-i%per, per), i%per
	}
	return l.b.Extract(v, i)
}

// build is the register of type t with the scalar lane(i) in lane i. Where that is nil, it holds anything.
func (l *lowering) build(t ir.Type, lane func(i int) *ir.Value) *ir.Value {
	short := t.Kind.Vector(min(t.Lanes, shortBytes/t.Kind.Size()))
	return l.regroup(makeWide(t.Lanes, short, func(p int) *ir.Value {
		v := l.b.Int(short, 0)
		for i := range short.Lanes {
			switch x := lane(p*short.Lanes + i); {
			case x == nil:
			case i == 0:
				v = l.resize(l.b.Splat(x, 1), short.Lanes)
			default:
				v = l.b.Insert(v, i, x)
			}
		}
		return v
	}), t.Lanes).parts[0]
}

// reload names some of the bytes of a Load.
type reload struct {
	load   *ir.Value
	offset int
	t      ir.Type
}

func beneathBitcast(v *ir.Value) *ir.Value {
	if v.Op == ir.Bitcast {
		return v.Args[0]
	}
	return v
}

// isFresh reports whether v was loaded from memory that cannot have changed since.
// A load from an earlier block never is: an index that was checked there must be
// the one that is used, even if another goroutine writes to it.
func (l *lowering) isFresh(v *ir.Value) bool {
	v = beneathBitcast(v)
	return v.Op == ir.Load && v.Block == l.b.Block && v.ID >= l.quietSince
}

// reload reads lanes of the fresh v from memory again, which costs less than moving them.
func (l *lowering) reload(v *ir.Value, first int, t ir.Type) *ir.Value {
	key := reload{beneathBitcast(v), first * v.Kind().Size(), t}
	if l.reloads[key] == nil {
		l.reloads[key] = l.b.Typed(ir.Load, t, l.at(key.load.Args[0], key.offset))
	}
	return l.reloads[key]
}

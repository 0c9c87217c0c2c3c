package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maxStride bounds the number of fields in the records that get a transposition.
const maxStride = 16

// movement is a Shuffle whose sources have been split.
type movement struct {
	part  ir.Type // of the result
	pool  []lane  // the lanes of the concatenated sources, in their registers
	index []int
}

// window is n lanes of the pool, starting at first.
func (m movement) window(first, n int) []lane {
	lanes := make([]lane, n)
	copy(lanes, m.pool[min(first, len(m.pool)):])
	return lanes
}

// lanesOf is where the lanes of one part of the result come from.
func (m movement) lanesOf(p int) []lane {
	lanes := make([]lane, m.part.Lanes)
	for i := range lanes {
		if at := p*len(lanes) + i; at < len(m.index) && m.index[at] >= 0 {
			lanes[i] = m.pool[m.index[at]]
		}
	}
	return lanes
}

// fanIn is the greatest number of registers that a part of the result draws on.
func (m movement) fanIn() (most int) {
	for p := 0; p*m.part.Lanes < len(m.index); p++ {
		most = max(most, len(sourcesOf(m.lanesOf(p))))
	}
	return most
}

func (l *lowering) newMovement(index []int, sources ...wide) movement {
	m := movement{part: l.partType(sources[0].kind().Vector(len(index))), index: index}
	for _, w := range sources {
		m.pool = slices.Grow(m.pool, w.lanes)
		for i, per := 0, w.per(); i < w.lanes; i++ {
			m.pool = append(m.pool, lane{w.parts[i/per], i % per})
		}
	}
	return m
}

// movementOf brings together the given lanes of old vectors.
func (l *lowering) movementOf(lanes []lane) movement {
	old := sourcesOf(lanes)
	sources := make([]wide, len(old))
	for i, source := range old {
		sources[i] = l.split[source.ID]
	}
	return l.newMovement(indexIn(old, lanes), sources...)
}

func (l *lowering) lowerShuffle(v *ir.Value) wide {
	if v.Type.IsMask() {
		return l.shuffleMasks(v)
	}
	direct, composed := make([]lane, len(v.Index)), make([]lane, len(v.Index))
	for i, from := range v.Index {
		x := laneAt(v.Args, from)
		direct[i], composed[i] = x, x
		// Reaching into another block might bring its work into a loop.
		if origin := l.origins[x.of]; origin != nil && x.of.Block == v.Block {
			composed[i] = origin[x.index]
		}
	}
	if len(sourcesOf(composed)) == 0 {
		return repeat(v.Type.Lanes, l.b.Int(l.partType(v.Type), 0))
	}
	m := l.movementOf(direct)
	l.origins[v] = direct
	joins := len(v.Args) > 1 && slices.IsSorted(v.Index) && m.fanIn() == 1 // which is free
	if !joins && !slices.Equal(direct, composed) {
		if c := l.movementOf(composed); c.fanIn() <= max(2, m.fanIn()) || c.stride() > 0 || c.fields() != nil {
			m, l.origins[v] = c, composed
		}
	}
	return l.move(m)
}

func (l *lowering) move(m movement) wide {
	k := m.part.Kind
	// Whole registers of records are transposed, where that saves shuffles or keeps them within blocks.
	worthwhile := func(fieldLanes int) bool {
		size := l.partType(k.Vector(fieldLanes)).Size()
		return size >= shortBytes && (m.fanIn() > 2 || l.BlockBytes > 0 && (k.Size() < 4 || size == l.VectorBytes))
	}
	if stride := m.stride(); stride > 0 && worthwhile(len(m.index)) {
		return l.deinterleave(m, stride)
	}
	if starts := m.fields(); starts != nil && worthwhile(len(m.index)/len(starts)) {
		m = l.interleave(m, starts)
	}
	return makeWide(len(m.index), m.part, func(p int) *ir.Value { return l.assemble(k, m.lanesOf(p)) })
}

// stride is the number of fields, if m takes one field from a series of records. Otherwise it is 0.
func (m movement) stride() int {
	if len(m.index) < 2 || m.index[0] < 0 {
		return 0
	}
	first, stride := m.index[0], m.index[1]-m.index[0]
	if stride < 2 || stride > maxStride || first/stride*stride*m.part.Kind.Size()%shortBytes != 0 {
		return 0
	}
	for i, x := range m.index {
		if x != first+i*stride {
			return 0
		}
	}
	return stride
}

// fields is where each field starts in the pool, or -1 for a gap, if m builds
// records from runs of lanes. Otherwise it is nil.
func (m movement) fields() []int {
	var column []int
next:
	for stride := 2; stride <= min(maxStride, len(m.index)/2); stride++ {
		starts := make([]int, stride)
		for f := range starts {
			column = column[:0]
			for i := f; i < len(m.index); i += stride {
				column = append(column, m.index[i])
			}
			var isRun bool
			if starts[f], isRun = runStart(column); !isRun {
				continue next
			}
			if slices.Max(column) < 0 {
				starts[f] = -1
			}
		}
		return starts
	}
	return nil
}

// blockLanes is the number of lanes of a t that can be moved about cheaply.
func (l *lowering) blockLanes(t ir.Type) int {
	if l.BlockBytes == 0 {
		return t.Lanes
	}
	return min(t.Lanes, l.BlockBytes/t.Kind.Size())
}

// inBlocks shuffles each block on its own: its lane i is lane from(i) of the same blocks of the sources.
func (l *lowering) inBlocks(from func(i int) int, sources ...*ir.Value) *ir.Value {
	t := sources[0].Type
	block := l.blockLanes(t)
	return l.shuffle(t.Lanes, func(i int) int {
		x := from(i % block)
		return x/block*t.Lanes + i - i%block + x%block
	}, sources...)
}

// deinterleave takes one field from records. Its steps are the same for every
// field as far as they can be, so the fields end up sharing them.
func (l *lowering) deinterleave(m movement, stride int) wide {
	k, block := m.part.Kind, l.blockLanes(m.part)
	field := m.index[0] % stride
	return makeWide(len(m.index), m.part, func(p int) *ir.Value {
		// Each block of the result comes from the same block of these registers.
		records := make([]*ir.Value, stride)
		for r := range records {
			var lanes []lane
			for at := p * m.part.Lanes; at < (p+1)*m.part.Lanes; at += block {
				run := m.window(m.index[0]-field+at*stride+r*block, block)
				if run[0].of != nil && l.isFresh(run[0].of) {
					loaded := l.assemble(k, run)
					for i := range run {
						run[i] = lane{loaded, i}
					}
				}
				lanes = append(lanes, run...)
			}
			records[r] = l.assemble(k, lanes)
		}
		return l.takeField(records, field)
	})
}

// widenedField is an old value that is to be converted to the kind to. If it is
// a small field of records, it comes already extended: the larger lane that holds
// it takes fewer shuffles, and a shift or two then does the extension.
func (l *lowering) widenedField(old *ir.Value, to ir.Kind) wide {
	k, origin := old.Kind(), l.origins[old]
	// Targets with short registers extend as they compute.
	if len(sourcesOf(origin)) != 1 || !k.IsInteger() || l.VectorBytes == shortBytes {
		return l.split[old.ID]
	}
	m := l.movementOf(origin)
	stride := m.stride()
	ratio := min(stride&-stride, min(to.Size(), 4)/k.Size())
	if ratio < 2 {
		return l.split[old.ID]
	}
	holder, index := k.Resize(ratio*k.Size()), make([]int, len(m.index))
	for i, x := range m.index {
		index[i] = x / ratio
	}
	records := l.reinterpret(l.split[origin[0].of.ID], holder)
	records.lanes = (records.lanes + ratio - 1) / ratio
	below, above := m.index[0]%ratio*k.Bits(), (ratio-1-m.index[0]%ratio)*k.Bits()
	return l.move(l.newMovement(index, records)).each(func(x *ir.Value) *ir.Value {
		// Signed lanes hold a field of either kind, and are quicker to convert.
		if k.IsSigned() || above == 0 {
			return l.signed(l.shr(l.shl(x, above), above+below))
		}
		return l.signed(l.opInt(ir.And, l.shr(x, below), int64(k.Max())))
	})
}

// takeField picks one lane in every len(records) from each block.
func (l *lowering) takeField(records []*ir.Value, field int) *ir.Value {
	stride, t := len(records), records[0].Type
	if stride <= 2 && (l.BlockBytes == 0 || t.Kind.Size() >= 4) || stride%2 == 1 {
		return l.inBlocks(func(i int) int { return i*stride + field }, records...)
	}
	factor, sorted := 2, records
	if l.BlockBytes > 0 && t.Kind.Size() < 4 {
		// Small lanes move cheaply only within a register, so sort them into larger ones first.
		factor, sorted = min(stride&-stride, 4), nil
		run := l.blockLanes(t) / factor
		for _, r := range records {
			r = l.inBlocks(func(i int) int { return i%run*factor + i/run }, r)
			sorted = append(sorted, l.as(ir.IntegerKind(l.BlockBytes/factor, false), r))
		}
	}
	var fewer []*ir.Value
	for group := range slices.Chunk(sorted, factor) {
		fewer = append(fewer, l.as(t.Kind, l.takeField(group, field%factor)))
	}
	return l.takeField(fewer, field/factor)
}

// interleave builds records within blocks, and returns the movement that puts the blocks in order.
func (l *lowering) interleave(m movement, starts []int) movement {
	count := (len(m.index) + len(starts) - 1) / len(starts)
	t := l.partType(m.part.Kind.Vector(count))
	block := l.blockLanes(t)
	woven := movement{part: m.part, index: make([]int, len(m.index))}
	for i := range woven.index {
		woven.index[i] = i
	}
	for at := 0; at < count; at += t.Lanes {
		fields := make([]*ir.Value, len(starts))
		for f, start := range starts {
			if start < 0 {
				start = slices.Max(starts)
			}
			fields[f] = l.assemble(t.Kind, m.window(start+at, min(t.Lanes, ceilPow2(count-at))))
			fields[f] = l.resize(fields[f], t.Lanes)
		}
		records := l.makeRecords(fields)
		for first := 0; first < t.Lanes; first += block {
			for _, r := range records {
				for i := range block {
					woven.pool = append(woven.pool, lane{r, first + i})
				}
			}
		}
	}
	return woven
}

// makeRecords is the inverse of takeField, for all the fields.
func (l *lowering) makeRecords(fields []*ir.Value) []*ir.Value {
	stride, block := len(fields), l.blockLanes(fields[0].Type)
	records := make([]*ir.Value, stride)
	switch {
	case stride <= 2 || block <= 2:
		for r := range records {
			records[r] = l.inBlocks(func(i int) int { return (r*block+i)%stride*block + (r*block+i)/stride }, fields...)
		}
	case stride%2 == 0:
		var halves [2][]*ir.Value
		for f, field := range fields {
			halves[f%2] = append(halves[f%2], field)
		}
		even, odd := l.makeRecords(halves[0]), l.makeRecords(halves[1])
		for r := range even {
			copy(records[2*r:], l.makeRecords([]*ir.Value{even[r], odd[r]}))
		}
	default:
		// With an odd stride no two lanes of a field want the same place, so one
		// move puts them all right, and blends do the rest.
		placed := make([]*ir.Value, stride)
		for f, field := range fields {
			from := make([]int, block)
			for i := range from {
				from[(i*stride+f)%block] = i
			}
			placed[f] = l.inBlocks(func(i int) int { return from[i] }, field)
		}
		for r := range records {
			records[r] = l.inBlocks(func(i int) int { return (r*block+i)%stride*block + i }, placed...)
		}
	}
	return records
}

package neon

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// maxPairGap is how many values a load may move up to join another.
const maxPairGap = 24

// group is loads or stores of neighbouring registers' worth that become one
// instruction: at the first load, or at the last store. It is a pair unless it has fields.
type group struct {
	values []*ir.Value
	second reg         // the result of the second load, once that is known to be needed
	fields []*ir.Value // the vectors that the stores interleave
	size   int         // of their lanes
}

// groups holds those of one block.
type groups struct {
	block *ir.Block
	of    map[*ir.Value]*group
}

func (n *isa) groupOf(v *ir.Value) *group {
	if n.groups.block != v.Block {
		n.groups = groups{v.Block, map[*ir.Value]*group{}}
		n.groupStores(v.Block)
		n.groupLoads(v.Block)
	}
	return n.groups.of[v]
}

func (n *isa) addGroup(g *group) {
	for _, v := range g.values {
		n.groups.of[v] = g
	}
}

// spot is an address, as a base and an offset.
type spot struct {
	base   *ir.Value
	offset int
}

// spotOf is the address of v, if that is a load or a store of a whole register.
func (n *isa) spotOf(v *ir.Value, op ir.Op) (spot, bool) {
	if v.Op != op || terse.If(op == ir.Load, v, v.Args[len(v.Args)-1]).Type.Size() != vectorBytes {
		return spot{}, false
	}
	base, offset := n.Displace(v.Args[0])
	return spot{base, offset}, true
}

func (s spot) next() spot { return spot{s.base, s.offset + vectorBytes} }

func (s spot) suitsPair() bool {
	return s.offset%vectorBytes == 0 && -1024 <= s.offset && s.offset < 1024
}

// adjoin reports whether the values are all op, each on the register's worth of memory after the last.
func (n *isa) adjoin(op ir.Op, values []*ir.Value) bool {
	var want spot
	for i, v := range values {
		at, ok := n.spotOf(v, op)
		if !ok || i > 0 && at != want {
			return false
		}
		want = at.next()
	}
	return true
}

func (n *isa) groupLoads(b *ir.Block) {
	waiting := map[spot]int{} // by where the partner would be
	for i, v := range b.Values {
		at, ok := n.spotOf(v, ir.Load)
		if !ok {
			continue
		}
		if low, ok := waiting[at]; ok && i-low <= maxPairGap && n.Undisturbed(b.Values[low], v) {
			n.addGroup(&group{values: []*ir.Value{b.Values[low], v}})
			delete(waiting, at)
		} else if at.suitsPair() {
			waiting[at.next()] = i
		}
	}
}

func (n *isa) groupStores(b *ir.Block) {
	accesses := slices.DeleteFunc(slices.Clone(b.Values), func(v *ir.Value) bool { return !v.HasEffect() && !v.Op.Is(ir.Reads) })
	for len(accesses) >= 2 {
		var g *group
		if len(accesses) >= 3 && n.adjoin(ir.Store, accesses[:3]) {
			g = interleaving(accesses[:3])
		}
		if at, _ := n.spotOf(accesses[0], ir.Store); g == nil && at.suitsPair() && n.adjoin(ir.Store, accesses[:2]) {
			g = &group{values: accesses[:2]}
		}
		if g == nil {
			accesses = accesses[1:]
			continue
		}
		n.addGroup(g)
		accesses = accesses[len(g.values):]
	}
}

// origin follows byte i of v back through Bitcasts and the Shuffles of one block, to a byte of another value.
func origin(v *ir.Value, i int) (*ir.Value, int) {
	const maxSteps = 12
	block := v.Block
	for range maxSteps {
		size := v.Kind().Size()
		switch {
		case v.Op == ir.Bitcast:
			v = v.Args[0]
		case v.Op != ir.Shuffle || v.Block != block || v.Type.Size() < vectorBytes || v.Index[i/size] < 0:
			return v, i
		default:
			lane, lanes := v.Index[i/size], v.Args[0].Type.Lanes
			v, i = v.Args[lane/lanes], lane%lanes*size+i%size
		}
	}
	return v, i
}

// recordByte is where byte i of a field lies in a series of records.
func recordByte(field, fields, size, i int) int { return (i/size*fields+field)*size + i%size }

// interleaving is the group for stores whose values between them interleave as many vectors, or nil.
func interleaving(stores []*ir.Value) *group {
sizes:
	for size := 1; size <= 4; size *= 2 {
		g := &group{values: stores, fields: make([]*ir.Value, len(stores)), size: size}
		for field := range g.fields {
			for i := range vectorBytes {
				at := recordByte(field, len(stores), size, i)
				source, from := origin(stores[at/vectorBytes].Args[1], at%vectorBytes)
				if from != i || i > 0 && source != g.fields[field] {
					continue sizes
				}
				g.fields[field] = source
			}
		}
		return g
	}
	return nil
}

func (n *isa) storeRecords(g *group) {
	n.transferRecords(st3.field(10, terse.Log2(g.size)), g.values[0].Args[0], uses(n.regs(g.fields)))
}

// transferRecords emits an instruction whose fields must be in consecutive
// registers. The runs take turns, so that one can be filled while others are in use.
func (n *isa) transferRecords(op opcode, address *ir.Value, fields []operand) {
	const longest, turns = 4, 5
	first := 32 - longest*(1+n.runs%turns)
	n.runs++
	for i := range fields {
		fields[i] = fields[i].In(first + i)
	}
	n.Emit(func(at []place) string { return op.registers(first, at[len(at)-1].Num).line() },
		append(fields, machine.Use(n.Reg(address)))...)
}

// recordLoad is the loads of three or four registers' worth of records, with lanes of some size.
type recordLoad struct {
	loads [4]*ir.Value
	size  int
}

// loadField lowers a Shuffle that takes one field from records that were just loaded. Otherwise it returns 0.
func (n *isa) loadField(v *ir.Value) reg {
	if v.Type.Size() != vectorBytes {
		return 0
	}
	var loads []*ir.Value
	var from pattern
	for i := range from {
		source, at := origin(v, i)
		if !slices.Contains(loads, source) {
			loads = append(loads, source)
		}
		from[i] = slices.Index(loads, source)*vectorBytes + at
	}
	disturbed := func(load *ir.Value) bool { return !n.Undisturbed(load, loads[0]) }
	if len(loads) < 3 || len(loads) > 4 || !n.adjoin(ir.Load, loads) || slices.ContainsFunc(loads, disturbed) {
		return 0
	}
	for size := 1; size <= 4; size *= 2 {
		field := from[0] / size
		if field < len(loads) && from == newPattern(vectorBytes, func(i int) int { return recordByte(field, len(loads), size, i) }) {
			return n.loadRecords(loads, size)[field]
		}
	}
	return 0
}

func (n *isa) loadRecords(loads []*ir.Value, size int) []reg {
	key := recordLoad{size: size}
	copy(key.loads[:], loads)
	if n.records[key] == nil {
		var fields []operand
		for range loads {
			r := n.newVector()
			n.records[key], fields = append(n.records[key], r), append(fields, machine.Def(r))
		}
		op := terse.If(len(loads) == 3, st3, st4).field(10, terse.Log2(size)) | loading
		n.After(loads[0], func() { n.transferRecords(op, loads[0].Args[0], fields) })
	}
	return n.records[key]
}

package front

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A site is a local variable of the source, or a part of one.
type site struct {
	alloc *ssa.Alloc
	path  string // the numbers of the fields and elements that lead to the part
}

// A variable is a local that is kept in registers. As a [value], it is its address.
type variable struct {
	site
	typ   types.Type
	parts []value // of a struct or array: the address of each
	ir    *ir.Var // of anything else that IR can hold

	// recent is its value for the rest of the block recentIn. It lets constants fold early.
	recent   *ir.Value
	recentIn *ir.Block

	// fixed is a value that IR cannot hold, such as a closure. It must be
	// assigned before any other use, in the block that declares the variable.
	fixed value
	frame *frame
	block *ssa.BasicBlock
	used  bool
}

// A laneRange is a field of a vector: one lane if count is 0, and otherwise a vector.
type laneRange struct{ first, count int }

// A lanesOf is the address of a field of a vector that is kept in registers.
type lanesOf struct {
	vector *variable
	laneRange
}

// allocate returns the address of a new variable.
func (t *translator) allocate(alloc *ssa.Alloc) value {
	// Go gives each turn of a loop its own copy of the loop's variables. While
	// no pointer to one outlives its turn, they can all be the same variable.
	if phi := loopVariable(alloc); phi != nil && t.frame.values[phi] != nil {
		return t.frame.values[phi]
	}
	name := "tmp"
	if token.IsIdentifier(alloc.Comment) {
		name = alloc.Comment
	}
	return t.declare(site{alloc: alloc}, name, pointee(alloc.Type()))
}

// loopVariable returns the Phi that joins the copies of a variable of a for
// statement, if alloc is one of those.
func loopVariable(alloc *ssa.Alloc) *ssa.Phi {
	for _, user := range *alloc.Referrers() {
		if phi, ok := user.(*ssa.Phi); ok && phi.Pos().IsValid() && phi.Pos() == alloc.Pos() {
			return phi
		}
	}
	return nil
}

func (t *translator) declare(s site, name string, typ types.Type) value {
	if t.inMemory[s] || isLarge(typ) {
		return t.zeroed(name, typ)
	}
	v := &variable{site: s, typ: typ, frame: t.frame, block: t.frame.block}
	if _, single := typeOf(typ); single {
		v.recent, v.recentIn = t.single(t.zero(typ)), t.Block
		v.ir = t.NewVar(v.recent)
		v.ir.Name = name
	} else if partsOf(typ) >= 0 {
		v.parts = gather(typ, func(i int, part types.Type) value {
			label := fmt.Sprint(i)
			if fields, ok := typ.Underlying().(*types.Struct); ok {
				label = fields.Field(i).Name()
			}
			return t.declare(site{s.alloc, fmt.Sprint(s.path, ".", i)}, name+"_"+label, part)
		})
	}
	return v
}

// moveToMemory asks for another attempt, in which v has an address at run time. It
// returns a stand-in for that, so that this attempt goes on to find the other such variables.
func (t *translator) moveToMemory(v *variable) *ir.Value {
	if v.alloc == nil {
		t.refuse("it keeps the address of a package-level variable that it takes for a constant")
	}
	if loopVariable(v.alloc) != nil {
		t.refuse("it keeps the address of the loop variable %s", v.alloc.Comment)
	}
	t.inMemory[v.site], t.again = true, true
	return t.Get(&ir.Var{Type: refType, Go: types.NewPointer(v.typ)})
}

// local returns the address of new memory in the frame.
func (t *translator) local(name string, typ types.Type) *ir.Value {
	if !isPlain(typ) {
		t.refuse("it needs memory for a local %s, which holds more than numbers", t.describe(typ))
	}
	size := ir.Sizeof(typ)
	if t.localBytes += size; size < 0 || t.localBytes > MaxLocalBytes {
		t.localBytes -= size
		t.refuse("its local arrays take more than %d KiB; pass in a slice to work in", MaxLocalBytes>>10)
	}
	symbol := &ir.Symbol{Name: name, Size: size, Go: typ}
	return t.entry.Emit(ir.Local, refType, ir.Aux{Symbol: symbol, Go: types.NewPointer(symbol.Go), Name: name})
}

func (t *translator) zeroed(name string, typ types.Type) *ir.Value {
	address := t.local(name, typ)
	t.Op(ir.Zero, address)
	return address
}

// read returns the value of a variable that has no parts.
func (t *translator) read(v *variable, typ types.Type) value {
	v.used = true
	switch {
	case v.fixed != nil:
		return v.fixed
	case v.ir == nil:
		return unusable{typ: typ}
	case v.recentIn != t.Block:
		v.recent, v.recentIn = t.Get(v.ir), t.Block
	}
	return v.recent
}

// write assigns to a variable that has no parts.
func (t *translator) write(v *variable, x value) {
	first := !v.used && v.frame == t.frame && v.block == t.frame.block
	v.used = true
	_, isSingle := x.(*ir.Value)
	switch {
	case v.fixed != nil && !same(v.fixed, x):
		t.single(v.fixed)
	case v.fixed != nil || same(x, unusable{}):
	case first && !isSingle:
		v.fixed = x
	default:
		v.recent, v.recentIn = t.single(x), t.Block
		t.Set(v.ir, v.recent)
	}
}

// fieldLanes returns the lanes of field i of a vector.
func (t *translator) fieldLanes(vector types.Type, i int) laneRange {
	if t.irType(vector).Kind == ir.Bool {
		t.refuse("it uses the field of a mask; use its Bits method, and %sFromBits", t.describe(vector))
	}
	r := laneRange{count: t.irType(partOf(vector, i)).Lanes}
	for before := range i {
		r.first += t.irType(partOf(vector, before)).Len()
	}
	return r
}

func (t *translator) takeLanes(vector *ir.Value, r laneRange) *ir.Value {
	if r.count == 0 {
		return t.Extract(vector, r.first)
	}
	return t.Slice(vector, r.first, r.first+r.count)
}

func (t *translator) putLanes(vector *ir.Value, r laneRange, x *ir.Value) *ir.Value {
	if r.count == 0 {
		return t.Insert(vector, r.first, x)
	}
	return t.Shuffle(vector.Type.Lanes, func(i int) int {
		if r.first <= i && i < r.first+r.count {
			return vector.Type.Lanes + i - r.first
		}
		return i
	}, vector, x)
}

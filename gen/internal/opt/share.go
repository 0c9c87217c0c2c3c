package opt

import (
	"encoding/binary"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// signature is equal for two values that compute the same thing.
type signature struct {
	op      ir.Op
	t       ir.Type
	args    [3]*ir.Value
	n       int
	symbol  *ir.Symbol
	inRange bool
	rest    string
}

func signatureOf(v *ir.Value) signature {
	s := signature{op: v.Op, t: v.Type, n: v.Int, symbol: v.Symbol, inRange: v.InRange}
	args := v.Args
	switch v.Op {
	case ir.Check:
		args = args[:1]
	case ir.Anchor:
		s.n = 0
	case ir.Phi:
		s.n = v.Block.ID
	case ir.Table:
		s.symbol, s.rest = nil, string(v.Symbol.Data)
		return s
	}
	var rest []byte
	for _, arg := range args[copy(s.args[:], args):] {
		rest = binary.AppendUvarint(rest, uint64(arg.ID))
	}
	for _, bits := range v.Bits {
		rest = binary.AppendUvarint(rest, bits)
	}
	for _, i := range v.Index {
		rest = binary.AppendVarint(rest, int64(i))
	}
	s.rest = string(rest)
	if v.Op.Is(ir.Commutative) && s.args[0].ID > s.args[1].ID {
		s.args[0], s.args[1] = s.args[1], s.args[0]
	}
	return s
}

// content is a value that some memory is known to hold.
type content struct {
	at    facts.Access
	value *ir.Value
}

// remembered bounds the contents known at one place, so that time stays linear.
const remembered = 48

// sharer walks the dominator tree, with the values that reach the current block.
type sharer struct {
	f        *ir.Func
	nest     *ir.Nest
	children [][]*ir.Block
	place    []int
	reaching map[signature]*ir.Value
	changed  bool
}

// shareValues replaces each value, check and load that repeats one which
// dominates it, and each load of what was just stored.
func shareValues(f *ir.Func) bool {
	s := sharer{
		f: f, nest: f.Loops(), children: make([][]*ir.Block, f.NumBlocks),
		place: make([]int, f.NumBlocks), reaching: map[signature]*ir.Value{},
	}
	dom := f.Dominators()
	for i, b := range f.Blocks {
		s.place[b.ID] = i
		if parent := dom.Parent(b); parent != nil {
			s.children[parent.ID] = append(s.children[parent.ID], b)
		}
	}
	s.visit(f.Entry(), nil)
	f.Clean()
	return s.changed
}

func (s *sharer) visit(b *ir.Block, memory []content) {
	var added []signature
	for _, v := range b.Values {
		for i, arg := range v.Args {
			v.Args[i] = arg.Resolve()
		}
		switch {
		case v.Op == ir.Load:
			memory = s.load(v, memory)
		case v.Op.Is(ir.Writes):
			if memory = overwrite(memory, v); v.Op == ir.Store {
				memory = remember(memory, content{facts.AccessOf(v), v.Args[1]})
			}
		case v.Op.Is(ir.Reads|ir.Pinned) && v.Op != ir.Check && v.Op != ir.Anchor, v.Op == ir.Address:
		default:
			sig := signatureOf(v)
			switch first := s.reaching[sig]; {
			case first == nil:
				s.reaching[sig] = v
				added = append(added, sig)
			case v.Op == ir.Check:
				v.Remove()
			default:
				v.Replace(first)
				s.changed = true
			}
		}
	}
	for _, child := range s.children[b.ID] {
		s.visit(child, s.surviving(memory, b, child))
	}
	for _, sig := range added {
		delete(s.reaching, sig)
	}
}

func (s *sharer) load(v *ir.Value, memory []content) []content {
	at := facts.AccessOf(v)
	for _, c := range memory {
		if c.value.Type == v.Type && c.at.Const == at.Const && c.at.Parallel(at.Form) {
			v.Replace(c.value)
			s.changed = true
			return memory
		}
	}
	return remember(memory, content{at, v})
}

func remember(memory []content, c content) []content {
	return append(memory[max(0, len(memory)-remembered):], c)
}

func overwrite(memory []content, store *ir.Value) []content {
	if len(memory) == 0 {
		return nil
	}
	at := facts.AccessOf(store)
	return slices.DeleteFunc(memory, func(c content) bool { return !c.value.ReadOnly && c.at.MayOverlap(at) })
}

// surviving is what is still known of memory on the way from a block to one that it dominates.
func (s *sharer) surviving(memory []content, from, to *ir.Block) []content {
	memory = slices.Clone(memory)
	if len(to.Preds) == 1 {
		return memory
	}
	end := s.place[to.ID]
	if l := s.nest.Of(to); l != nil && l.Header == to {
		end += len(l.Blocks)
	}
	for _, b := range s.f.Blocks[s.place[from.ID]+1 : end] {
		for _, v := range b.Values {
			if v.Op.Is(ir.Writes) {
				memory = overwrite(memory, v)
			}
		}
		if len(memory) == 0 {
			break
		}
	}
	return memory
}

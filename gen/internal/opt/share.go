package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// content is a value that some memory is known to hold.
type content struct {
	at    facts.Access
	value *ir.Value
}

// So that time stays linear, few contents are known at one place, and they are not followed far.
const (
	remembered     = 48
	followedBlocks = 200
)

// sharer walks the dominator tree, with the values that reach the current block.
type sharer struct {
	f        *ir.Func
	nest     *ir.Nest
	children [][]*ir.Block
	place    []int
	reaching valueTable
	changed  bool
}

// shareValues replaces each value, check and load that repeats one which
// dominates it, and each load of what was just stored.
func shareValues(f *ir.Func) bool {
	s := sharer{
		f: f, nest: f.Loops(), children: make([][]*ir.Block, f.NumBlocks),
		place: make([]int, f.NumBlocks), reaching: valueTable{latest: make([]int32, f.NumValues)},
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
	defer s.reaching.truncate(len(s.reaching.entries))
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
		case v.Op.Is(ir.Reads|ir.Pinned) && v.Op != ir.Check && v.Op != ir.Anchor, v.GoesStale():
		default:
			switch first := s.reaching.first(v); {
			case first == v:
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
	if len(to.Preds) == 1 || len(memory) == 0 {
		return memory
	}
	end := s.place[to.ID]
	if l := s.nest.Of(to); l != nil && l.Header == to {
		end += len(l.Blocks)
	}
	between := s.f.Blocks[s.place[from.ID]+1 : end]
	if len(between) > followedBlocks {
		return slices.DeleteFunc(memory, func(c content) bool { return !c.value.ReadOnly })
	}
	for _, b := range between {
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

package generic

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// lives holds where each Phi, and each operand of one, is needed.
type lives struct {
	position []int // by ID, within its block; -1 for a Phi
	// until is, for each block in which a value is live, the position of its last
	// use. That is the block's end if a later block needs it.
	until map[*ir.Value]map[*ir.Block]int
}

// coalesce lets a Phi share its variable with operands that are never needed at
// the same time as it, which gives the source's variables back.
func (fn *function) coalesce() {
	l := fn.findLives()
	groups := map[*ir.Value][]*ir.Value{}
	group := func(leader *ir.Value) []*ir.Value { return append([]*ir.Value{leader}, groups[leader]...) }
	for phi := range fn.f.Values {
		if phi.Op != ir.Phi || phi.Kind() == ir.Ref {
			continue
		}
		for _, arg := range phi.Args {
			a, b := fn.leader(phi), fn.leader(arg)
			if a == b || fn.isInline(arg) || a.Name != b.Name && a.Name != "" && b.Name != "" || l.clash(group(a), group(b)) {
				continue
			}
			a.Name, groups[a], fn.leaders[b] = cmp.Or(a.Name, b.Name), append(groups[a], group(b)...), a
		}
	}
}

// leader is the value that stands for all those that share the variable of v.
func (fn *function) leader(v *ir.Value) *ir.Value {
	if fn.leaders[v] == nil {
		return v
	}
	fn.leaders[v] = fn.leader(fn.leaders[v])
	return fn.leaders[v]
}

func (fn *function) findLives() lives {
	l := lives{make([]int, fn.f.NumValues), map[*ir.Value]map[*ir.Block]int{}}
	mayShare := make([]bool, fn.f.NumValues)
	for v := range fn.f.Values {
		if v.Op == ir.Phi {
			for _, x := range append([]*ir.Value{v}, v.Args...) {
				mayShare[x.ID] = true
			}
		}
	}
	var read func(values []*ir.Value, b *ir.Block, at int)
	read = func(values []*ir.Value, b *ir.Block, at int) {
		for _, v := range values {
			if fn.isInline(v) {
				read(v.Args, b, at)
			} else if mayShare[v.ID] {
				l.need(v, b, at)
			}
		}
	}
	for _, b := range fn.f.Blocks {
		for _, phi := range b.Phis() {
			l.position[phi.ID] = -1
			for i, pred := range b.Preds {
				read(phi.Args[i:i+1], pred, len(pred.Values))
			}
		}
		for i, v := range b.Body() {
			if l.position[v.ID] = i; !fn.isInline(v) {
				read(v.Args, b, i)
			}
		}
		read(b.Controls, b, len(b.Values))
	}
	return l
}

// need makes v live from its definition to a position in b.
func (l lives) need(v *ir.Value, b *ir.Block, at int) {
	if l.until[v] == nil {
		l.until[v] = map[*ir.Block]int{}
	}
	last, seen := l.until[v][b]
	l.until[v][b] = max(last, at)
	if !seen && b != v.Block {
		for _, pred := range b.Preds {
			l.need(v, pred, len(pred.Values))
		}
	}
}

// mostPairs bounds the work of comparing two groups.
const mostPairs = 256

// clash reports whether setting a value of one group may destroy one of the other.
func (l lives) clash(these, those []*ir.Value) bool {
	return len(these)*len(those) > mostPairs || slices.ContainsFunc(these, func(a *ir.Value) bool {
		return slices.ContainsFunc(those, func(b *ir.Value) bool { return l.outlives(a, b) || l.outlives(b, a) })
	})
}

// outlives reports whether a is set no later than b, and is needed after.
func (l lives) outlives(a, b *ir.Value) bool {
	last, live := l.until[a][b.Block]
	return live && last > l.position[b.ID] && (a.Block != b.Block || l.position[a.ID] <= l.position[b.ID])
}

package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Record is Loads of adjacent memory at an index that differs by lane, such as
// the fields of a struct, or t[j] and t[j+1]. One gather reads them all, where the last would run.
type Record struct {
	Fields []*ir.Value // by address
	Last   *ir.Value
}

// widestRecord is the most bytes that one lane gathers at once.
const widestRecord = 16

func (p *Analysis) findRecords() {
	// Some recipes build their operands out of turn.
	if slices.ContainsFunc(p.Recurrences, func(c *Recurrence) bool { return c.OutOfTurn }) {
		return
	}
	for _, s := range p.Streams {
		if a := s.First(); s.Stores || s.Uniform() || a.Window != nil || p.Near[a.Value].Part != nil || !p.ReadsData(a.Value.Args[0]) {
			continue
		}
		for i, a := range s.Members {
			for n := 4; n > 1 && a.Record == nil && i+2 <= len(s.Members); n /= 2 {
				p.tryRecord(s.Members[i:min(i+n, len(s.Members))], n)
			}
		}
	}
}

// tryRecord makes a record of the accesses, if they are n neighbours of one type.
func (p *Analysis) tryRecord(accesses []*Access, n int) {
	first, r := accesses[0], &Record{Last: accesses[0].Value}
	for i, a := range accesses {
		if a.Value.Op != ir.Load || a.Cell != nil || a.Value.Block != first.Value.Block || a.Value.Type != first.Value.Type || a.Value.Unbounded != first.Value.Unbounded || a.Const != first.Const+int64(i)*a.Size {
			return
		}
		if r.Fields = append(r.Fields, a.Value); p.Before(r.Last, a.Value) {
			r.Last = a.Value
		}
	}
	if t := first.Value.Type; len(accesses) < n || t.IsVector() || t.Kind == ir.Bool || n*t.Size() > widestRecord || p.MayLookUp(first.Value) && t.Size() > 1 ||
		first.Root.Op == ir.Table && first.Root.Symbol.Size <= ByteTable || !p.postponeUsers(r) {
		return
	}
	for _, a := range accesses {
		a.Record = r
	}
}

// postponeUsers moves the work that needs a record to after its last Load, if that is all plain arithmetic.
func (p *Analysis) postponeUsers(r *Record) bool {
	block := r.Last.Block
	for _, field := range r.Fields {
		if slices.ContainsFunc(p.Uses.Users[field], func(user *ir.Value) bool { return user.Block != block || user.Op == ir.Phi }) {
			return false
		}
	}
	ahead, waits := block.Values[:slices.Index(block.Values, r.Last)+1], map[*ir.Value]bool{}
	var stay, wait []*ir.Value
	for _, v := range ahead {
		switch {
		case !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return waits[arg] || slices.Contains(r.Fields, arg) }):
			stay = append(stay, v)
		case !v.Op.Is(ir.LaneWise) || v.MayTrap() || p.RecurrenceOf(v) != nil || p.Guesses[v]:
			return false
		default:
			wait, waits[v] = append(wait, v), true
		}
	}
	copy(ahead, append(stay, wait...))
	p.Order = nil
	return true
}

// ReadsData reports whether v comes from memory, a float or a Phi, rather than from counters alone.
func (p *Analysis) ReadsData(v *ir.Value) bool {
	for todo, seen := []*ir.Value{v}, map[*ir.Value]bool{}; len(todo) > 0; todo = todo[1:] {
		if x := todo[0]; p.Shapes[x].Varying && !seen[x] {
			if seen[x] = true; x.Op == ir.Load || x.Op == ir.Phi || x.Kind().IsFloat() {
				return true
			}
			todo = append(todo, x.Args...)
		}
	}
	return false
}

// MayLookUp reports whether a Load's address has so few values that registers may hold them all.
func (p *Analysis) MayLookUp(v *ir.Value) bool {
	at := facts.AccessOf(v)
	if v.Unbounded {
		return false
	}
	if size, fixed := facts.FixedSize(at.Root); fixed && InRegisters(at.Size, size) {
		return true
	}
	own := slices.DeleteFunc(at.Terms, func(t facts.Term) bool { return p.Shapes[t.Value].Uniform() })
	return len(own) == 1 && p.Ranges.Of(own[0].Value).Fits(ir.Uint8) && InRegisters(at.Size, p.Ranges.Of(own[0].Value).Hi*own[0].Scale+at.Size)
}

// A table is looked up in registers if it has at most this many bytes, or is of bytes and has up to byteTable.
const (
	registerTable = 64
	ByteTable     = 256
)

// InRegisters reports whether registers can hold a table of so many bytes, in elements of a size.
func InRegisters(size, bytes int64) bool {
	return bytes <= registerTable || size == 1 && bytes <= ByteTable
}

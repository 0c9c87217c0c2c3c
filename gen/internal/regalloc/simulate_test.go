package regalloc

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// A run computes each value as a hash of how it was made, along a path that a seed picks.
type run struct {
	values  map[Reg]uint64
	regions [2]uint64
}

func mix(h, x uint64) uint64 { return (h^x)*0x9e3779b97f4a7c15>>7 ^ h<<13 }

func (r *run) value(reg Reg) uint64 {
	if x, ok := r.values[reg]; ok {
		return x
	}
	return mix(1, uint64(reg)) // a home
}

func (r *run) execute(in *Instr) {
	h := uint64(in.ID)
	for _, o := range in.Operands {
		if !o.Writes() {
			h = mix(h, r.value(o.Reg))
		}
	}
	switch in.Access {
	case Reads:
		h = mix(h, r.regions[in.Region])
	case Writes:
		r.regions[in.Region] = mix(h, r.regions[in.Region])
	case Barrier:
		r.regions = [2]uint64{mix(h, r.regions[0]), mix(h, r.regions[1])}
	}
	for _, o := range in.Operands {
		if o.Writes() {
			r.values[o.Reg] = mix(h, uint64(o.Reg))
		}
	}
}

// follow runs f, and shows it each instruction and edge if there is a simulator.
func follow(f *Func, path uint64, sim *simulator) *run {
	r, random := &run{values: map[Reg]uint64{}}, rand.New(rand.NewPCG(path, 1))
	for b := f.Blocks[0]; ; {
		for _, in := range b.Instrs {
			if sim == nil {
				r.execute(in)
			} else {
				sim.execute(r, in)
			}
		}
		if len(b.Succs) == 0 {
			return r
		}
		edge := random.IntN(len(b.Succs))
		succ, incoming := b.Succs[edge], map[Reg]uint64{}
		for _, phi := range succ.Phis {
			incoming[phi.Reg] = r.value(phi.Args[slices.Index(succ.Preds, b)])
		}
		if sim != nil {
			sim.move(r, b.Edges[edge])
		}
		maps.Copy(r.values, incoming)
		b = succ
	}
}

// simulator is a machine that has only the allocated registers and slots.
type simulator struct {
	t         require.TestingT
	f         *Func
	spills    *Spills
	registers [NumClasses][32]uint64
	slots     []uint64
}

// check is cheaper than require.True, which matters as it runs on every operand.
func (s *simulator) check(ok bool, what string, in *Instr) {
	if !ok {
		require.Failf(s.t, what, "%+v", in)
	}
}

func (s *simulator) cell(r *run, h Holding) *uint64 {
	info := s.f.Regs[h.Reg]
	switch {
	case h.At != InMemory:
		s.check(slices.Contains(fewRegisters[info.Class], h.At), "a register that is not on the list", nil)
		return &s.registers[info.Class][h.At]
	case info.Home:
		return new(r.value(h.Reg))
	}
	slot, ok := s.spills.Of[h.Reg]
	s.check(ok && s.spills.Slots[slot].Size == info.Size, "no slot of the right size", nil)
	return &s.slots[slot]
}

func (s *simulator) move(r *run, moves []Move) {
	for _, m := range moves {
		s.check(m.To.At != InMemory || m.From.At != InMemory && !s.f.Regs[m.To.Reg].Home, "an impossible store", nil)
		*s.cell(r, m.To) = *s.cell(r, m.From)
	}
}

func (s *simulator) execute(r *run, in *Instr) {
	s.move(r, in.Before)
	result, overwritten, inMemory := in.tiedResult(), -1, 0
	for j, o := range in.Operands {
		if o.Role == Tied && o.At == result.At && overwritten < 0 {
			overwritten = j
		}
		if o.At == InMemory {
			inMemory++
			info := s.f.Regs[o.Reg]
			s.check(inMemory == 1 && o.Memory > 0 && o.Memory <= info.Size && !info.Opaque, "an impossible memory operand", in)
		} else {
			s.check(o.Only == 0 || o.Only.Has(o.At), "a forbidden register", in)
		}
	}
	s.check(result == nil || overwritten >= 0, "no operand is tied", in)
	for j, o := range in.Operands {
		if o.Role == Early && &in.Operands[j] != result {
			*s.cell(r, Holding{o.Reg, o.At}) = 0
		}
	}
	for j, o := range in.Operands {
		if !o.Writes() {
			s.check(*s.cell(r, Holding{o.Reg, o.At}) == r.value(o.Reg), "an operand has the wrong value", in)
			s.check(result == nil || result.Role == Def || j == overwritten || o.At != result.At, "an early result meets an operand", in)
		}
	}
	r.execute(in)
	for _, o := range in.Operands {
		if o.Writes() {
			*s.cell(r, Holding{o.Reg, o.At}) = r.value(o.Reg)
		}
	}
	if in.Safepoint {
		s.yield(r, in.Live)
	}
}

// yield loses every register, as a call does.
func (s *simulator) yield(r *run, live []Holding) {
	for _, h := range live {
		*s.cell(r, Holding{h.Reg, InMemory}) = *s.cell(r, h)
	}
	s.registers = [NumClasses][32]uint64{}
	for _, h := range live {
		*s.cell(r, h) = *s.cell(r, Holding{h.Reg, InMemory})
	}
}

func TestAllocatedCodeComputesTheSameValues(t *testing.T) {
	check := func(t require.TestingT, seed uint64) {
		original, f := generate(seed), generate(seed)
		spills := allocate(f, fewRegisters, seed%2 == 0, []int{mostTracked, 12, 2}[seed%3])
		for path := range uint64(4) {
			sim := &simulator{t: t, f: f, spills: spills, slots: make([]uint64, len(spills.Slots))}
			want, got := follow(original, path, nil), follow(f, path, sim)
			require.True(t, want.regions == got.regions && maps.Equal(want.values, got.values), "seed %d", seed)
		}
	}
	programs := rapid.Uint64()
	for seed := range 600 {
		if testing.Short() && seed == 20 {
			break
		}
		check(t, programs.Example(seed)+uint64(seed))
	}
}

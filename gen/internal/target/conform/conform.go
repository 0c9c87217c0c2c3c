// Package conform makes small flat functions that between them use every
// operation, with inputs and the interpreter's answers. They test the legaliser
// and the targets.
package conform

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/target"
)

// Blank is the byte that a function's output holds before it runs.
const Blank = 0xa5

// Case is a function of two pointers, out and in, that tests one operation.
type Case struct {
	Name  string // such as "Add/int8x16/splat"
	build func(m *maker)
}

// Trial is one run of a case. Neither buffer is longer than the case needs.
type Trial struct {
	In   []byte
	Want []byte
	Care []byte // the bits of Want that are specified
}

// Mismatch describes how got differs from what the trial wants, or is "".
func (t Trial) Mismatch(got []byte) string {
	for i := range t.Want {
		if (got[i]^t.Want[i])&t.Care[i] != 0 {
			return fmt.Sprintf("byte %d is wrong\n  in %x\n got %x\nwant %x", i, t.In, got, t.Want)
		}
	}
	return ""
}

// Sampled reports whether the case is in a fixed sample of about one in n.
func (c Case) Sampled(n int) bool { return c.seed()%uint64(n) == 0 }

func (c Case) seed() uint64 { return uint64(crc32.ChecksumIEEE([]byte(c.Name))) }

func (c Case) maker() *maker {
	f := &ir.Func{Name: c.Name}
	m := &maker{Builder: ir.At(f.NewBlock()), random: rand.New(rand.NewPCG(c.seed(), 0))}
	m.out, m.in = m.param("out"), m.param("in")
	c.build(m)
	m.Return()
	f.Clean()
	return m
}

// Func builds the function, the same each time.
func (c Case) Func() *ir.Func { return c.maker().in.Block.Func }

// AppliesTo reports whether t has each derived operation of f, as the legaliser requires.
func AppliesTo(f *ir.Func, t target.Target) bool {
	for v := range f.Values {
		if v.IsDerived() && !t.Has(v) {
			return false
		}
	}
	return true
}

// Trials makes inputs, rich in edge values, and interprets the function on them.
func (c Case) Trials() ([]Trial, error) {
	m := c.maker()
	trials := make([]Trial, min(max(256/max(m.lanes, 1), moods), 64))
	for i := range trials {
		m.mood = i % moods
		var in []byte
		for _, input := range m.inputs {
			in = input(in)
		}
		var outs [2][]byte
		for run := range outs {
			outs[run] = bytes.Repeat([]byte{Blank}, m.outSize)
			result, err := interp.Machine{InvertJunk: run == 1}.Run(m.in.Block.Func, interp.Arg{Memory: outs[run]}, interp.Arg{Memory: in})
			if err != nil {
				return nil, err
			}
			outs[run], in = outs[run][:result.Reach[0]], in[:result.Reach[1]]
		}
		trials[i] = Trial{In: in, Want: outs[0], Care: care(m.outKind, outs[0], outs[1])}
	}
	return trials, nil
}

// care leaves out the lanes that junk changes, and the sign and payload of NaNs.
func care(k ir.Kind, first, second []byte) []byte {
	var cared []byte
	for at := 0; at < len(first); at += k.Size() {
		bits, lane := ^uint64(0), first[at:at+k.Size()]
		switch {
		case !bytes.Equal(lane, second[at:at+k.Size()]):
			bits = 0
		case k.IsFloat() && decode(lane)&quietNaN(k) == quietNaN(k):
			bits = quietNaN(k)
		}
		cared = appendLane(cared, k, bits)
	}
	return cared
}

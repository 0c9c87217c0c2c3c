package x86_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/target/avx512"
)

var targets = []target.Target{avx2.Target, avx512.Target}

// A sketch builds a function that loads its inputs through one pointer, and stores its result through another.
type sketch struct {
	*ir.Builder
	size    int // of a vector, or 0 for scalars
	in, out *ir.Value
	loads   int
}

// stride is the distance between inputs.
const stride = 64

// load is the next input, with the lanes of a vector of kind k.
func (s *sketch) load(k ir.Kind) *ir.Value { return s.loadType(k.Vector(s.size / k.Size())) }

func (s *sketch) scalar(k ir.Kind) *ir.Value { return s.loadType(k.Scalar()) }

func (s *sketch) loadType(t ir.Type) *ir.Value {
	s.loads++
	return s.Typed(ir.Load, t, s.OpInt(ir.AddPtr, s.in, int64(stride*(s.loads-1))))
}

func (s *sketch) choose(cond, yes, no *ir.Value) *ir.Value { return s.Op(ir.Select, cond, yes, no) }

func (s *sketch) zero(like *ir.Value) *ir.Value { return s.Int(like.Type, 0) }

// draw is the function that stores what body gives, unless that is nil.
func draw(size int, body func(s *sketch) *ir.Value) *ir.Func {
	ptr := ir.Ptr.Scalar()
	f := &ir.Func{Name: "sketch", Params: []ir.Parameter{{Name: "in", Type: ptr}, {Name: "out", Type: ptr}}}
	b := ir.At(f.NewBlock())
	s := &sketch{Builder: b, size: size, in: b.Emit(ir.Param, ptr, ir.Aux{Int: 0}), out: b.Emit(ir.Param, ptr, ir.Aux{Int: 1})}
	if result := body(s); result != nil {
		b.Op(ir.Store, s.out, result)
	}
	b.Return()
	f.Clean()
	return f
}

// An idiom is code that should take certain instructions, besides plain moves. An empty list is not checked.
type idiom struct {
	name         string
	body         func(s *sketch) *ir.Value
	avx2, avx512 string
}

const (
	f32, f64          = ir.Float32, ir.Float64
	i8, i16, i32, i64 = ir.Int8, ir.Int16, ir.Int32, ir.Int64
	u8, u16, u32, u64 = ir.Uint8, ir.Uint16, ir.Uint32, ir.Uint64
)

var idioms = []idiom{
	{"a load as the first operand", func(s *sketch) *ir.Value {
		return s.Op(ir.Add, s.load(f32), s.Op(ir.Sqrt, s.load(f32)))
	}, "VSQRTPS(mem) VADDPS(mem)", "VSQRTPS(mem) VADDPS(mem)"},
	{"a broadcast load", func(s *sketch) *ir.Value {
		x := s.load(f64)
		return s.Op(ir.Div, x, s.Splat(s.scalar(f64), x.Type.Lanes))
	}, "VPBROADCASTQ(mem) VDIVPD", "VDIVPD.BCST(mem)"},
	{"an extended load", func(s *sketch) *ir.Value {
		return s.Convert(u32, s.loadType(u8.Vector(s.size/4)))
	}, "VPMOVZXBD(mem)", "VPMOVZXBD(mem)"},
	{"a shifted load", func(s *sketch) *ir.Value {
		return s.OpInt(ir.ShiftRight, s.load(i32), 3)
	}, "VPSRAD", "VPSRAD(mem)"},
	{"joined loads", func(s *sketch) *ir.Value {
		half := f32.Vector(s.size / 8)
		return s.Concat(s.loadType(half), s.loadType(half))
	}, "VINSERTF128(mem)", "VINSERTF64X4(mem)"},
	{"a stored half", func(s *sketch) *ir.Value {
		x := s.Op(ir.Sqrt, s.load(f32))
		return s.Slice(x, x.Type.Lanes/2, x.Type.Lanes)
	}, "VSQRTPS(mem) VEXTRACTF128(mem)", "VSQRTPS(mem) VEXTRACTF64X4(mem)"},
	{"a stored lane", func(s *sketch) *ir.Value {
		return s.Extract(s.Op(ir.Abs, s.load(i16)), 3)
	}, "VPABSW(mem) VPEXTRW(mem)", "VPABSW(mem) VPEXTRW(mem)"},
	{"stored halves", func(s *sketch) *ir.Value {
		x := s.load(f32)
		return s.Typed("Float32ToFloat16", x.Type.With(u16), x)
	}, "VCVTPS2PH(mem)", "VCVTPS2PH(mem)"},
	{"a narrowed store", func(s *sketch) *ir.Value { return s.Convert(u8, s.load(u32)) }, "", "VPMOVDB(mem)"},
	{"negations in a multiply-add", func(s *sketch) *ir.Value {
		x := s.load(f32)
		return s.Op(ir.MulAdd, s.Op(ir.Neg, x), x, s.Op(ir.Neg, s.load(f32)))
	}, "VFNMSUB213PS(mem)", "VFNMSUB213PS(mem)"},
	{"the lesser by one comparison", func(s *sketch) *ir.Value {
		a, b := s.load(f64), s.load(f64)
		return s.choose(s.Op(ir.Less, a, b), a, b)
	}, "VMINPD", "VMINPD"},
	{"Min", func(s *sketch) *ir.Value {
		return s.Op(ir.Min, s.load(f32), s.load(f32))
	}, "VMINPS VMINPS VORPS", "VCMPPS VRANGEPS"},
	{"Max with a constant", func(s *sketch) *ir.Value { return s.OpInt(ir.Max, s.load(f32), 2) }, "VMAXPS(mem)", "VMAXPS(mem)"},
	{"a choice by sign", func(s *sketch) *ir.Value {
		return s.choose(s.OpInt(ir.Less, s.load(i32), 0), s.load(i32), s.load(i32))
	}, "VBLENDVPS(mem)", "VPCMPD(mem) VPBLENDMD(mem)"},
	{"a choice by an inverted mask", func(s *sketch) *ir.Value {
		return s.choose(s.Op(ir.NotEqual, s.load(u8), s.load(u8)), s.load(u8), s.load(u8))
	}, "VPCMPEQB(mem) VPBLENDVB(mem)", "VPCMPUB(mem) VPBLENDMB(mem)"},
	{"a conditional sum", func(s *sketch) *ir.Value {
		x := s.load(f32)
		return s.choose(s.Op(ir.Less, x, s.load(f32)), x, s.Op(ir.Add, x, s.load(f32)))
	}, "", "VCMPPS(mem) VADDPS(mem)"},
	{"a sum or zero under two comparisons", func(s *sketch) *ir.Value {
		x := s.load(i16)
		both := s.Op(ir.And, s.Op(ir.Less, x, s.load(i16)), s.Op(ir.Less, s.load(i16), x))
		return s.choose(both, s.Op(ir.Add, x, x), s.zero(x))
	}, "", "VPCMPW(mem) VPCMPW(mem) VPADDW.Z"},
	{"a count of comparisons", func(s *sketch) *ir.Value {
		n := s.Op(ir.Abs, s.load(i32))
		return s.Op(ir.Add, n, s.choose(s.Op(ir.Less, s.load(f32), s.load(f32)), s.Int(n.Type, 1), s.zero(n)))
	}, "VPABSD(mem) VCMPPS(mem) VPSUBD", "VPABSD(mem) VCMPPS(mem) VPADDD.BCST(mem)"},
	{"a repeated load", func(s *sketch) *ir.Value {
		return s.Op(ir.Lookup, s.loadType(u8.Vector(16)), s.OpInt(ir.And, s.load(u8), 15))
	}, "VPAND(mem) VPSHUFB", "VPANDD(mem) VBROADCASTF32X4(mem) VPSHUFB"},
	{"an extension of shuffled lanes", func(s *sketch) *ir.Value {
		return s.Convert(u32, s.Shuffle(s.size/4, func(i int) int { return 3 * i }, s.load(u8)))
	}, "", "KMOVQ(mem) VPERMB.Z(mem)"},
	{"two slides of one pair", func(s *sketch) *ir.Value {
		a, b := s.load(u8), s.load(u8)
		slide := func(n int) *ir.Value { return s.Shuffle(s.size, func(i int) int { return s.size - n + i }, a, b) }
		return s.Op(ir.Add, slide(1), slide(2))
	}, "VPERM2I128 VPALIGNR VPALIGNR VPADDB", "VALIGND(mem) VPALIGNR VPALIGNR VPADDB"},
	{"bit operations on three inputs", func(s *sketch) *ir.Value {
		a, b, c := s.load(u32), s.load(u32), s.load(u32)
		return s.Op(ir.Xor, s.Op(ir.And, a, s.Op(ir.Not, b)), s.Op(ir.Or, b, c))
	}, "", "VPTERNLOGD(mem)"},
	{"any common bit", func(s *sketch) *ir.Value {
		return s.Op(ir.Any, s.OpInt(ir.NotEqual, s.Op(ir.And, s.load(u8), s.load(u8)), 0))
	}, "VPTEST(mem) SETNE", "VPTESTMB(mem) KORTESTQ SETNE"},
	{"a shift of bytes", func(s *sketch) *ir.Value { return s.OpInt(ir.ShiftRight, s.load(i8), 3) }, "", "VGF2P8AFFINEQB(mem)"},
	{"a rotation by bytes", func(s *sketch) *ir.Value { return s.OpInt(ir.RotateLeft, s.load(u32), 8) }, "VPSHUFB(mem)", "VPROLD(mem)"},
	{"a product of extended lanes", func(s *sketch) *ir.Value {
		half := i32.Vector(s.size / 8)
		return s.Op(ir.Mul, s.Convert(i64, s.loadType(half)), s.Convert(i64, s.loadType(half)))
	}, "VPMOVSXDQ(mem) VPMOVSXDQ(mem) VPMULDQ", "VPMOVSXDQ(mem) VPMOVSXDQ(mem) VPMULDQ"},
	{"a sum of products", func(s *sketch) *ir.Value {
		total := s.load(i32)
		return s.Op(ir.Add, total, s.Typed(ir.MulAddGroups, total.Type, s.load(i16), s.load(i16)))
	}, "VPMADDWD(mem) VPADDD(mem)", "VPDPWSSD(mem)"},
	{"a sum of differences", func(s *sketch) *ir.Value {
		a, b := s.load(u8), s.load(u8)
		return s.Typed(ir.AddGroups, u64.Vector(s.size/8), s.Op(ir.Sub, s.Op(ir.Max, a, b), s.Op(ir.Min, a, b)))
	}, "VPSADBW", "VPSADBW"},
	{"parts with one count", func(s *sketch) *ir.Value {
		n := s.OpInt(ir.And, s.scalar(i64), 7)
		s.Op(ir.StorePart, s.out, s.Typed(ir.LoadPart, f32.Vector(8), s.in, n), n)
		return nil
	}, "", "ANDL BZHIQ(mem) KMOVQ VMOVDQU32.Z(mem) VMOVDQU32(mem)"},
	{"a part of two registers, and its mask", func(s *sketch) *ir.Value {
		n := s.OpInt(ir.And, s.scalar(i64), 31)
		x := s.Typed(ir.LoadPart, i32.Vector(32), s.in, n)
		live := s.Op(ir.Not, s.Op(ir.ShiftLeft, s.Int(u64.Scalar(), -1), s.Convert(u64, n)))
		return s.choose(s.Typed(ir.FromBits, ir.Bool.Vector(32), live), s.Op(ir.Abs, x), s.zero(x))
	}, "", "ANDL BZHIQ(mem) KMOVQ VMOVDQU32.Z(mem) KSHIFTRQ VMOVDQU32.Z(mem) VPABSD.Z VPABSD.Z"},
	{"a counter in a table", func(s *sketch) *ir.Value {
		p := s.Op(ir.AddPtr, s.out, s.OpInt(ir.ShiftLeft, s.Convert(i64, s.OpInt(ir.And, s.scalar(u8), 7)), 2))
		s.Op(ir.Store, p, s.OpInt(ir.Add, s.Typed(ir.Load, u32.Scalar(), p), 1))
		return nil
	}, "MOVBLZX(mem) ANDL ADDL(mem)", ""},
	{"a choice of scalars", func(s *sketch) *ir.Value {
		a, b := s.scalar(u64), s.scalar(u64)
		return s.choose(s.Op(ir.Less, a, b), s.Op(ir.And, a, s.OpInt(ir.Add, a, -1)), b)
	}, "BLSRQ CMPQ CMOVQCS", ""},
}

// instructions lists the mnemonics of f on t, apart from those that move or clear a whole register.
func instructions(t *testing.T, f *ir.Func, isa target.Target) string {
	require.NoError(t, legalize.Func(f, isa))
	routine, err := emit.Assemble(f, isa)
	require.NoError(t, err)
	file := emit.NewAssembly()
	file.Add(f.Name, routine)
	plain := strings.Fields(`MOVB MOVL MOVQ XORL VMOVUPS VMOVAPS VXORPS VBROADCASTSS VBROADCASTF128 VZEROUPPER RET`)
	var list []string
	for line := range strings.Lines(string(file.Bytes("amd64"))) {
		words := strings.Fields(line)
		if !strings.HasPrefix(line, "\t") || slices.Contains(plain, words[0]) {
			continue
		}
		if strings.Contains(line, "(") {
			words[0] += "(mem)"
		}
		list = append(list, words[0])
	}
	return strings.Join(list, " ")
}

func TestIdiomsTakeTheirInstructions(t *testing.T) {
	for _, c := range idioms {
		for i, want := range []string{c.avx2, c.avx512} {
			if traits := targets[i].Traits(); want != "" {
				assert.Equal(t, want, instructions(t, draw(traits.VectorBytes, c.body), targets[i]), "%s on %s", c.name, traits.Name)
			}
		}
	}
}

func TestAVX2RefusesWhatNeedsEVEX(t *testing.T) {
	for size, op := range map[int]ir.Op{16: ir.Mul, 32: ir.Max, 64: ir.Add} {
		f := draw(size, func(s *sketch) *ir.Value { return s.Op(op, s.load(i64), s.load(i64)) })
		_, err := emit.Assemble(f, avx2.Target)
		assert.ErrorContains(t, err, "no instruction for", op)
		_, err = emit.Assemble(f, avx512.Target)
		assert.NoError(t, err, op)
	}
}

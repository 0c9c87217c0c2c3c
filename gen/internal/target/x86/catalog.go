package x86

import "strings"

// A trait is a fact about an instruction. Operands are counted in Intel's
// order. Unless a trait says otherwise, the result is a vector register of its
// own, and the last operand before any immediate may be in memory.
type trait uint32

const (
	onAVX2   trait = 1 << iota // needs no EVEX prefix
	onAVX512                   // reaches all 32 vector registers, if it uses any

	withCarryless   // needs PCLMULQDQ besides AVX2
	withGaloisField // needs GFNI besides AVX2

	toGeneral
	toMask
	toMemory   // the result may go to memory instead
	overwrites // the result takes the register of the first operand
	commutes   // the operands may come in any order
	clears     // the result is zeroed first, as some CPUs would wait for its old value

	noMemory
	noMemoryOnAVX2
	overread     // qemu reads a whole register's worth of its memory, so on AVX2 that is never the caller's
	memoryFirst  // only the first operand may be in memory
	memorySecond // only the second
	noBroadcast  // it has no embedded broadcast, although its lanes are wide enough

	oneLane   // it works on the lowest lane
	sizedXY   // its name ends in X or Y when its operand is such a register
	sizedXYZ  // or in Z
	unswapped // Go keeps Intel's order of operands; either may be in memory

	both    = onAVX2 | onAVX512
	general = both | toGeneral
	masks   = onAVX512 | toMask | noMemory
)

// An opcode describes an instruction.
type opcode struct {
	trait
	lane int // the bytes that one bit of a write mask covers, or 0 if we give it none
}

func (t trait) is(some trait) bool { return t&some != 0 }

// catalog holds every instruction that expressions may use. Go's assembler
// picks an EVEX encoding wherever there is no other, so this table is all that
// keeps those out of AVX2 code.
var catalog = index([]family{
	{"VADD VMUL", floats, both | commutes},
	{"VSUB VDIV VMIN VMAX VSQRT", floats, both},
	{"VFMADD VFMSUB VFNMADD VFNMSUB", "PS PD", both | overwrites | commutes},
	{"VFMADD VFMSUB VFNMADD VFNMSUB", "SS SD", both | overwrites | commutes | overread},
	{"VAND VOR VXOR", "PS PD", both | commutes},
	{"VANDN", "PS PD", both},
	{"VROUND", floats, onAVX2},
	{"VRNDSCALE VRANGE", floats, onAVX512},
	{"VCMP", floats, both},
	{"VUCOMI", "SS SD", both},
	{"VFPCLASS", "PS PD", onAVX512 | toMask | sizedXYZ | noBroadcast},

	{"VPADD", integers, both | commutes},
	{"VPSUB", integers, both},
	{"VPADDS VPADDUS VPAVG", "B W", both | commutes},
	{"VPSUBS VPSUBUS", "B W", both},
	{"VPMINS VPMINU VPMAXS VPMAXU", "B W D", both | commutes},
	{"VPMINS VPMINU VPMAXS VPMAXU", "Q", onAVX512 | commutes},
	{"VPMULL", "Q", onAVX512 | commutes | clears},
	{"VPABS", "B W D", both},
	{"VPABS VPLZCNT", "Q", onAVX512},
	{"VPLZCNT", "D", onAVX512},
	{"VPOPCNT", integers, onAVX512},
	{"VPMULL", "W D", both | commutes},
	{"VPMULH VPMULHU", "W", both | commutes},
	{"VPMULD VPMULUD", "Q", both | commutes},
	{"VPMADDW", "D", both | commutes | noBroadcast},
	{"VPMADDUBS", "W", both},
	{"VPSADBW", "", both | commutes},
	{"VPDPBUS VPDPWSS", "D", onAVX512 | overwrites},

	{"VPAND VPOR VPXOR", "", onAVX2 | commutes},
	{"VPANDN", "", onAVX2},
	{"VPAND VPOR VPXOR", "D Q", onAVX512 | commutes},
	{"VPANDN", "D Q", onAVX512},
	{"VPTERNLOG", "D Q", onAVX512 | overwrites | commutes},
	{"VPSLL VPSRL", "W D Q", both | noMemoryOnAVX2 | noBroadcast},
	{"VPSRA", "W D", both | noMemoryOnAVX2 | noBroadcast},
	{"VPSRA", "Q", onAVX512 | noBroadcast},
	{"VPSLLV VPSRLV", "D Q", both},
	{"VPSRAV", "D", both},
	{"VPSRAV", "Q", onAVX512},
	{"VPSLLV VPSRLV VPSRAV VPSHLD", "W", onAVX512},
	{"VPSHLDV", "W", onAVX512 | overwrites},
	{"VPROL VPROLV", "D Q", onAVX512},
	{"VGF2P8AFFINEQB", "", onAVX512 | withGaloisField},      // never masked, as Bochs gets that wrong
	{"VPCLMULQDQ", "", onAVX512 | withCarryless | commutes}, // the even lanes of both, or the odd ones

	{"VPCMPEQ", integers, onAVX2 | commutes},
	{"VPCMPGT", integers, onAVX2},
	{"VPCMP VPCMPU", integers, onAVX512 | toMask},
	{"VPTESTM VPTESTNM", integers, onAVX512 | toMask | commutes},
	{"VPTEST VTESTPS VTESTPD", "", onAVX2},
	{"VPMOVMSKB VMOVMSKPS VMOVMSKPD", "", onAVX2 | toGeneral | noMemory},
	{"VPBLENDVB VBLENDVPS VBLENDVPD", "", onAVX2 | memorySecond},
	{"VPBLENDM", integers, onAVX512},
	{"VBLENDM", "PS PD", onAVX512},
	{"KAND KANDN KOR KXOR KXNOR KNOT KSHIFTL KSHIFTR KMOV KTEST KORTEST", integers, masks},
	{"KUNPCKBW KUNPCKWD KUNPCKDQ", "", masks},

	{"VCVTDQ2", "PS", both | noBroadcast},
	{"VCVTDQ2", "PD", both | noBroadcast | overread},
	{"VCVTPS2", "PD", both | noBroadcast},
	{"VCVTPH2", "PS", both | noBroadcast},
	{"VCVTTPS2", "DQ", both | noBroadcast},
	{"VCVTPD2", "PS", both | noBroadcast | sizedXY},
	{"VCVTTPD2", "DQ", both | noBroadcast | sizedXY},
	{"VCVTUDQ2", "PS PD", onAVX512 | noBroadcast},
	{"VCVTQQ2 VCVTUQQ2", "PD", onAVX512 | noBroadcast},
	{"VCVTQQ2 VCVTUQQ2", "PS", onAVX512 | noBroadcast | sizedXY},
	{"VCVTTPS2", "UDQ QQ UQQ", onAVX512 | noBroadcast},
	{"VCVTTPD2", "QQ UQQ", onAVX512 | noBroadcast},
	{"VCVTTPD2", "UDQ", onAVX512 | noBroadcast | sizedXY},
	{"VCVTPS2PH", "", both | noMemory | toMemory},
	{"VCVTSS2SD VCVTSD2SS VCVTSI2SSL VCVTSI2SSQ VCVTSI2SDL VCVTSI2SDQ", "", both},
	{"VCVTUSI2SSL VCVTUSI2SSQ VCVTUSI2SDL VCVTUSI2SDQ", "", onAVX512},
	{"VCVTTSS2SIQ VCVTTSD2SIQ", "", general},
	{"VCVTTSS2USIQ VCVTTSD2USIQ", "", onAVX512 | toGeneral},
	{"VPMOVSXB VPMOVZXB", "W D Q", both | noBroadcast},
	{"VPMOVSXW VPMOVZXW", "D Q", both | noBroadcast},
	{"VPMOVSXD VPMOVZXD", "Q", both | noBroadcast},
	{"VPMOVW VPMOVSW VPMOVUSW", "B", onAVX512 | noMemory | toMemory},
	{"VPMOVD VPMOVSD VPMOVUSD", "B W", onAVX512 | noMemory | toMemory},
	{"VPMOVQ VPMOVSQ VPMOVUSQ", "B W D", onAVX512 | noMemory | toMemory},
	{"VPACKSSWB VPACKUSWB VPACKSSDW VPACKUSDW", "", both},

	{"VMOVUPS VMOVSS VMOVSD VMOVD VMOVQ VMOVNTPS", "", both},
	{"VMOVDQU8 VMOVDQU16 VMOVDQU32 VMOVDQU64", "", onAVX512},
	{"VMASKMOVPS VMASKMOVPD", "", onAVX2 | noMemory},
	{"VPCOMPRESS VPEXPAND", integers, onAVX512 | noMemory},
	{"VPEXTR", integers, general | noMemory | toMemory},
	{"VPINSRB VPINSRW VPINSRD VPINSRQ", "", both},
	{"VPBROADCAST", integers, both | noBroadcast},
	{"VBROADCASTSS VMOVSLDUP VMOVSHDUP", "", both},
	{"VBROADCASTF128", "", onAVX2},
	{"VBROADCASTF32X4 VBROADCASTF64X4", "", onAVX512},
	{"VPSHUF", "B", both},
	{"VPSHUFD VPSHUFLW VPSHUFHW VPERMILPS VPERMILPD VSHUFPS VSHUFPD VPALIGNR VPERMD VPERMQ VPERMPS VPERMPD", "", both},
	{"VPUNPCKLBW VPUNPCKLWD VPUNPCKLDQ VPUNPCKLQDQ VUNPCKLPS VUNPCKLPD", "", both},
	{"VPUNPCKHBW VPUNPCKHWD VPUNPCKHDQ VPUNPCKHQDQ VUNPCKHPS VUNPCKHPD", "", both},
	{"VPSLLDQ VPSRLDQ", "", both | noMemoryOnAVX2},
	{"VINSERTPS", "", both | noMemory}, // from memory it means something else
	{"VPBLENDW VPBLENDD VBLENDPS VPERM2I128 VPERM2F128 VINSERTI128 VINSERTF128", "", onAVX2},
	{"VEXTRACTI128 VEXTRACTF128", "", onAVX2 | noMemory | toMemory},
	{"VEXTRACTI32X4 VEXTRACTF32X4 VEXTRACTI64X4 VEXTRACTF64X4", "", onAVX512 | noMemory | toMemory},
	{"VINSERTI32X4 VINSERTF32X4 VINSERTI64X4 VINSERTF64X4 VSHUFI32X4 VSHUFF32X4 VALIGND VPERMB VPERMW", "", onAVX512},
	{"VPERMT2B VPERMT2D VPERMT2PS", "", onAVX512 | overwrites},

	{"ADD AND OR XOR IMUL", "L Q", general | overwrites | commutes},
	{"SUB", "L Q", general | overwrites},
	{"NEG NOT BSWAP SHL SHR SAR", "L Q", general | overwrites | noMemory},
	{"ROL", scalars, general | overwrites | noMemory},
	{"ANDN BLSR BLSI RORX", "L Q", general},
	{"IMUL3", "L Q", general | noMemory}, // go vet reads it as IMUL, and takes an argument for 32 bits
	{"SHLX SHRX SARX BZHI", "L Q", general | memoryFirst},
	{"POPCNT LZCNT TZCNT", "L Q", general | clears},
	{"CMP", scalars, general | unswapped},
	{"TEST", scalars, general | commutes},
	{"MOV", scalars, general},
	{"ADD SUB AND OR XOR", "B W", general | overwrites},
	{"MOVBLZX MOVWLZX MOVBQSX MOVWQSX MOVLQSX", "", general},
	{"CMOVL CMOVQ", codes, general | overwrites},
	{"SET", codes, general | clears},
})

const (
	floats   = "PS PD SS SD"
	integers = "B W D Q"
	scalars  = "B W L Q"
	codes    = "EQ NE LT GE GT LE CS CC HI LS PS PC"
)

// A family is the instructions named by any of the stems with any of the suffixes.
type family struct {
	stems, suffixes string
	traits          trait
}

var laneOfSuffix = map[string]int{
	"B": 1, "W": 2, "D": 4, "Q": 8, "PS": 4, "PD": 8, "SS": 4, "SD": 8, "DQ": 4, "UDQ": 4, "QQ": 8, "UQQ": 8,
}

func index(families []family) map[string]opcode {
	opcodes := map[string]opcode{}
	for _, f := range families {
		for stem := range strings.FieldsSeq(f.stems) {
			for suffix := range strings.SplitSeq(f.suffixes, " ") {
				o := opcode{trait: f.traits}
				if !o.is(toGeneral) {
					o.lane = laneOfSuffix[suffix]
				}
				if suffix == "SS" || suffix == "SD" {
					o.trait |= oneLane | noBroadcast
				}
				opcodes[stem+suffix] = o
			}
		}
	}
	return opcodes
}

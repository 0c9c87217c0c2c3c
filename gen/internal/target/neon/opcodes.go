package neon

import (
	"encoding/binary"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/lanes/lanes/gen/internal/terse"
)

// opcode is an instruction word with some of its fields still zero. Go's
// assembler knows few vector instructions, so they are all written as words.
type opcode uint32

// Integer instructions, in their signed forms.
const (
	add    opcode = 0x0e208400
	sub    opcode = 0x2e208400
	mul    opcode = 0x0e209c00
	mla    opcode = 0x0e209400
	mls    opcode = 0x2e209400
	smax   opcode = 0x0e206400
	smin   opcode = 0x0e206c00
	sabd   opcode = 0x0e207400
	sqadd  opcode = 0x0e200c00
	sqsub  opcode = 0x0e202c00
	shadd  opcode = 0x0e200400
	srhadd opcode = 0x0e201400
	sshl   opcode = 0x0e204400
	cmgt   opcode = 0x0e203400
	cmge   opcode = 0x0e203c00
	cmeq   opcode = 0x2e208c00
	cmtst  opcode = 0x0e208c00
	addp   opcode = 0x0e20bc00
	umaxp  opcode = 0x2e20a400
	uminp  opcode = 0x2e20ac00
	addv   opcode = 0x0e31b800
	abs    opcode = 0x0e20b800
	neg    opcode = 0x2e20b800
	clz    opcode = 0x2e204800
	sdot   opcode = 0x0e809400
)

// Instructions on bits and bytes, which have no size field.
const (
	and  opcode = 0x0e201c00
	bic  opcode = 0x0e601c00
	orr  opcode = 0x0ea01c00
	orn  opcode = 0x0ee01c00
	eor  opcode = 0x2e201c00
	bsl  opcode = 0x2e601c00
	bit  opcode = 0x2ea01c00
	bif  opcode = 0x2ee01c00
	mvn  opcode = 0x2e205800
	rbit opcode = 0x2e605800
	cnt  opcode = 0x0e205800
	ext  opcode = 0x2e000000
	tbl  opcode = 0x0e000000
	tbx  opcode = 0x0e001000
	movi opcode = 0x0f000400
)

// Instructions that change the lane size. Their size field is that of the
// narrow lanes, and their full forms take or give the upper half of a register.
const (
	smull  opcode = 0x0e20c000
	pmull  opcode = 0x0e20e000
	smlal  opcode = 0x0e208000
	smlsl  opcode = 0x0e20a000
	saddl  opcode = 0x0e200000
	saddw  opcode = 0x0e201000
	ssubl  opcode = 0x0e202000
	ssubw  opcode = 0x0e203000
	saddlp opcode = 0x0e202800
	sadalp opcode = 0x0e206800
	xtn    opcode = 0x0e212800
	sqxtn  opcode = 0x0e214800
	sqxtun opcode = 0x2e212800
)

// Shifts by a constant.
const (
	shl   opcode = 0x0f005400
	uqshl opcode = 0x2f007400
	sshll opcode = 0x0f00a400
	sshr  opcode = 0x0f000400
	ssra  opcode = 0x0f001400
	sri   opcode = 0x2f004400
	shrn  opcode = 0x0f008400
	rshrn opcode = 0x0f008c00
)

// Float instructions.
const (
	fadd     opcode = 0x0e20d400
	fsub     opcode = 0x0ea0d400
	fmul     opcode = 0x2e20dc00
	fdiv     opcode = 0x2e20fc00
	fmla     opcode = 0x0e20cc00
	fmls     opcode = 0x0ea0cc00
	fmulLane opcode = 0x0f809000
	fmlaLane opcode = 0x0f801000
	fmlsLane opcode = 0x0f805000
	fmax     opcode = 0x0e20f400
	fmin     opcode = 0x0ea0f400
	fmaxnm   opcode = 0x0e20c400
	fminnm   opcode = 0x0ea0c400
	fabd     opcode = 0x2ea0d400
	fcmeq    opcode = 0x0e20e400
	fcmge    opcode = 0x2e20e400
	fcmgt    opcode = 0x2ea0e400
	facge    opcode = 0x2e20ec00
	facgt    opcode = 0x2ea0ec00
	fabs     opcode = 0x0ea0f800
	fneg     opcode = 0x2ea0f800
	fsqrt    opcode = 0x2ea1f800
	frintn   opcode = 0x0e218800
	frintm   opcode = 0x0e219800
	frintp   opcode = 0x0ea18800
	frintz   opcode = 0x0ea19800
	frinta   opcode = 0x2e218800
	fcvtzs   opcode = 0x0ea1b800
	fcvtns   opcode = 0x0e21a800
	fcvtms   opcode = 0x0e21b800
	fcvtps   opcode = 0x0ea1a800
	fcvtas   opcode = 0x0e21c800
	scvtf    opcode = 0x0e21d800
	fcvtn    opcode = 0x0e216800
	fcvtl    opcode = 0x0e217800
)

// Instructions that move lanes.
const (
	uzp1       opcode = 0x0e001800
	trn1       opcode = 0x0e002800
	zip1       opcode = 0x0e003800
	uzp2       opcode = 0x0e005800
	trn2       opcode = 0x0e006800
	zip2       opcode = 0x0e007800
	rev64      opcode = 0x0e200800
	rev32      opcode = 0x2e200800
	rev16      opcode = 0x0e201800
	dupLane    opcode = 0x0e000400
	dupGeneral opcode = 0x0e000c00
	insLane    opcode = 0x6e000400
	insGeneral opcode = 0x4e001c00
	umov       opcode = 0x0e003c00
	smov       opcode = 0x4e002c00
)

// Stores of vector registers. Setting loading makes each a load.
const (
	strScaled   opcode = 0x3d000000
	strUnscaled opcode = 0x3c000000
	strIndexed  opcode = 0x3c206800
	stp         opcode = 0xad000000
	st3         opcode = 0x4c004000
	st4         opcode = 0x4c000000
	st1Lane     opcode = 0x0d000000
	ld1r        opcode = 0x0d40c000
)

// Flags.
const (
	loading  opcode = 1 << 22
	unsigned opcode = 1 << 29
	full     opcode = 1 << 30 // all 16 bytes, rather than the low 8
)

const vectorBytes = 16

func (op opcode) with(flag opcode, set bool) opcode {
	if set {
		return op | flag
	}
	return op
}

func (op opcode) field(shift, value int) opcode { return op | opcode(value)<<shift }

// size sets the size of integer lanes, in bytes.
func (op opcode) size(bytes int) opcode { return op.field(22, terse.Log2(bytes)) }

// precision sets the size of float lanes: the wide ones, in a conversion.
func (op opcode) precision(bytes int) opcode { return op.field(22, bytes/8) }

// left sets the lane size and the count of a left shift.
func (op opcode) left(bytes, count int) opcode { return op.field(16, 8*bytes+count) }

// right sets the lane size and the count, from 1, of a right shift.
func (op opcode) right(bytes, count int) opcode { return op.field(16, 16*bytes-count) }

// lane names a lane, of the given size, for the instructions that move one.
func (op opcode) lane(bytes, index int) opcode { return op.field(16, (2*index+1)*bytes) }

// registers sets the fields Rd, Rn and Rm, as far as they are given.
func (op opcode) registers(numbers ...int) opcode {
	for i, n := range numbers {
		op = op.field([...]int{0, 5, 16}[i], n)
	}
	return op
}

// lines caches the text of each word, as decoding is slow.
var lines sync.Map

// line is the assembly for a finished word, with its meaning in a comment.
func (op opcode) line() string {
	if line, ok := lines.Load(op); ok {
		return line.(string)
	}
	line := fmt.Sprintf("WORD $0x%08x // %s", uint32(op), op.disassemble())
	lines.Store(op, line)
	return line
}

func (op opcode) disassemble() string {
	if op&^(full|unsigned).registers(31, 31, 31) == sdot { // which arm64asm lacks
		sign, lanes := "su"[op>>29&1], 2<<(op>>30)
		return fmt.Sprintf("%cdot v%d.%ds, v%d.%[5]db, v%d.%[5]db", sign, op&31, lanes, op>>5&31, 4*lanes, op>>16&31)
	}
	inst, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(op)))
	if err != nil {
		panic(fmt.Sprintf("neon: %#08x is no instruction", uint32(op)))
	}
	return strings.TrimSpace(arm64asm.GNUSyntax(inst))
}

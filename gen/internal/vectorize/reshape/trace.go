package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// This file proves that a loop packs fields, however it is spelt. It interprets one
// iteration for each width and each offset within a word, and follows where the bits go.

// findings is what the traces of a packer show.
type findings struct {
	widest int64     // they hold for all widths up to this
	length *ir.Value // that the indices of words are checked against
	slack  int64     // the words beyond a field's last that must be in range
	// Where a field is the first to reach a word, the loop may keep what that held, or clear it.
	keeps, clears bool
	// keepsSpilled says that it may keep what a word held when a field spills into it.
	keepsSpilled bool
}

// A number is n + scale*k, where k is the index of the word that the field starts in. An address counts from word 0.
type number struct{ n, scale int64 }

// An excerpt has in each bit i of its mask the bit from+i of the stream, counted from the start of word k.
// Its other bits are 0. If old is set, all that is ORed with what the word at from held before.
type excerpt struct {
	from int64
	mask uint64
	old  bool
}

// A symbol is a number, an excerpt, or nil for what is not known.
type symbol any

// A trace is one iteration of a packer.
type trace struct {
	*packer
	start, end int64 // of the field, in bits
	given      map[*ir.Value]symbol
	symbols    map[*ir.Value]symbol
	words      map[int64]excerpt // that have been stored, by their distance from word k
}

const (
	// longestTrace bounds the blocks that an iteration runs.
	longestTrace = 64
	// greatestTerm bounds the parts of a number with a scale, so that it does not wrap below greatestPosition.
	greatestTerm     = 1 << 10
	greatestPosition = 1<<31 - 2*greatestTerm
)

// prove reports whether the guess is right for enough widths, and fills in the findings.
func (p *packer) prove() bool {
	p.findings = findings{}
	first, last, needed := int64(1), int64(max(usualWidth, p.field.Kind().Bits())), int64(leastWidths)
	if n, isConst := p.width.ConstInt(); isConst {
		first, last, needed = max(n, 1), min(n, last), max(n, 1)
	}
	for width := first; width <= last && p.packsAt(width); width++ {
		p.widest = width
	}
	return p.widest >= needed && p.length != nil
}

func (p *packer) packsAt(width int64) bool {
	for start := range p.wordBits() {
		t := trace{packer: p, start: start, end: start + width, symbols: map[*ir.Value]symbol{}, words: map[int64]excerpt{}}
		t.given = map[*ir.Value]symbol{
			p.width: number{n: width}, p.base: number{}, p.field: excerpt{from: start, mask: p.fieldMask(width)},
			p.position: number{start, p.wordBits()}, p.index: number{scale: 1}, p.offset: number{n: start}, p.accumulator: excerpt{mask: lowBits(start)},
		}
		if !t.run() || !t.hasPacked() {
			return false
		}
	}
	return true
}

// run follows the iteration to its end. It reports whether all its effects are known.
func (t *trace) run() bool {
	block := t.Loop.Header
	for range longestTrace {
		for _, v := range block.Values[len(block.Phis()):] {
			if !t.execute(v) {
				return false
			}
		}
		if block == t.Loop.Latch() {
			return true
		}
		next := block.Succs[0]
		if block.Exit == ir.Branch {
			cond, isKnown := t.constant(block.Controls[0])
			if !isKnown {
				return false
			}
			next = block.Succs[1-cond]
		}
		var incoming []symbol
		for _, phi := range next.Phis() {
			incoming = append(incoming, t.symbol(phi.Args[slices.Index(next.Preds, block)]))
		}
		for i, phi := range next.Phis() {
			t.symbols[phi] = incoming[i]
		}
		block = next
	}
	return false
}

func (t *trace) execute(v *ir.Value) bool {
	switch {
	case t.isCountedAccess(v):
	case v.Op == ir.Check:
		return t.passes(v)
	case v.Op == ir.Load:
		word, ok := t.wordAt(v, v.Kind())
		if t.symbols[v] = (excerpt{from: word * t.wordBits(), old: true}); t.isStored(word) {
			t.symbols[v] = t.words[word]
		}
		return ok
	case v.Op == ir.Store:
		word, ok := t.wordAt(v, v.Args[1].Kind())
		x, isExcerpt := t.excerpt(v.Args[1])
		t.words[word] = x
		return ok && isExcerpt
	case v.Op.Is(ir.Reads|ir.Writes|ir.Pinned) || v.MayTrap():
		return false
	default:
		t.symbols[v] = t.derive(v)
	}
	return true
}

func (t *trace) isStored(word int64) bool {
	_, stored := t.words[word]
	return stored
}

// wordAt is the distance from word k of the word that an access moves.
func (t *trace) wordAt(access *ir.Value, k ir.Kind) (word int64, ok bool) {
	size := int64(t.word.Size())
	at, _ := t.symbol(access.Args[0]).(number)
	return at.n / size, k == t.word && !access.Unbounded && at.scale == size && at.n >= 0 && at.n%size == 0
}

// passes reports whether a Check holds, as long as the words that it asks for are in range.
func (t *trace) passes(check *ir.Value) bool {
	if holds, isKnown := t.constant(check.Args[0]); isKnown || check.Fault.Kind != ir.BadIndex || len(check.Args) < 3 {
		return isKnown && holds == 1
	}
	index, _ := t.symbol(check.Args[1]).(number)
	length := check.Args[2]
	if index.scale != 1 || index.n < 0 || t.Holds(length.Block) || t.length != nil && t.length != length {
		return false
	}
	t.length, t.slack = length, max(t.slack, index.n-(t.end-1)/t.wordBits())
	return true
}

// hasPacked reports whether the iteration has left the words and its variables as appending the field would.
func (t *trace) hasPacked() bool {
	size := t.wordBits()
	full, reached := t.end/size, (t.end+size-1)/size
	next := func(phi *ir.Value) symbol { return t.symbol(phi.Args[1]) }
	if t.index != nil && (next(t.index) != number{full, 1} || next(t.offset) != number{n: t.end % size}) {
		return false
	}
	if t.accumulator != nil {
		rest, isExcerpt := t.excerpt(t.accumulator.Args[1])
		for word := range full {
			if !t.isStored(word) || t.words[word].old || !t.isWord(t.words[word], word) {
				return false
			}
		}
		return len(t.words) == int(full) && isExcerpt && !rest.old && t.isWord(rest, full)
	}
	for word := range reached {
		if !t.isStored(word) {
			return false
		}
	}
	for word, x := range t.words {
		isFirst := word < reached && (word > 0 || t.start == 0)
		if !t.isWord(x, word) || !isFirst && !x.old {
			return false
		}
		t.keeps, t.clears = t.keeps || isFirst && x.old, t.clears || !x.old
		t.keepsSpilled = t.keepsSpilled || isFirst && word > 0 && x.old
	}
	return true
}

// isWord reports whether x has just the bits that the field, and any accumulator, give to a word.
func (t *trace) isWord(x excerpt, word int64) bool {
	from, field := word*t.wordBits(), t.fieldMask(t.end-t.start)
	mask := field << t.start
	if word > 0 {
		mask = field >> (from - t.start)
	} else if t.accumulator != nil {
		mask |= lowBits(t.start)
	}
	return x.mask == mask&lowBits(t.wordBits()) && (x.from == from || x.isZero())
}

func (x excerpt) isZero() bool { return x.mask == 0 && !x.old }

func (t *trace) symbol(v *ir.Value) symbol {
	if s, isGiven := t.given[v]; isGiven {
		return s
	}
	if _, isSet := t.symbols[v]; !isSet && !t.Holds(v.Block) {
		t.symbols[v] = t.derive(v)
	}
	return t.symbols[v]
}

// constant is the value of v, if that is the same for any k.
func (t *trace) constant(v *ir.Value) (n int64, isKnown bool) {
	x, isNumber := t.symbol(v).(number)
	return x.n, isNumber && x.scale == 0
}

// excerpt is the symbol of v as an excerpt, which the number 0 is too.
func (t *trace) excerpt(v *ir.Value) (x excerpt, ok bool) {
	x, ok = t.symbol(v).(excerpt)
	return x, ok || t.symbol(v) == number{}
}

// derive is the symbol of a value that has no effect.
func (t *trace) derive(v *ir.Value) symbol {
	if n, isConst := v.ConstInt(); isConst && !v.Type.IsVector() {
		return number{n: n}
	}
	isPlain := v.Op.Is(ir.LaneWise) && !v.IsDerived() || v.Op == ir.Bitcast || v.Op == ir.AddPtr
	if !isPlain || v.Type.IsVector() || v.Kind().IsFloat() || v.Op == ir.Assume {
		return nil
	}
	if v.Op == ir.Select {
		if cond, isKnown := t.constant(v.Args[0]); isKnown {
			return t.symbol(v.Args[2-cond])
		}
		return nil
	}
	var operands []uint64
	for _, arg := range v.Args {
		if _, isExcerpt := t.symbol(arg).(excerpt); isExcerpt {
			return t.moveBits(v)
		}
		if n, isKnown := t.constant(arg); isKnown {
			operands = append(operands, arg.Kind().Wrap(uint64(n)))
		}
	}
	if len(operands) < len(v.Args) || v.Op == ir.AddPtr {
		return t.scale(v)
	}
	if bits, ok := ir.Eval(terse.If(v.Op == ir.Bitcast, ir.Convert, v.Op), v.Kind(), v.Args[len(v.Args)-1].Kind(), operands...); ok {
		return number{n: v.Kind().Extend(bits)}
	}
	return nil
}

// scale is the symbol of arithmetic on a number that depends on k.
func (t *trace) scale(v *ir.Value) symbol {
	arg := v.Args[0]
	if v.Op == ir.And && arg.Op == ir.Convert && t.symbol(arg) == nil {
		arg = arg.Args[0] // The narrowing drops no bit that a mask within a word keeps.
	}
	x, isNumber := t.symbol(arg).(number)
	y, isPair := t.symbol(v.Args[len(v.Args)-1]).(number)
	if !isNumber || !isPair || max(y.n, -(y.n+1)) > greatestTerm || max(x.n, -(x.n+1)) > greatestTerm {
		return nil
	}
	if v.Op.Is(ir.Compares) && x.scale == y.scale {
		holds, _ := ir.Eval(v.Op, ir.Bool, ir.Int64, uint64(x.n), uint64(y.n))
		return number{n: int64(holds)}
	}
	factor := y.n
	switch v.Op {
	case ir.ShiftLeft, ir.ShiftRight:
		factor = 1 << uint64(y.n)
	case ir.And:
		factor++
	}
	hasFactor := y.scale == 0 && 0 < factor && factor <= greatestTerm
	switch divides := hasFactor && x.scale%factor == 0 && factor&(factor-1) == 0; {
	case v.Op == ir.Convert, v.Op == ir.Bitcast:
	case v.Op == ir.Add, v.Op == ir.AddPtr:
		x = number{x.n + y.n, x.scale + y.scale}
	case v.Op == ir.Sub:
		x = number{x.n - y.n, x.scale - y.scale}
	case hasFactor && (v.Op == ir.Mul || v.Op == ir.ShiftLeft):
		x = number{x.n * factor, x.scale * factor}
	case divides && (v.Op == ir.Div || v.Op == ir.ShiftRight):
		x = number{x.n / factor, x.scale / factor}
	case divides && (v.Op == ir.Rem || v.Op == ir.And):
		return number{n: x.n % factor}
	default:
		return nil
	}
	if v.Kind().Size() < 4 || x.n < 0 || x.n > greatestTerm || x.scale < 0 || x.scale > t.wordBits() {
		return nil
	}
	return x
}

// moveBits is the symbol of an operation on an excerpt.
func (t *trace) moveBits(v *ir.Value) symbol {
	first, last := v.Args[0], v.Args[len(v.Args)-1]
	if _, isKnown := t.constant(first); isKnown && v.Op.Is(ir.Commutative) {
		first, last = last, first
	}
	x, isExcerpt := t.excerpt(first)
	y, isPair := t.excerpt(last)
	n, isKnown := t.constant(last)
	count := int64(min(uint64(n), 64))
	mayBeNegative := x.mask > first.Kind().Max()
	switch joins := v.Op == ir.Or || (v.Op == ir.Add || v.Op == ir.Xor) && x.mask&y.mask == 0 && !x.old && !y.old; {
	case !isExcerpt || !v.Kind().IsInteger():
		return nil
	case joins && isPair && x.isZero():
		return y
	case joins && isPair && (y.isZero() || x.from == y.from):
		return excerpt{x.from, x.mask | y.mask, x.old || y.old}
	case x.old:
		return nil
	case v.Op == ir.Bitcast, v.Op == ir.Convert && (!mayBeNegative || v.Kind().Size() <= first.Kind().Size()):
	case isKnown && v.Op == ir.And:
		x.mask &= uint64(n)
	case isKnown && v.Op == ir.ShiftLeft:
		x.from, x.mask = x.from-count, x.mask<<count
	case isKnown && v.Op == ir.ShiftRight && !mayBeNegative:
		x.from, x.mask = x.from+count, x.mask>>count
	default:
		return nil
	}
	x.mask = v.Kind().Wrap(x.mask)
	return x
}

package macro

import (
	"regexp"
	"strings"
)

// A kind is what a field holds. Parameters are named after it.
type kind string

const (
	mnemonic kind = "op"
	register kind = "reg"
	number   kind = "num"
	label    kind = "label"
	table    kind = "table"
	slot     kind = "slot"
	routine  kind = "routine"
	encoding kind = "word" // of an instruction that the assembler lacks, with its comment
)

// A field is a part of a line that a parameter could stand for.
type field struct {
	kind    kind
	text    string
	isParam bool // of the macro that holds the line, so any macro within must take it as an argument
}

// A role is the part that a line plays in the structure of a routine.
type role int

const (
	instruction role = iota
	branch           // an instruction that may go elsewhere
	store            // one that writes a vector to memory
	choice           // one that picks lanes from two vectors, and so ends a step of a computation
	target           // a label
	quote            // a comment that quotes the source
)

// gap marks the place of a field in a pattern.
const gap = "\x00"

// A line is an instruction, a label, a comment or the use of a macro.
type line struct {
	role    role
	pattern string // the text, with a gap for each field
	fields  []field
	// layout lists the types of the routine's arguments, as far as the one that the line names.
	// Lines that agree in that and in their patterns get the same verdict from go vet.
	layout string
	uses   *macro
}

var (
	jump     = regexp.MustCompile(`^(J[A-Z]+|B(EQ|NE|LT|LE|GT|GE|LO|LS|HI|HS|MI|PL|VS|VC|CC|CS)|[CT]BN?ZW?|CALL|RET)$`)
	argument = regexp.MustCompile(`(\w+)\+\d+\(FP\)`)

	// operandPart has a group for each of operandKinds. What it matches outside them stays as it is.
	operandPart = regexp.MustCompile(`\w+\+\d+\(FP\)|(\d+\(R?SP\))|(·\w+)|(data\d+)|\b([XYZKRFV]\d+|[ABCD]X|[SD]I)\b|` +
		`\b([a-z]+_?\d+|not[A-Z]\w+)\b|(-?\b(?:0x[0-9a-f]+|\d+)\b)|\w+`)
	operandKinds = []kind{slot, routine, table, register, label, number}
)

// parse takes apart a line of the routine that has the given Go signature.
func parse(text, signature string) line {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "//") {
		return line{role: quote, pattern: text}
	}
	if name, ok := strings.CutSuffix(text, ":"); ok {
		return line{role: target, pattern: gap + ":", fields: []field{{kind: label, text: name}}}
	}
	name, operands, _ := strings.Cut(text, " ")
	operands = strings.Replace(strings.TrimSpace(operands), "//", "/*", 1)
	operands, comment, hasComment := strings.Cut(operands, " /*")
	if hasComment {
		comment = " /*" + comment + " */"
	}
	if name == "WORD" {
		return line{pattern: "WORD\t$" + gap, fields: []field{{kind: encoding, text: strings.TrimPrefix(operands, "$") + comment}}}
	}
	l := line{pattern: name}
	switch named := argument.FindStringSubmatch(operands); {
	case named != nil:
		l.layout = layoutThrough(signature, named[1])
	case jump.MatchString(name):
		l.role = branch
	case operands != "" && name != "PCALIGN":
		l.pattern, l.fields = gap, []field{{kind: mnemonic, text: name}}
		if strings.HasPrefix(name, "VMOV") && strings.HasSuffix(operands, ")") {
			l.role = store
		} else if strings.Contains(name, "BLEND") {
			l.role = choice
		}
	}
	if operands != "" {
		l.addOperands(operands)
	}
	l.pattern += comment
	return l
}

func (l *line) addOperands(operands string) {
	l.pattern += "\t"
	done := 0
	for _, match := range operandPart.FindAllStringSubmatchIndex(operands, -1) {
		for i, k := range operandKinds {
			if start, end := match[2*i+2], match[2*i+3]; start >= 0 {
				l.pattern += operands[done:start] + gap
				l.fields, done = append(l.fields, field{kind: k, text: operands[start:end]}), end
			}
		}
	}
	l.pattern += operands[done:]
}

var declared = regexp.MustCompile(`(\w+) ([\w.]+[,)])`)

// layoutThrough lists the types in a signature, up to and including that of the named argument or result.
func layoutThrough(signature, name string) (types string) {
	for _, match := range declared.FindAllStringSubmatch(signature, -1) {
		if types += match[2]; match[1] == name {
			return strings.TrimRight(types, ",)")
		}
	}
	return signature
}

// String is the line without its indentation.
func (l line) String() string {
	var text strings.Builder
	for i, piece := range strings.Split(l.pattern, gap) {
		if i > 0 {
			text.WriteString(l.fields[i-1].text)
		}
		text.WriteString(piece)
	}
	return text.String()
}

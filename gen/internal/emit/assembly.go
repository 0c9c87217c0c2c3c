package emit

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"regexp"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/macro"
)

// yieldText has a frame because the assembler leaves the stack check out of a
// function with a small one, and that check is where a goroutine gives way.
const yieldText = `// yield lets the runtime preempt the goroutine, or move its stack.
TEXT ` + yieldSymbol + `(SB), $256-0
	NO_LOCAL_POINTERS
	RET

`

var dataName = regexp.MustCompile(`\bdata\d+<>`)

// Assembly is an assembly file for one architecture. It holds each routine and
// each piece of data once.
type Assembly struct {
	// NamesLines has traces and profiles name the lines of the source, and not those of this file.
	NamesLines bool
	// Unaligned leaves out the padding before loops, which the assembler of Go 1.21 and earlier lacks on amd64.
	Unaligned bool
	// UsesMacros writes recurring code once. It cannot go with NamesLines, as a macro holds no line directive.
	UsesMacros bool

	texts     []macro.Routine
	data      strings.Builder
	symbols   map[string]string // by signature and instructions
	dataNames map[string]string // by data
	routines  []namedRoutine
	yields    bool
}

type namedRoutine struct {
	symbol string
	*Routine
}

// NewAssembly returns an empty file.
func NewAssembly() *Assembly {
	return &Assembly{symbols: map[string]string{}, dataNames: map[string]string{}}
}

// Add puts r in the file as symbol, and returns that. If the file has a routine
// with the same instructions already, Add returns the symbol of that one instead.
func (a *Assembly) Add(symbol string, r *Routine) string {
	var text, key strings.Builder
	key.WriteString(r.signature(""))
	for line := range strings.SplitSeq(strings.TrimSpace(r.text), "\n") {
		code, _, _ := strings.Cut(line, "//")
		if a.Unaligned && strings.Contains(code, "PCALIGN") {
			continue
		}
		comment := line[len(code):]
		if strings.Contains(code, "<>") {
			code = dataName.ReplaceAllStringFunc(code, func(name string) string { return a.share(r.data[name]) })
		}
		if instruction := strings.TrimSpace(code); instruction != "" {
			key.WriteString(instruction + "\n")
		}
		text.WriteString(strings.Replace(code, "·"+placeholder+"(", "·"+symbol+"(", 1) + comment + "\n")
	}
	code := text.String()
	if a.NamesLines { // Two kernels that are alike are then not the same.
		code = withLineDirectives(code)
		key.WriteString(code[strings.Index(code, "(SB)"):])
	}
	if earlier, ok := a.symbols[key.String()]; ok {
		return earlier
	}
	a.symbols[key.String()] = symbol
	a.place(symbol, r, code)
	a.yields = a.yields || r.yields
	return symbol
}

// place puts a function with the signature of r and the given text at the end of the file.
func (a *Assembly) place(symbol string, r *Routine, text string) {
	a.routines = append(a.routines, namedRoutine{symbol, r})
	a.texts = append(a.texts, macro.Routine{Name: symbol, Signature: r.signature("unsafe.Pointer"), Text: text})
}

// share returns the name of read-only data, which it adds if that is new. The
// linker aligns data by its size, up to 32 bytes.
func (a *Assembly) share(data string) string {
	if name, ok := a.dataNames[data]; ok {
		return name
	}
	name := fmt.Sprintf(dataFormat, len(a.dataNames))
	a.dataNames[data] = name
	for offset := 0; offset < len(data); {
		var word [8]byte
		size := 1 << (bits.Len(uint(min(len(data)-offset, 8))) - 1)
		copy(word[:size], data[offset:])
		if x := binary.LittleEndian.Uint64(word[:]); x != 0 {
			fmt.Fprintf(&a.data, "DATA %s+%d(SB)/%d, $0x%0*x\n", name, offset, size, 2*size, x)
		}
		offset += size
	}
	fmt.Fprintf(&a.data, "GLOBL %s(SB), RODATA|NOPTR, $%d\n\n", name, max(len(data), 1))
	return name
}

// Bytes returns the file, with the given build constraint.
func (a *Assembly) Bytes(constraint string) []byte {
	text := gofile.Preamble(constraint) + "#include \"textflag.h\"\n#include \"funcdata.h\"\n\n" + a.code()
	if a.yields {
		text += yieldText
	}
	return []byte(strings.TrimSpace(text+a.data.String()) + "\n")
}

func (a *Assembly) code() string {
	if a.UsesMacros {
		return macro.Share(a.texts)
	}
	var out strings.Builder
	for _, r := range a.texts {
		fmt.Fprintf(&out, "// func %s%s\n%s\n", r.Name, r.Signature, r.Text)
	}
	return out.String()
}

// Declarations returns the Go declarations of the file's routines.
func (a *Assembly) Declarations(pkg *gofile.Package) string {
	var out strings.Builder
	for _, r := range a.routines {
		fmt.Fprintf(&out, "\n//go:noescape\nfunc %s%s\n", r.symbol, r.Signature(pkg))
	}
	return out.String()
}

// Signature spells the parameters and results of r in a file of pkg.
func (r *Routine) Signature(pkg *gofile.Package) string {
	return r.signature(pkg.Qualify("unsafe", "Pointer"))
}

func (r *Routine) signature(pointer string) string {
	var params, results []string
	for _, p := range r.params {
		typ := p.Type.String()
		if p.Type.Kind == ir.Ptr {
			typ = pointer
		}
		params = append(params, p.Name+" "+typ)
	}
	for i, t := range r.results {
		results = append(results, fmt.Sprintf("r%d %v", i, t))
	}
	if results == nil {
		return "(" + strings.Join(params, ", ") + ")"
	}
	return "(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ")"
}

// Arguments returns the argument list of a call to a routine with the given parameters.
func Arguments(params []ir.Parameter) string {
	args := make([]string, len(params))
	for i, p := range params {
		if args[i] = p.Expr; p.Type.Kind != ir.Ptr {
			args[i] = fmt.Sprintf("%v(%s)", p.Type, p.Expr)
		}
	}
	return strings.Join(args, ", ")
}

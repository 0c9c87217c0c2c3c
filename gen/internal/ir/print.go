package ir

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/gen/internal/terse"
)

func (v *Value) String() string { return fmt.Sprintf("v%d", v.ID) }

func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// Describe is the definition of v, as one line.
func (v *Value) Describe() string {
	words := []string{string(v.Op)}
	if v.Kind() != Void {
		words = []string{v.String(), v.Type.String(), "=", string(v.Op)}
	}
	for _, arg := range v.Args {
		words = append(words, arg.String())
	}
	for _, bits := range v.Bits {
		words = append(words, terse.If(v.Kind().IsFloat(), fmt.Sprint(v.Kind().Float(bits)), fmt.Sprint(v.Kind().Extend(bits))))
	}
	switch v.Op {
	case Param:
		words = append(words, v.Block.Func.Params[v.Int].Name)
	case Extract, Insert, Field, Gather, Anchor:
		words = append(words, fmt.Sprintf("[%d]", v.Int))
	case Shuffle:
		words = append(words, fmt.Sprint(v.Index))
	case Local, Table:
		words = append(words, fmt.Sprintf("%s[%d]", v.Symbol.Name, v.Symbol.Size))
	}
	if v.InRange {
		words = append(words, "inrange")
	}
	return strings.Join(words, " ")
}

// String is the text form of f, for tests and for debugging.
func (f *Func) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "func %s\n", f.Name)
	for _, b := range f.Blocks {
		fmt.Fprintf(&out, "%v: from %v%s\n", b, b.Preds, terse.If(b.Unlikely, " unlikely", ""))
		for _, v := range b.Values {
			fmt.Fprintf(&out, "\t%s\n", v.Describe())
		}
		switch b.Exit {
		case Jump:
			fmt.Fprintf(&out, "\tjump %v\n", b.Succs)
		case Branch:
			fmt.Fprintf(&out, "\tbranch %v %v\n", b.Controls[0], b.Succs)
		case Return:
			fmt.Fprintf(&out, "\treturn %v\n", b.Controls)
		}
	}
	return out.String()
}

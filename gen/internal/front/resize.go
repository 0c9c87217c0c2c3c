package front

import (
	"go/types"
	"slices"
	"unicode/utf8"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
)

// Assembly stores no pointer, as the collector would not hear of it. But "p.buf = append(p.buf, c)" changes only a length until the slice must grow.

// isResized reports whether a slice is the one at an address, with some other length.
func isResized(slice, address *ir.Value) bool {
	for slice.Op == ir.Reslice && len(slice.Args) == 3 && slice.Args[1].IsInt(0) {
		slice = slice.Args[0]
	}
	return slice.Op == ir.Load && isSameRef(slice.Args[0], address)
}

// isSameRef reports whether two Refs start at one place. The pointers in memory never change.
func isSameRef(x, y *ir.Value) bool {
	if x.Same(y) || x.Op != y.Op || x.Type != refType {
		return x.Same(y)
	}
	return (x.Op == ir.Field || x.Op == ir.Element || x.Op == ir.Load) && x.Int == y.Int && slices.EqualFunc(x.Args, y.Args, isSameRef)
}

// resize stores the length of a slice in the one at an address.
func (t *translator) resize(address, slice *ir.Value) {
	t.f.Resized = append(t.f.Resized, pointee(address.Go))
	words := t.recast(address, types.NewPointer(types.NewArray(types.Typ[types.Int], 3)))
	t.Op(ir.Store, t.element(words, t.integer(1), true), t.length(slice))
}

// builder translates WriteByte and WriteRune of a strings.Builder that is in use. It returns nil for any other method.
func (c *call) builder(receiver types.Type) value {
	if c.iteration == nil || receiver.String() != "*strings.Builder" || c.name != "WriteByte" && c.name != "WriteRune" {
		return nil
	}
	self, typ := c.arg(0), pointee(receiver)
	field := func(name string) (address *ir.Value, content *ir.Value) {
		fields := slices.Collect(typ.Underlying().(*types.Struct).Fields())
		i := slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == name })
		if i < 0 {
			c.refuse("it writes to a strings.Builder, which this release of Go lays out in an unknown way")
		}
		address = c.address(self, typ, i)
		return address, c.single(c.load(address, fields[i].Type()))
	}
	// A builder that is new, or has been copied, does not point to itself.
	_, owner := field("addr")
	c.handBackIf(c.Op(ir.NotEqual, owner, self), mustGrow)
	char, none := c.arg(1), unusable{typ: types.Universe.Lookup("error").Type(), isNil: true}
	if c.name == "WriteRune" {
		c.handBackIf(c.OpInt(ir.NotEqual, c.OpInt(ir.And, char, -utf8.RuneSelf), 0), region.NotASCII)
	}
	address, buffer := field("buf")
	c.resize(address, c.extend(buffer, buffer.Go, []value{c.Convert(ir.Uint8, char)}))
	if c.name == "WriteRune" {
		return aggregate{c.integer(1), none}
	}
	return none
}

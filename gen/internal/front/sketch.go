package front

import (
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/intrinsic"
)

// plainSliceFunctions lists those beyond the lane-wise ones that take slices of one length, and never panic otherwise.
var plainSliceFunctions = strings.Fields("Sum Product Dot Norm Distance Mean Variance Cosine Normalize Softmax PrefixSum AddScaled")

// sketch stands in for a slice function, with code that has the same checks and touches the same memory. It returns nil if it cannot.
func (c *call) sketch() value {
	var sequences []*ir.Value
	for i := range c.values {
		if typ := c.signature.Params().At(i).Type(); is[*types.Slice](typ) {
			element, _ := typeOf(ir.ElemOf(typ))
			if element.IsVector() || !element.Kind.IsInteger() && !element.Kind.IsFloat() {
				return nil
			}
			sequences = append(sequences, c.arg(i))
		}
	}
	if sequences == nil {
		return nil
	}
	elem := ir.ElemOf(sequences[0].Go)
	typ, results := c.irType(elem), c.signature.Results()
	row, known := intrinsic.Lookup(strings.TrimPrefix(strings.TrimSuffix(c.name, "Scalar"), "Scalar"))
	mayPanic := typ.Kind.IsInteger() && (row.Name == "Div" || row.Name == "Rem" || strings.HasPrefix(row.Name, "Shift"))
	isLaneWise := known && !row.Special && !mayPanic && results.Len() == 0 && c.signature.Params().At(0).Name() == "dst" &&
		slices.Contains([]intrinsic.Group{intrinsic.Arithmetic, intrinsic.IntegerOnly, intrinsic.FloatOnly, intrinsic.Math}, row.Group)
	if !isLaneWise && !slices.Contains(plainSliceFunctions, c.name) {
		return nil
	}

	n := c.length(sequences[0])
	for _, other := range sequences[1:] {
		c.Check(&ir.Fault{Kind: ir.Explicit}, c.Op(ir.Equal, n, c.length(other)))
	}
	total := c.NewVar(c.Int(typ, 0))
	c.times(n, func(i *ir.Value) {
		for _, s := range sequences[min(1-results.Len(), len(sequences)-1):] {
			c.Set(total, c.Op(ir.Add, c.Get(total), c.Convert(typ.Kind, c.single(c.load(c.element(s, i, true), ir.ElemOf(s.Go))))))
		}
		if results.Len() == 0 {
			c.store(c.element(sequences[0], i, true), elem, c.Get(total))
		}
	})
	if results.Len() == 0 {
		return aggregate{}
	}
	return c.Get(total)
}

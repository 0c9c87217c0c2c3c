package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// gatherTerms sums up all that an iteration adds to a running integer total or takes from it, as in
// "s += x[i]; s -= x[i-w]", and then adds that once. A scan needs this form.
func gatherTerms(r *region.Region) change {
	u := r.Usage()
	var totals []*legality.Recurrence
	for _, phi := range r.Loop.Header.Phis() {
		c := legality.Trace(r, u, phi)
		if c.Linear && !c.Private && c.Op == ir.Add && phi.Kind().IsInteger() && (len(c.Updates) > 1 || c.Update().Op == ir.Sub) && !isReadMidway(r, u, c) {
			totals = append(totals, c)
		}
	}
	if totals == nil {
		return nil
	}
	return func() []*ir.Block {
		for _, c := range totals {
			addOnce(r.Loop, c)
		}
		return []*ir.Block{r.Loop.Header}
	}
}

// isReadMidway reports whether anything sees a total with only some of an iteration's terms.
func isReadMidway(r *region.Region, u region.Usage, c *legality.Recurrence) bool {
	escaping := c.Phi.Block.Func.Escaping(r.Blocks)
	isReader := func(user *ir.Value) bool { return !c.Members[user] }
	for v := range c.Members {
		if v != c.Phi && v != c.Next() && (slices.ContainsFunc(u.Users[v], isReader) || slices.Contains(escaping, v)) {
			return true
		}
	}
	return false
}

func addOnce(l *ir.Loop, c *legality.Recurrence) {
	terms := detachTerms(c, ahead(l).Const(c.Phi.Type, 0))
	var total *ir.Value
	insertAfter(terms, func(b *ir.Builder) { total = b.Unfolded(ir.Add, terms.Type, ir.Aux{}, c.Phi, terms) })
	replaceUses(l.Header.Func.Blocks, terms, total, total)
}

// detachTerms lets the updates of a total start from an empty sum. It returns the last, which is then the sum of an iteration's terms.
func detachTerms(c *legality.Recurrence, none *ir.Value) *ir.Value {
	for v := range c.Members {
		if v != c.Phi {
			substitute(v.Args, c.Phi, none)
		}
	}
	return c.Next()
}

// replaceUses makes the blocks use another value in the place of old, but for one user.
func replaceUses(blocks []*ir.Block, old, with, except *ir.Value) {
	for _, b := range blocks {
		for _, v := range b.Values {
			if v != except {
				substitute(v.Args, old, with)
			}
		}
		substitute(b.Controls, old, with)
	}
}

func substitute(operands []*ir.Value, old, with *ir.Value) {
	for i, x := range operands {
		if x == old {
			operands[i] = with
		}
	}
}

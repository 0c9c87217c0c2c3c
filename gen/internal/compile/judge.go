package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

// judge refuses a kernel that a word would make fast, or that is not vector code at all.
func judge(f *ir.Func, loops []vectorize.Outcome) error {
	if f.Trusted {
		return nil
	}
	var refusals []error
	for _, l := range loops {
		if l.NeedsReorder && !f.Reorder {
			refusals = append(refusals, &Refusal{l.Cause, fmt.Sprintf(
				"%s; to allow one fixed order, the same on every machine, add the word reorder to the //lanes:kernel line", l.Text)})
		}
	}
	if len(refusals) > 0 {
		return errors.Join(slices.CompactFunc(refusals, func(a, b error) bool { return *a.(*Refusal) == *b.(*Refusal) })...)
	}
	if slices.ContainsFunc(loops, func(l vectorize.Outcome) bool { return l.Declined }) {
		return nil
	}
	for v := range f.Values {
		if v.Type.IsVector() {
			return nil
		}
	}
	if len(loops) == 0 {
		return &Refusal{f.Pos, "the kernel has no loop and no vector type, so assembly would only slow it; call it from a kernel's loop, where it is inlined"}
	}
	innermost := loops[len(loops)-1]
	reason, advice, _ := strings.Cut(innermost.Text, "; ")
	return &Refusal{innermost.Cause, fmt.Sprintf("the kernel has no vector code, since its loop must stay sequential: %s; %s, or remove the //lanes:kernel line",
		reason, cmp.Or(advice, "make the iterations independent"))}
}

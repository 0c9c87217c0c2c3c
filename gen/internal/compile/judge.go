package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

// ErrNeedsReorder is among the causes of the error of a kernel that the word reorder would make fast.
var ErrNeedsReorder = errors.New("a float sum needs the word reorder")

// needsReorder is the refusal of such a kernel.
type needsReorder struct{ *Refusal }

func (needsReorder) Is(target error) bool { return target == ErrNeedsReorder }
func (n needsReorder) Unwrap() error      { return n.Refusal }

// Sequential is the error of code that has no vector code.
type Sequential struct {
	*Refusal        // for a kernel that holds nothing else
	Why      string // the reason alone
	HasLoop  bool
}

func (s *Sequential) Unwrap() error { return s.Refusal }

// noLoop is the reason for refusing a kernel that has nothing to vectorise.
const noLoop = "the kernel has no loop and no vector type, so assembly would only slow it; call it from a kernel's loop, where it is inlined"

// judge refuses a kernel that a word would make fast, or that is not vector code at all.
func judge(f *ir.Func, loops []vectorize.Outcome) error {
	if f.Trusted {
		return nil
	}
	var refusals []Refusal
	for _, l := range loops {
		if l.NeedsReorder && !f.Reorder {
			refusals = append(refusals, Refusal{l.Cause, fmt.Sprintf(
				"%s; to allow one fixed order, the same on every machine, add the word reorder to the //lanes:kernel line", l.Text)})
		}
	}
	if len(refusals) > 0 {
		return errors.Join(terse.Map(slices.Compact(refusals), func(r Refusal) error { return needsReorder{&r} })...)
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
		return &Sequential{Refusal: &Refusal{f.Pos, noLoop}, Why: "it has no loop that repeats"}
	}
	innermost := loops[len(loops)-1]
	reason, advice, _ := strings.Cut(innermost.Text, "; ")
	reason = fmt.Sprintf("the kernel has no vector code, since its loop must stay sequential: %s; %s, or remove the //lanes:kernel line",
		reason, cmp.Or(advice, "make the iterations independent"))
	return &Sequential{&Refusal{innermost.Cause, reason}, innermost.Text, true}
}

package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/roll"
	"github.com/lanes/lanes/gen/internal/slp"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

// straightCode is what has become of like operations within one iteration.
type straightCode struct {
	rolled []roll.Change
	packed []slp.Outcome
}

// explain adds that to the outcomes of the vectoriser, which takes packed code for the user's own vector types.
func (s straightCode) explain(loops []vectorize.Outcome) []vectorize.Outcome {
	for _, c := range s.rolled {
		for i, o := range loops {
			if o.Pos == c.Pos && o.Vectorized {
				loops[i].Text = terse.If(c.Copies > 1, fmt.Sprintf("with the %d copies of its body rolled up, ", c.Copies), "") +
					terse.If(c.DoubleSum, "with the sum of a running total taken as a weighted sum, ", "") + o.Text
			}
		}
		// A loop over strips is not the user's.
		loops = slices.DeleteFunc(loops, func(o vectorize.Outcome) bool { return o.Pos == c.Pos && o.HasVectors && !o.Vectorized })
	}
	loops = slices.DeleteFunc(loops, func(o vectorize.Outcome) bool {
		return !o.Vectorized && slices.ContainsFunc(s.packed, func(p slp.Outcome) bool { return p.Packed && p.Pos == o.Pos })
	})
	for _, p := range s.packed {
		// Code that has no lanes counts as declined, so that its kernel is not refused for want of vectors.
		own := vectorize.Outcome{Pos: p.Pos, HasVectors: p.Packed, Declined: !p.Packed || p.Lanes == 0, Text: describePacking(p), Gain: terse.If(p.Packed, p.Gain, 0)}
		if p.Count > 0 {
			own.Text = fmt.Sprintf("if its inner loop has a count of %d, %s", p.Count, own.Text)
		}
		isSequential := func(o vectorize.Outcome) bool {
			return o.Pos == p.Pos && o.Cause.IsValid() && !o.HasVectors && !o.NeedsReorder
		}
		if p.Packed || !p.IsLoop {
			loops = append(loops, own)
		} else if i := slices.IndexFunc(loops, isSequential); i >= 0 {
			loops[i] = own
		}
	}
	return loops
}

func describePacking(p slp.Outcome) string {
	if !p.Packed {
		return fmt.Sprintf("scalar code, as packing its like operations into vectors would be only about %.1f times as fast%s",
			p.Gain, terse.If(p.IsLoop, "", ", with the call of assembly; call it from a kernel's loop, where it is inlined"))
	}
	speed := fmt.Sprintf("about %.2g times as fast%s", min(p.Gain, 99), terse.If(p.TestsOverlap, "; runs as it is written if a store overlaps another access", ""))
	if p.Lanes == 0 {
		return "runs its like chains side by side in scalar registers, as vectors would make them longer, " + speed
	}
	parts := []string{fmt.Sprint(p.Operations, " operations")}
	if p.Stores > 0 {
		parts = append(parts, fmt.Sprint(p.Stores, " stores"))
	}
	if p.Variables > 0 {
		parts = append(parts, fmt.Sprint(p.Variables, " carried variables"))
	}
	return fmt.Sprintf("packs like operations into %d lanes (%s), %s", p.Lanes, strings.Join(parts, ", "), speed)
}

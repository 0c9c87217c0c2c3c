package choose

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A failure is a candidate that stays in Go.
type failure struct {
	*region.Candidate
	*attempt
}

// stays says why something has no vector code.
func (c *chooser) stays(why *source.Error, sequential bool) string {
	text := terse.If(sequential, "stays sequential: ", "stays in Go: ") + why.Reason
	if why.Pos.IsValid() {
		text += " (" + c.place(why.Pos) + ")"
	}
	return text
}

// place names a line, with its file if that is not the kernel's.
func (c *chooser) place(at token.Position) string {
	if at.Filename == c.pkg.Fset.Position(c.Pos).Filename {
		return fmt.Sprint("line ", at.Line)
	}
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}

func (c *chooser) noteLoops(r *region.Region, v *Version) {
	for _, loop := range v.Loops {
		c.Notes = append(c.Notes, Note{Pos: loop.Pos, Instance: v.Instance, Target: loop.Target, Vectorized: loop.Vectorized, Text: loop.Text})
	}
	if len(v.Sets) == 0 {
		return
	}
	if r.Kind == region.Run {
		c.Notes = append(c.Notes, Note{Pos: r.Pos(), Instance: v.Instance, Vectorized: true, Text: "these vector operations run in registers"})
	}
	for _, why := range v.Code.HandBacks {
		text := fmt.Sprintf("Go runs each iteration in which %s (%s), and longer stretches where those are frequent", why.Reason, c.place(why.Pos))
		c.Notes = append(c.Notes, Note{Pos: region.LoopOf(r.Nodes[0]).Pos(), Instance: v.Instance, Vectorized: true, Text: text})
	}
}

func (c *chooser) noteAround(candidate *region.Candidate) {
	if region.LoopOf(candidate.Node) != nil {
		c.Notes = append(c.Notes, Note{Pos: candidate.Node.Pos(), Vectorized: true, Text: "runs in Go, around vector code"})
	}
}

// advice returns what to do about a call whose function holds a loop and was not inlined, if anything.
func (c *chooser) advice(f failure) string {
	call, isCall := f.Node.(*ast.CallExpr)
	if !isCall || f.portable != nil {
		return ""
	}
	callee := typeutil.StaticCallee(c.pkg.Info, call)
	if callee == nil || callee.Pkg() != c.pkg.Types || callee.Origin() == c.Func || !region.HasLoop(c.pkg.Body(callee)) {
		return ""
	}
	for _, k := range c.pkg.Kernels {
		if k.Func == callee.Origin() {
			return fmt.Sprintf("%s holds a loop, and cannot be inlined here: call its kernel, %s", callee.Name(), k.Name)
		}
	}
	return fmt.Sprintf("%s holds a loop, and cannot be inlined since %s: mark it with //lanes:kernel, and call that kernel", callee.Name(), f.why.Reason)
}

// mainLoop returns the outermost loop of the kernel that seems to take the most time, or nil.
func (c *chooser) mainLoop() *region.Candidate {
	loops := slices.DeleteFunc(slices.Clone(c.Body.Inner), func(inner *region.Candidate) bool { return region.LoopOf(inner.Node) == nil })
	if len(loops) == 0 {
		return nil
	}
	return slices.MaxFunc(loops, func(a, b *region.Candidate) int {
		return cmp.Compare(weight(c.pkg.Info, a.Node, nil), weight(c.pkg.Info, b.Node, nil))
	})
}

func (c *chooser) hasVectorCode(node ast.Node) bool {
	return slices.ContainsFunc(c.Notes, func(note Note) bool { return note.Vectorized && node.Pos() <= note.Pos && note.Pos < node.End() })
}

// noteFailures adds the notes on what stays in Go. It fails if the user has asked for one of those loops to be vectorised.
func (c *chooser) noteFailures() error {
	var errs []error
	for _, f := range c.failures {
		isLoop, pos := region.LoopOf(f.Node) != nil, f.Node.Pos()
		switch {
		case c.advice(f) != "":
			if !slices.ContainsFunc(c.Notes, func(note Note) bool { return note.Text == c.advice(f) }) {
				c.Notes = append(c.Notes, Note{Pos: pos, Text: c.advice(f)})
			}
		case c.hasVectorCode(f.Node): // It is in a function literal, which some region has inlined.
		case isLoop && c.pkg.Vectorize[c.pkg.Fset.Position(pos)]:
			errs = append(errs, c.errorAt(pos, "the loop has //lanes:vectorize, but "+c.stays(f.why, f.sequential != nil)))
		case isLoop || f.sequential != nil && f.sequential.HasLoop:
			c.Notes = append(c.Notes, Note{Pos: pos, Text: c.stays(f.why, f.sequential != nil)})
		}
	}
	side := slices.IndexFunc(c.Notes, func(note Note) bool { return note.Vectorized })
	isWhole := side >= 0 && c.Notes[side].Pos == c.Decl.Name.Pos() // Its loops have been unrolled and packed.
	if main := c.mainLoop(); main != nil && side >= 0 && !isWhole && !c.hasVectorCode(main.Node) {
		text := fmt.Sprintf("this is the kernel's main loop, and it has no vector code; only lesser parts have, such as line %d", c.line(c.Notes[side].Pos))
		c.Notes = append(c.Notes, Note{Pos: main.Node.Pos(), Text: text})
	}
	return errors.Join(errs...)
}

func (c *chooser) line(pos token.Pos) int { return c.pkg.Fset.Position(pos).Line }

// refusal says why nothing in the kernel could become vector code.
func (c *chooser) refusal(body *attempt) error {
	const opening = "the kernel has no vector code, since "
	for _, f := range c.failures {
		if advice := c.advice(f); advice != "" {
			return c.errorAt(f.Node.Pos(), opening+advice)
		}
	}
	if body.sequential != nil {
		return body.sequential.Refusal
	}
	// Inner loops come before those around them, and have the more telling reasons.
	main := c.mainLoop()
	i := slices.IndexFunc(c.failures, func(f failure) bool {
		return main == nil || region.LoopOf(f.Node) != nil && main.Node.Pos() <= f.Node.Pos() && f.Node.End() <= main.Node.End()
	})
	if i < 0 {
		return c.errorAt(c.Decl.Name.Pos(), opening+"it has no for statement, and cannot be compiled whole: "+body.why.Reason)
	}
	f := c.failures[i]
	if f.sequential != nil {
		return f.sequential.Refusal
	}
	reason, advice, _ := strings.Cut(f.why.Reason, "; ")
	return &source.Error{
		Pos:    terse.If(f.why.Pos.IsValid(), f.why.Pos, c.pkg.Fset.Position(f.Node.Pos())),
		Reason: fmt.Sprintf("%sits loop stays in Go: %s; %s, or remove the //lanes:kernel line", opening, reason, cmp.Or(advice, "move that out of the loop")),
	}
}

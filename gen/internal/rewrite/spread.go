package rewrite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/spread"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/support/parallel"
)

// A sharer writes a loop that may run on several cores. That is a stretch of iterations, from one index to
// another. Before it, a long loop hands pieces to package parallel, and moves the first index past those that are done.
type sharer struct {
	*site
	spread   *choose.Spread
	from, to string
	loop     string // the variable that holds the pieces
}

func (c *copier) share(sp *choose.Spread) string {
	part := c.parts[sp.Nodes[0]]
	if part == nil {
		part = &choose.Part{Region: sp.Region}
	}
	s := &sharer{c.newSite(part), sp, c.scope.Declare("from"), c.scope.Declare("to"), c.scope.Declare("loop")}
	s.hidden[s.Span.From], s.hidden[s.Span.To] = s.from, s.to
	bounds := s.bounds()
	long, safe := s.conditions()
	gate := long
	if sp.Block != 0 { // The order of a sum must not depend on whether it is shared.
		gate, safe = fmt.Sprintf("%s-%s > %d", s.to, s.from, sp.Block*s.Span.Step), all(long, safe)
	}
	return fmt.Sprintf("{\n%s%sif %s {\n%s}\n%s}", s.mark(s.Pos()), bounds, gate, s.pieces(safe), s.stretch())
}

func (s *sharer) parallel(name string) string { return s.names.Qualify(gofile.Parallel, name) }

func (s *sharer) qualified(text string) string {
	return strings.ReplaceAll(text, spread.Package, s.names.Import(gofile.Parallel))
}

// bounds declares the two indices.
func (s *sharer) bounds() string {
	declare := func(from, to string) string { return fmt.Sprintf("%s, %s := %s, %s\n", s.from, s.to, from, to) }
	loop, ranges := region.LoopOf(s.Nodes[0]).(*ast.RangeStmt)
	switch {
	case !ranges && s.Span.Beyond != 0:
		return declare(s.text(s.Span.Start), fmt.Sprintf("%s(%s, %d)", s.parallel("End"), s.text(s.Span.End), s.Span.Beyond))
	case !ranges:
		return declare(s.text(s.Span.Start), "int("+s.text(s.Span.End)+")")
	case is[*types.Basic](region.Core(s.pkg.Info.TypeOf(loop.X))):
		return declare("0", "int("+s.text(loop.X)+")")
	case s.Span.Over == nil:
		return declare("0", "len("+s.text(loop.X)+")")
	}
	over := s.scope.Declare("over")
	s.hidden[s.Span.Over] = over
	return over + " := " + s.text(loop.X) + "\n" + declare("0", "len("+over+")")
}

// stretch runs the iterations from one index to the other.
func (s *sharer) stretch() string {
	source := func() string {
		loop := region.LoopOf(s.Nodes[0])
		var label, start string
		if labeled, ok := s.Nodes[0].(*ast.LabeledStmt); ok {
			label = labeled.Label.Name + ":\n"
		}
		declare := func(name ast.Expr, value string) {
			if !region.IsBlank(name) {
				start += fmt.Sprintf("%s := %s\n_ = %[1]s\n", s.text(name), value)
			}
		}
		if ranged, ok := loop.(*ast.RangeStmt); ok {
			declare(ranged.Key, s.from)
			declare(ranged.Value, s.hidden[s.Span.Over]+"["+s.from+"]")
		} else {
			declare(s.Span.Index, s.from)
		}
		return fmt.Sprintf("%s%sfor ; %s < %s; %[3]s += %[5]d {\n%s%s\n}\n", label, s.mark(loop.Pos()), s.from, s.to, s.Span.Step, start, s.text(region.BodyOf(loop)))
	}
	if s.Versions == nil {
		return source()
	}
	return s.alternatives(func(values outputs) string { return s.assignCarried(values) + s.takeExits(values, false) }, source)
}

// conditions returns the tests of whether the loop is worth sharing, and of whether that is safe.
func (s *sharer) conditions() (long, safe string) {
	var longs, safes []string
	for _, plan := range s.spread.Plans {
		name := s.nameOf(plan.Version)
		g := s.guardsOf(name, plan.Version)
		isLong := fmt.Sprintf("%s-%s >= %d", s.to, s.from, min(max(parallel.Worthwhile/plan.Cost, 2)*s.Span.Step, 1<<30))
		if plan.Work != "" {
			isLong = fmt.Sprintf("float64(%s-%s)*(%s) >= %d*%s", s.to, s.from, s.expand(plan.Code, s.qualified(plan.Work)), s.Span.Step, s.parallel("Worthwhile"))
		}
		// The estimate and the probe have the layouts of a machine with assembly.
		longs = append(longs, all("unsafe.Sizeof(uintptr(0)) == 8", g.instance, g.assembly, isLong))
		safes = append(safes, cmp.Or(all(g.instance, terse.If(len(s.spread.Plans) > 1, g.assembly, ""), g.variables, s.probe(name, plan)), "true"))
	}
	return either(longs), either(safes)
}

func either(conditions []string) string {
	return terse.If(len(conditions) == 1, conditions[0], "("+strings.Join(conditions, " ||\n")+")")
}

// probe declares the function that tests the arguments of the loop, and returns the call of it.
func (s *sharer) probe(stem string, plan choose.Plan) string {
	if plan.Probe == "" {
		return ""
	}
	name := s.names.Declare(stem + "Independent")
	params := terse.Map(plan.Params, func(p ir.Parameter) string {
		return p.Name + " " + terse.If(p.Type.Kind == ir.Ptr, "unsafe.Pointer", p.Type.String())
	})
	s.declareLater("// %s reports whether the iterations of a loop of %s keep to their own memory, and cannot panic.\nfunc %[1]s(turns int, %[3]s) bool {\n%s}",
		name, s.kernel.Name, list(params), s.qualified(plan.Probe))
	return fmt.Sprintf("%s(%s.Turns, %s)", name, s.loop, s.expand(plan.Code, emit.Arguments(plan.Params)))
}

// pieces runs as many as it can, and combines their results.
func (s *sharer) pieces(safe string) string {
	piece, done := s.scope.Declare("piece"), s.scope.Declare("done")
	var before, copies, start, finish, combine string
	// Only copies go to the heap, so a short call allocates nothing.
	for _, v := range slices.Concat(s.Values[2:], terse.Map(s.Prologue, func(c region.Constant) *types.Var { return c.Var })) {
		copies += fmt.Sprintf("%s := %[1]s\n", s.variable(v))
		if slices.ContainsFunc(s.Outputs, func(o *region.Output) bool { return o.Var == v }) {
			start += fmt.Sprintf("%s := %[1]s\n_ = %[1]s\n", s.variable(v))
		}
	}
	for _, r := range s.Span.Reductions {
		var variables, results []string
		for _, v := range append([]*types.Var{r.Var}, r.Followers...) {
			all := s.scope.Declare(v.Name() + "ByPiece")
			before += fmt.Sprintf("%s := %s(%s, %s)\n", all, s.parallel("Results"), s.loop, s.variable(v))
			variables, results = append(variables, s.variable(v)), append(results, all+"["+piece+"]")
		}
		finish += list(results) + " = " + list(variables) + "\n"
		neutral, join := s.reduce(r, variables, results, piece)
		start, combine = start+neutral, combine+join
	}
	if combine != "" {
		combine = fmt.Sprintf("for %s := 0; %[1]s < %s; %[1]s++ {\n%[3]s}\n", piece, done, combine)
	}
	s.leaving = s.Exits
	body := s.stretch()
	s.leaving = nil
	return fmt.Sprintf("%[1]s := %[2]s(%[3]s, %[4]s, %[5]d, %[6]d)\n%[7]svar %[8]s int\n{\n%[9]s"+
		"%[8]s = %[1]s.Run(%[10]s, func(%[11]s, %[3]s, %[4]s int) bool {\n%[12]s%[13]s%[14]sreturn %[15]s\n})\n}\n%[16]s%[3]s = %[1]s.Start(%[8]s)\n",
		s.loop, s.parallel("Cut"), s.from, s.to, s.Span.Step, s.spread.Block, before, done, copies,
		safe, piece, start, body, finish, terse.If(s.Span.Breaks, s.from+" < "+s.to, "false"), combine)
}

// reduce returns the statements that start a piece of a reduction, and those that take in its result.
func (s *sharer) reduce(r *region.Reduction, variables, results []string, piece string) (neutral, join string) {
	v, result := variables[0], results[0]
	switch {
	case r.Op == token.ASSIGN:
		return "", fmt.Sprintf("if %s == %s {\n%s = %[1]s\n}\n", result, s.text(r.Flag), v)
	case r.Builtin:
		return "", fmt.Sprintf("%s = %s(%[1]s, %[3]s)\n", v, terse.If(r.Op == token.LSS, "min", "max"), result)
	case r.Contest != nil: // A piece that has found nothing must not index with the first place, which the source may never do.
		index := s.text(s.Span.Index)
		return "", fmt.Sprintf("if %s := %s; %[1]s != %[3]s && %[4]s {\n%[3]s = %[1]s\n}\n", index, result, v, s.text(r.Contest))
	case r.Op == token.LEQ || r.Op == token.GEQ:
		place := 1 + slices.Index(r.Followers, r.Place)
		return fmt.Sprintf("%s = %s - 1\n", variables[place], s.from), fmt.Sprintf("if %s >= %s.Start(%s) && %s %v %s {\n%s = %s\n}\n",
			results[place], s.loop, piece, result, r.Op, v, list(variables), list(results))
	case r.Op == token.LSS || r.Op == token.GTR:
		return "", fmt.Sprintf("if %s %v %s {\n%s = %s\n}\n", result, r.Op, v, list(variables), list(results))
	case r.Op == token.ADD && s.spread.Block != 0:
		neutral = v + " = 0\n" + v + " = -" + v + " // Adding negative zero changes nothing.\n"
	case r.Op == token.ADD || r.Op == token.XOR:
		neutral = v + " = 0\n"
	case r.Op == token.MUL:
		neutral = v + " = 1\n"
	}
	return neutral, fmt.Sprintf("%s %v= %s\n", v, r.Op, result)
}

// abandon takes the place of a statement that leaves a loop, in a piece of it.
func (c *copier) abandon(exit region.Exit) string {
	var uses string
	for _, o := range exit.Locals {
		uses += "_ = " + c.name(o.Var) + "\n"
	}
	return uses + "return true"
}

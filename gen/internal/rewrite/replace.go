package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/terse"
)

// replace returns the code that takes the place of a region's source.
func (c *copier) replace(part *choose.Part) string {
	s := c.newSite(part)
	switch part.Kind {
	case region.Iterations:
		return s.resumingLoop()
	case region.Call:
		return s.callLiteral()
	case region.Run:
		return s.statements()
	}
	return strings.TrimSuffix(s.alternatives(func(values outputs) string {
		return s.assignCarried(values) + s.takeExits(values, !s.Ends)
	}, func() string { return s.mark(s.Pos()) + s.source(s.Nodes[0]) + "\n" }), "\n")
}

func (s *site) outputsAs(role region.Role) []*region.Output {
	return slices.DeleteFunc(slices.Clone(s.Outputs), func(o *region.Output) bool { return o.Role != role })
}

// assignCarried gives the variables from outside the region their new values.
func (s *site) assignCarried(values outputs) (code string) {
	for i, o := range s.Outputs {
		switch o.Role {
		case region.Carried:
			code += s.variable(o.Var) + " = " + values[o] + "\n"
		case region.Low:
			code += fmt.Sprintf("%s = %[1]s[%s:%s]\n", s.variable(o.Var), values[o], values[s.Outputs[i+1]])
		}
	}
	return code
}

// takeExits runs the statement by which the region was left, if any. If it must have been
// left by one, the last needs no test, and Go sees that the code does not go on.
func (s *site) takeExits(values outputs, certain bool) (code string) {
	if certain && s.Exits == nil {
		return `panic("the loop never ends")` + "\n"
	}
	for i, exit := range s.Exits {
		statement := s.mark(exit.Pos()) + s.text(exit.Stmt) + "\n"
		if exit.Locals != nil {
			locals := terse.Map(exit.Locals, func(o *region.Output) string { return s.variable(o.Var) })
			statement = list(locals) + " := " + list(values.of(exit.Locals)) + "\n" + statement
		}
		if certain && i == len(s.Exits)-1 {
			code += terse.If(i == 0, "_ = "+values[s.Outputs[0]]+"\n", "") + "{\n" + statement + "}\n"
		} else {
			code += fmt.Sprintf("if %s == %d {\n%s}\n", values[s.Outputs[0]], i+1, statement)
		}
	}
	return code
}

// callLiteral replaces a call by that of a function literal, so that it stays an expression.
func (s *site) callLiteral() string {
	results := s.outputsAs(region.Result)
	returns := terse.If(len(results) == 0, "", "return ")
	body := s.alternatives(func(values outputs) string {
		return s.assignCarried(values) + returns + list(values.of(results)) + "\n"
	}, func() string { return s.mark(s.Pos()) + returns + s.source(s.Nodes[0]) + "\n" })
	return "func() (" + list(terse.Map(results, func(o *region.Output) string { return s.spell(o.Type) })) + ") {\n" + body + "}()"
}

// statements replaces a run. The variables that it declares come out of the branches by way of others.
func (s *site) statements() string {
	declared := s.outputsAs(region.Declared)
	var before string
	var inner, outer []string
	for _, o := range declared {
		inner, outer = append(inner, s.variable(o.Var)), append(outer, s.scope.Declare(o.Var.Name()+"Value"))
		before += "var " + outer[len(outer)-1] + " " + s.spell(o.Type) + "\n"
	}
	handOut := func(values []string) string { return terse.If(outer == nil, "", list(outer)+" = "+list(values)+"\n") }
	code := before + s.alternatives(func(values outputs) string {
		return s.assignCarried(values) + handOut(values.of(declared))
	}, func() (code string) {
		for _, node := range s.Nodes {
			code += s.mark(node.Pos()) + s.source(node) + "\n"
		}
		return code + handOut(inner)
	})
	return strings.TrimSuffix(code+terse.If(outer == nil, "", list(inner)+" := "+list(outer)+"\n"), "\n")
}

// shortestEntry is the fewest iterations of a range loop that are worth a call.
const shortestEntry = 8

// resumingLoop is the source's loop, which at the start of an iteration lets vector code run as many as it can.
func (s *site) resumingLoop() string {
	loop := region.LoopOf(s.Nodes[0])
	var clauses, start string
	switch loop := loop.(type) {
	case *ast.ForStmt:
		clauses, start = s.threeClauses(loop)
	case *ast.RangeStmt:
		clauses, start = s.countedRange(loop)
	}
	if labeled, ok := s.Nodes[0].(*ast.LabeledStmt); ok {
		clauses = labeled.Label.Name + ":\n" + s.mark(loop.Pos()) + clauses
	}
	wait, pause, turns := s.scope.Declare("wait"), s.scope.Declare("pause"), s.scope.Declare("turns")
	call := s.alternatives(func(values outputs) string {
		code := s.assignCarried(values) + turns + " = " + values[s.outputsAs(region.Turns)[0]] + "\n" + s.takeExits(values, false)
		if s.Ends {
			return code + "if " + values[s.Outputs[0]] + " == 0 {\nbreak\n}\n"
		}
		return code + "_ = " + values[s.Outputs[0]] + "\n"
	}, nil)
	body := region.BodyOf(loop)
	return fmt.Sprintf(`{
		%[1]s, %[2]s := 0, 0 // the iterations that Go is yet to run by itself, and how many those were
		%[4]s {
			if %[1]s--; %[5]s && %[1]s < 0 {
				%[3]s := 0
				%[6]s%[2]s = %[7]s(%[2]s, %[3]s)
				%[1]s = %[2]s
			}
			%[8]s%[9]s
		}
	}`, wait, pause, turns, s.mark(loop.Pos())+clauses, s.support("HasAssembly"), call, s.support("Pause"), start, s.mark(body.Pos())+s.text(body))
}

// threeClauses returns the head of the loop without its condition, and the statement that tests that.
func (s *site) threeClauses(loop *ast.ForStmt) (clauses, start string) {
	text := func(statement ast.Stmt) string {
		if statement == nil {
			return ""
		}
		return s.text(statement)
	}
	if loop.Cond != nil {
		start = fmt.Sprintf("%sif !(%s) {\nbreak\n}\n", s.mark(loop.Pos()), s.text(loop.Cond))
	}
	return "for " + text(loop.Init) + "; ; " + text(loop.Post), start
}

// countedRange spells out a range loop with an index that vector code can move.
func (s *site) countedRange(loop *ast.RangeStmt) (clauses, start string) {
	over, i := s.scope.Declare("over"), s.scope.Declare("index")
	s.hidden[s.Range.Over], s.hidden[s.Range.Index] = over, i
	item, hasEnded := over+"["+i+"]", fmt.Sprintf("uint(%s) >= uint(len(%s))", i, over)
	s.prelude = fmt.Sprintf("len(%s)-%s >= %d", over, i, shortestEntry)
	var decode string
	switch t := s.Range.Over.Type(); {
	case region.IsString(t):
		size := s.scope.Declare("size")
		item = s.scope.Declare("char")
		clauses = fmt.Sprintf("for %s, %s, %s := string(%s), 0, 0; ; %[2]s += %[3]s", over, i, size, s.text(loop.X))
		decode = fmt.Sprintf("%[1]s := int32(%[2]s[%[3]s])\nif %[4]s = 1; %[1]s >= %[5]s.RuneSelf {\n%[1]s, %[4]s = %[5]s.DecodeRuneInString(%[2]s[%[3]s:])\n}\n",
			item, over, i, size, s.names.Import("unicode/utf8"))
	case is[*types.Basic](region.Core(t)):
		clauses = fmt.Sprintf("for %s, %s := %s(%s), %[3]s(0); ; %[2]s++", over, i, s.spell(t), s.text(loop.X))
		hasEnded, s.prelude = i+" >= "+over, fmt.Sprintf("%s-%s >= %d", over, i, shortestEntry)
	default:
		clauses = fmt.Sprintf("for %s, %s := %s, 0; ; %[2]s++", over, i, s.text(loop.X))
	}
	start = fmt.Sprintf("if %s {\nbreak\n}\n%s", hasEnded, decode)
	var targets, values []string
	if !region.IsBlank(loop.Key) {
		targets, values = append(targets, s.text(loop.Key)), append(values, i)
	}
	if !region.IsBlank(loop.Value) {
		targets, values = append(targets, s.text(loop.Value)), append(values, item)
	}
	if targets != nil {
		start += fmt.Sprintf("%s%s %v %s\n", s.mark(loop.Pos()), list(targets), loop.Tok, list(values))
	}
	return clauses, start
}

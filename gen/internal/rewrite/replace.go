package rewrite

import (
	"fmt"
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

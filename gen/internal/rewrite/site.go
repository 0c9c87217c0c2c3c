package rewrite

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A site is the place in a kernel where a region is called.
type site struct {
	*copier
	*choose.Part
	hidden      map[*types.Var]string     // of the variables that the source does not name
	places      map[*region.Output]string // the variables that receive the outputs
	temporaries map[*region.Output]string
	prelude     string // a condition for any call
}

func (c *copier) newSite(part *choose.Part) *site {
	return &site{copier: c, Part: part, hidden: map[*types.Var]string{}, places: map[*region.Output]string{}, temporaries: map[*region.Output]string{}}
}

// outputs holds an expression of the right type for each output of a call.
type outputs map[*region.Output]string

func (values outputs) of(list []*region.Output) []string {
	return terse.Map(list, func(o *region.Output) string { return values[o] })
}

func (s *site) variable(v *types.Var) string {
	if name, ok := s.hidden[v]; ok {
		return name
	}
	return s.name(v)
}

func (s *site) spell(t types.Type) string { return s.names.Spell(t) }

// alternatives is the statement that runs the region in the best way that is right: as assembly, as
// its portable code, or as the source. Finish gives the statements after a call. Source may be nil.
func (s *site) alternatives(finish func(outputs) string, source func() string) string {
	var branches []string
	isComplete := false
	add := func(condition, code string) {
		if isComplete = condition == ""; !isComplete {
			condition = "if " + condition + " "
		}
		branches = append(branches, condition+"{\n"+code+"}")
	}
	for _, v := range s.Versions {
		name := s.nameOf(v)
		g := s.guardsOf(name, v)
		add(all(s.runs(v), s.prelude, s.isLarge(v), g.instance, g.assembly, g.variables), s.callAssembly(name, v, finish))
		if v.OwnGo {
			add(all(terse.If(v.OnlyReorders, s.isLarge(v), ""), g.instance, g.portable, g.variables), s.callPortable(name, v, finish))
		}
		if v.Unbaked != nil {
			add(all(g.instance, g.portable, s.variableGuard(name, v.Unbaked)), s.callPortable(name, v.Unbaked, finish))
		}
	}
	checks := s.typeChecks()
	switch {
	case isComplete:
		for _, constant := range s.Prologue {
			checks += "_ = " + s.variable(constant.Var) + "\n"
		}
	case source != nil:
		add("", source())
	}
	return checks + strings.Join(branches, " else ") + "\n"
}

// runs is the condition that the active back end is one of a version's, and that the input is long enough for it.
func (s *site) runs(v *choose.Version) string {
	var leasts []int
	sets := map[int][]string{}
	for _, name := range v.Sets {
		least := 0
		if v.Length != nil && !v.OwnGo && s.Kind != region.Iterations && v.Length.Least[name] > 1 {
			least = v.Length.Least[name]
		}
		if sets[least] == nil {
			leasts = append(leasts, least)
		}
		sets[least] = append(sets[least], s.support(strings.ToUpper(name)))
	}
	tests := terse.Map(leasts, func(least int) string {
		test := s.support("Runs") + "(" + strings.Join(sets[least], "|") + ")"
		if least > 0 {
			test += fmt.Sprintf(" && %s >= %d", s.expand(v.Code, v.Length.Expr), least)
		}
		return test
	})
	return terse.If(len(tests) == 1, tests[0], "("+strings.Join(tests, " || ")+")")
}

// isLarge is the condition, if there is one, that the arguments give assembly enough to do.
func (s *site) isLarge(v *choose.Version) string {
	if test := s.expand(v.Code, v.SizeTest); test != "" {
		return "(" + test + ")"
	}
	return ""
}

// nameOf returns the name of the routine of a version.
func (s *site) nameOf(v *choose.Version) string {
	if name, ok := s.versions[v]; ok {
		return name
	}
	name := "lanes" + strings.ReplaceAll(title(s.kernel.FullName()), ".", "")
	name += map[region.Kind]string{region.Loop: "Loop", region.Iterations: "Loop", region.Chunk: "Loop", region.Call: "Call", region.Run: "Run"}[s.Kind]
	for _, param := range s.TypeParams {
		if basic, ok := v.Instance[param.Index()].(*types.Basic); ok {
			name += title(basic.Name())
		}
	}
	s.versions[v] = s.names.Declare(name)
	return s.versions[v]
}

// isGeneric reports whether a type depends on the kernel's type parameters.
func isGeneric(t types.Type) bool {
	return slices.ContainsFunc(slices.Collect(region.Components(t)), func(part types.Type) bool { return is[*types.TypeParam](part) })
}

// operandType is the type of the expression that a call passes for a parameter of portable code.
func operandType(operand front.Operand, p ir.Parameter) types.Type {
	var t types.Type
	if operand.Output != nil {
		t = operand.Output.Type
	} else {
		t = operand.Var.Type()
	}
	if p.Expr[0] == '&' {
		return types.NewPointer(t)
	}
	return t
}

var placeholder = regexp.MustCompile(`\$\d+`)

// expand spells the operands in an expression of a parameter. Numbers and strings get the types that the code has for them.
func (s *site) expand(code *front.Code, expr string) string {
	return placeholder.ReplaceAllStringFunc(expr, func(word string) string {
		i, _ := strconv.Atoi(word[1:])
		operand, p := code.Operands[i], code.Params[i]
		if operand.Output != nil {
			return s.places[operand.Output]
		}
		switch name, t := s.variable(operand.Var), operandType(operand, p); {
		case region.IsString(t) && t != types.Typ[types.String]:
			return "string(" + name + ")"
		case p.Type.Kind != ir.Ref && isGeneric(t):
			return fmt.Sprintf("%s[%v](%s)", s.support("As"), p.Type, name)
		default:
			return name
		}
	})
}

func (s *site) callAssembly(name string, v *choose.Version, finish func(outputs) string) string {
	if !slices.ContainsFunc(s.routines, func(r *routine) bool { return r.name == name }) {
		s.routines = append(s.routines, &routine{name, s.kernel.Name, v})
	}
	return s.invoke(name, v, v.Results, finish, func() string { return s.expand(v.Code, emit.Arguments(v.Params)) })
}

func (s *site) callPortable(stem string, v *choose.Version, finish func(outputs) string) string {
	if s.portables[v] == "" {
		s.portables[v] = s.names.Declare(stem + "Go")
		s.pending = append(s.pending, func() string {
			return fmt.Sprintf("\n// %s is %s in plain Go.\n%s", s.portables[v], stem, s.portable.Func(s.portables[v], v.Portable))
		})
	}
	return s.invoke(s.portables[v], v, v.Portable.Results, finish, func() string {
		var args []string
		for i, p := range v.Code.Params {
			arg, t := s.expand(v.Code, p.Expr), operandType(v.Code.Operands[i], p)
			switch wanted := p.Go; {
			case p.Type.Kind != ir.Ref && t.String() != p.Type.String():
				arg = fmt.Sprintf("%v(%s)", p.Type, arg)
			case p.Type.Kind != ir.Ref:
			case region.IsString(t) && wanted != types.Typ[types.String],
				!region.IsString(t) && (!types.Identical(t, wanted) || !s.names.CanName(t)):
				arg = fmt.Sprintf("%s[%s](%s)", s.support("As"), s.names.Type(wanted), arg)
			}
			args = append(args, arg)
		}
		return list(args)
	})
}

// invoke calls a function that returns the outputs which are scalars, and writes the others through pointers.
func (s *site) invoke(name string, v *choose.Version, results []ir.Type, finish func(outputs) string, arguments func() string) string {
	var declarations string
	var returned []string
	values := outputs{}
	for _, o := range s.Outputs {
		if !slices.Contains(v.Code.Operands, front.Operand{Output: o}) {
			returned = append(returned, s.temporary(o))
			values[o] = s.convert(o, returned[len(returned)-1], results[len(returned)-1])
			continue
		}
		switch {
		case s.Kind == region.Body:
		case o.Role == region.Carried:
			s.places[o] = s.temporary(o)
			declarations += s.places[o] + " := " + s.variable(o.Var) + "\n"
		default:
			s.places[o] = s.temporary(o)
			declarations += "var " + s.places[o] + " " + s.spell(o.Type) + "\n"
		}
		values[o] = s.places[o]
	}
	call := name + "(" + arguments() + ")\n"
	if returned != nil {
		call = list(returned) + " := " + call
	}
	return declarations + s.mark(s.Pos()) + call + finish(values)
}

// temporary returns the name of the variable that receives an output from a call.
func (s *site) temporary(o *region.Output) string {
	if s.temporaries[o] == "" {
		hint := map[region.Role]string{region.Code: "exit", region.Turns: "ran", region.Low: "low", region.High: "high", region.Result: "r"}[o.Role]
		if hint == "" {
			hint = "new" + title(o.Var.Name())
		}
		s.temporaries[o] = s.scope.Declare(hint)
	}
	return s.temporaries[o]
}

// convert gives a scalar that a call has returned the type of its output.
func (s *site) convert(o *region.Output, value string, have ir.Type) string {
	switch {
	case o.Role == region.Code || o.Role == region.Low || o.Role == region.High || o.Type.String() == have.String():
		return value
	case is[*types.TypeParam](types.Unalias(o.Type)):
		return fmt.Sprintf("%s[%s](%s)", s.support("As"), s.spell(o.Type), value)
	case have.Kind == ir.Bool:
		return value + " == true"
	case o.Nameless:
		return fmt.Sprintf("%s(%s, %s)", s.support("Set"), s.variable(o.Var), value)
	}
	return s.spell(o.Type) + "(" + value + ")"
}

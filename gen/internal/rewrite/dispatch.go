package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target/generic"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A routine is the assembly of one version of a region. In each build, a Go function of its name calls that.
type routine struct {
	name, kernel string
	*choose.Version
}

// results returns the names of what the assembly returns: the region's own results, and those that report a fault.
func (r *routine) results() (own, fault []string) {
	for i := range r.Results {
		own = append(own, fmt.Sprint("r", i))
	}
	if len(r.Faults) > 0 {
		return own[:len(own)-3], []string{"fault", "got", "limit"}
	}
	return own, nil
}

func (f *file) signature(r *routine) (params, results string) {
	own, _ := r.results()
	params = list(terse.Map(r.Params, func(p ir.Parameter) string {
		if p.Type.Kind == ir.Ptr {
			return p.Name + " " + f.names.Qualify("unsafe", "Pointer")
		}
		return p.Name + " " + p.Type.String()
	}))
	for i := range own {
		own[i] += " " + r.Results[i].String()
	}
	return "(" + params + ")", "(" + list(own) + ")"
}

// absent is the function for a build in which nothing calls it.
func (f *file) absent(r *routine) string {
	params, results := f.signature(r)
	return fmt.Sprintf("\n// %s is never called, as this build has no assembly for it.\nfunc %[1]s%s %s { return }\n", r.name, params, results)
}

// dispatcher puts the assembly for an architecture into its file, and returns the function that
// picks among it. That calls directly, so that no argument escapes.
func (f *file) dispatcher(r *routine, assembly *emit.Assembly, arch string) string {
	gaining := slices.DeleteFunc(slices.Clone(r.Routines), func(code *emit.Routine) bool { return !slices.Contains(r.Sets, code.Traits.Name) })
	choices := assembly.AddChoices(arch, gaining, func(suffix string) string { return f.names.Declare(r.name + suffix) })
	if choices == nil {
		return f.absent(r)
	}
	own, fault := r.results()
	receivers := terse.If(len(r.Results) == 0, "", list(slices.Concat(own, fault))+" = ")
	var branches []string
	for i, choice := range choices {
		var set, feature string
		if choice.Traits.Name != choices[len(choices)-1].Traits.Name {
			set = f.support("Runs") + "(" + f.support(strings.ToUpper(choice.Traits.Name)) + ")"
		}
		if choice.Traits.Needs != "" {
			feature = f.names.Qualify(gofile.Backend, choice.Traits.Needs) + "()"
		}
		call := fmt.Sprintf("%s%s(%s)\n", receivers, choice.Symbol, list(terse.Map(r.Params, func(p ir.Parameter) string { return p.Name })))
		if len(choices) > 1 {
			call = terse.If(i == len(choices)-1, "", "if "+all(set, feature)) + " {\n" + call + "}"
		}
		branches = append(branches, call)
	}
	body, raiser := strings.TrimSuffix(strings.Join(branches, " else "), "\n")+"\n", ""
	if fault != nil {
		name := r.raiserName(f)
		body = fmt.Sprintf("var %s int64\n%sif %s != 0 {\n%s(%[1]s)\n}\n", list(fault), body, fault[0], name)
		raiser = f.raiser(r, name)
	}
	params, results := f.signature(r)
	// Go inlines a function literal that is called once at ten times its usual limit.
	return fmt.Sprintf("\n// %s runs the assembly of %s that suits the machine best.\nfunc %[1]s%[3]s %s {\n%sfunc() %[4]s {\n%[6]s%s}()\n}\n%s",
		r.name, r.kernel, params, results, terse.If(len(own) == 0, "", "return "), body, terse.If(len(own) == 0, "", "return "+list(own)+"\n"), raiser)
}

func (r *routine) raiserName(f *file) string {
	if f.raisers[r] == "" {
		f.raisers[r] = f.names.Declare(r.name + "Panic")
	}
	return f.raisers[r]
}

// raiser is the function that turns a routine's fault into the source's panic, at the source's line.
func (f *file) raiser(r *routine, name string) string {
	var out strings.Builder
	_, fault := r.results()
	fmt.Fprintf(&out, "\n// %s raises the panic that %s has ended in.\n//\n//go:noinline\n", name, r.name)
	fmt.Fprintf(&out, "func %s(%s int64) {\nswitch %s {\n", name, list(fault), fault[0])
	for i, cause := range r.Faults {
		fmt.Fprintf(&out, "case %d:\n%s%s\n", i+1, f.mark(cause.Pos), generic.Panic(f.names, cause, fault[1], fault[2]))
	}
	return out.String() + "}\n}" + ownLines
}

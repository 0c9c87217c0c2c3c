package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/intrinsic"
)

// A kernel is a function's loop for one choice of types.
type kernel struct {
	*emit.Compiled
	Name     string // of its entry point
	function *function
	elems    []intrinsic.Elem  // one for each type parameter
	serves   []intrinsic.Types // likewise: the types that it stands for
}

// instantiate makes the kernels of each function, and returns them all.
func instantiate(functions []*function) (all []*kernel) {
	for _, f := range functions {
		if f.twin != nil {
			continue
		}
		for _, elems := range combinations(f.TypeParams) {
			k := f.kernelFor(f.standIns(elems))
			for i, e := range elems {
				k.serves[i] |= 1 << e
			}
		}
		all = append(all, f.kernels...)
	}
	return all
}

// combinations lists every way to give each parameter a type.
func combinations(params []typeParam) (all [][]intrinsic.Elem) {
	if len(params) == 0 {
		return [][]intrinsic.Elem{nil}
	}
	for _, e := range params[0].types.Elems() {
		for _, rest := range combinations(params[1:]) {
			all = append(all, append([]intrinsic.Elem{e}, rest...))
		}
	}
	return all
}

// standIns returns the types whose kernel gives the same bits as one for elems would.
func (f *function) standIns(elems []intrinsic.Elem) []intrinsic.Elem {
	if f.Op == "Convert" && !elems[0].IsFloat() && !elems[1].IsFloat() {
		// Integers wrap, so only the sign of one that grows matters.
		if to, from := elems[0], elems[1]; from.Size() < to.Size() {
			return []intrinsic.Elem{to.Unsigned(), from}
		}
		return terse.Map(elems, intrinsic.Elem.Unsigned)
	}
	elems = slices.Clone(elems)
	for i, e := range elems {
		if f.TypeParams[i].shared.Has(e) {
			elems[i] = e.Unsigned()
		}
	}
	return elems
}

// kernelFor returns f's kernel for elems, which it adds if that is new.
func (f *function) kernelFor(elems []intrinsic.Elem) *kernel {
	if i := slices.IndexFunc(f.kernels, func(k *kernel) bool { return slices.Equal(k.elems, elems) }); i >= 0 {
		return f.kernels[i]
	}
	var suffix string
	for i, e := range elems {
		if len(f.TypeParams[i].types.Elems()) > 1 {
			suffix += title(e.String())
		}
	}
	name := untitle(f.Name) + cmp.Or(suffix, "Kernel")
	k := &kernel{Name: name, function: f, elems: elems, serves: make([]intrinsic.Types, len(elems))}
	f.kernels = append(f.kernels, k)
	return k
}

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func untitle(word string) string { return strings.ToLower(word[:1]) + word[1:] }

// Source returns the declaration that is compiled, without its name.
func (k *kernel) Source() string {
	var pairs []string
	for i, p := range k.function.TypeParams {
		pairs = append(pairs, p.Name, k.elems[i].String())
	}
	concrete := func(v variable) variable {
		if v.Type == "int" {
			return variable{v.Name, "int64"} // as assembly has it, so that the fallback can take its place
		}
		return variable{v.Name, strings.NewReplacer(pairs...).Replace(v.Type)}
	}
	results := terse.Map(k.function.Results, concrete)
	if k.function.Divisor != "" {
		results = []variable{{Type: "int64"}}
	}
	return "(" + list(terse.Map(k.function.Params, concrete)) + ") (" + list(results) + ") {\n" + k.function.body(k.elems) + "\n}"
}

package region

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/synth"
)

// A draft is a region whose boundary is being worked out.
type draft struct {
	*finder
	*Region
	code     []ast.Node                // what assembly would run
	extent   []ast.Node                // what is declared within these is the region's own
	site     token.Pos                 // where Go would call it
	rooms    map[*types.Var]*types.Var // see [draft.firstRoom]
	obstacle string
}

func (f *finder) newDraft(kind Kind, nodes ...ast.Node) *draft {
	return &draft{
		finder: f, Region: &Region{Kind: kind, Nodes: nodes, Ends: true},
		code: nodes, extent: nodes, site: nodes[0].Pos(), rooms: map[*types.Var]*types.Var{},
	}
}

func (d *draft) refuse(format string, args ...any) {
	if d.obstacle == "" {
		d.obstacle = fmt.Sprintf(format, args...)
	}
}

func anyHolds(nodes []ast.Node, pos token.Pos) bool {
	return slices.ContainsFunc(nodes, func(node ast.Node) bool { return holds(node, pos) })
}

func (d *draft) declares(obj types.Object) bool { return anyHolds(d.extent, obj.Pos()) }

func (d *draft) output(role Role, t types.Type, v *types.Var) *Output {
	o := &Output{role, t, v, role == Carried && !d.canSpell(t), synth.Var(fmt.Sprint("r", len(d.Outputs)), t)}
	d.Outputs = append(d.Outputs, o)
	return o
}

// freeVariables returns those that the region uses and does not declare. It takes
// the ones that always hold a constant or a function literal into the prologue.
func (d *draft) freeVariables() (free []*types.Var) {
	seen := map[*types.Var]bool{}
	for i := 0; i < len(d.code); i++ {
		for node := range ast.Preorder(d.code[i]) {
			id, _ := node.(*ast.Ident)
			v := d.local(id)
			if v == nil || seen[v] || d.declares(v) {
				continue
			}
			seen[v] = true
			if value := d.constant(v); value != nil {
				d.Prologue = append(d.Prologue, Constant{v, value})
				d.code, d.extent = append(slices.Clip(d.code), value), append(slices.Clip(d.extent), value)
			} else {
				free = append(free, v)
			}
		}
	}
	slices.SortFunc(d.Prologue, func(a, b Constant) int { return int(a.Pos() - b.Pos()) })
	slices.SortStableFunc(free, func(a, b *types.Var) int { return int(a.Pos() - b.Pos()) })
	return free
}

// takeVariables decides how each variable from outside gets in, and whether it comes out again.
func (d *draft) takeVariables() {
	for _, v := range d.freeVariables() {
		if !d.isVisible(v) {
			d.refuse("another variable hides %s, which a function literal that it calls uses", v.Name())
		}
		if d.hasInferredType(v) {
			d.Inferred = append(d.Inferred, v)
		}
		changed, reslicedOnly := false, is[*types.Slice](v.Type()) || IsString(v.Type())
		for _, m := range d.mentions[v] {
			if (m.writes || m.addresses) && anyHolds(d.code, m.pos) {
				changed, reslicedOnly = true, reslicedOnly && m.reslices
			}
		}
		shared := d.isPointedTo(v) || changed && d.showsAfterPanic(v)
		switch {
		case shared || !d.fitsInRegisters(v):
			d.References = append(d.References, Reference{v, !shared})
		case !changed || !d.isLiveAfter(v):
			d.Values = append(d.Values, v)
		case isPlain(v.Type()):
			d.Values = append(d.Values, v)
			d.output(Carried, v.Type(), v)
		case reslicedOnly:
			d.Values = append(d.Values, v)
			d.output(Low, intType, v)
			d.output(High, intType, v)
		default:
			d.References = append(d.References, Reference{v, true})
		}
	}
}

// hasInferredType reports whether v takes its type from something that the kernel does not declare.
func (d *draft) hasInferredType(v *types.Var) bool {
	if !d.inferred[v] || !d.canSpell(v.Type()) {
		return false
	}
	switch core := Core(v.Type()).(type) {
	case *types.Slice, *types.Pointer, *types.Array:
		return true
	case *types.Basic:
		return core.Info()&types.IsNumeric != 0
	}
	return false
}

var intType = types.Typ[types.Int]

func (d *draft) isVisible(obj types.Object) bool {
	_, found := d.pkg.Types.Scope().Innermost(d.site).LookupParent(obj.Name(), d.site)
	return found == obj
}

// inGo reports whether the Go compiler builds the code at pos, even when the region is in use.
func (d *draft) inGo(pos token.Pos) bool { return d.Kind == Iterations || !anyHolds(d.code, pos) }

func (d *draft) isPointedTo(v *types.Var) bool {
	return slices.ContainsFunc(d.mentions[v], func(m mention) bool {
		return m.addresses && (d.inGo(m.pos) || !anyHolds(d.Nodes, m.pos))
	})
}

// showsAfterPanic reports whether anything can read v after a panic has ended the region, which then hands nothing back.
func (d *draft) showsAfterPanic(v *types.Var) bool {
	function := d.function()
	if !holds(function, v.Pos()) || v.Kind() == types.ResultVar && d.mayRecover(function) {
		return true
	}
	return slices.ContainsFunc(d.mentions[v], func(m mention) bool {
		// A literal of the prologue does no harm, as long as no other code gets hold of it.
		for _, c := range d.Prologue {
			if holds(c.Value, m.pos) {
				return slices.ContainsFunc(d.mentions[c.Var], func(use mention) bool { return (!use.calls || use.captures) && d.inGo(use.pos) })
			}
		}
		return m.captures && d.inGo(m.pos)
	})
}

// function is the innermost one around the region.
func (d *draft) function() ast.Node {
	for _, node := range slices.Backward(d.around) {
		if LoopOf(node) == nil {
			return node
		}
	}
	panic("a region lies in no function")
}

// mostInRegisters is the longest array of which a region takes a copy.
const mostInRegisters = 64

func (d *draft) fitsInRegisters(v *types.Var) bool {
	n := longestArray(v.Type())
	return n == 0 || n <= mostInRegisters && d.Kind != Iterations
}

// isLiveAfter reports whether the value that the region leaves in v may be read.
func (d *draft) isLiveAfter(v *types.Var) bool {
	if d.Kind == Iterations || d.Kind == Call || d.Kind == Chunk || v.Kind() == types.ResultVar || len(d.jumpedTo) > 0 {
		return true
	}
	repeats := func(loop ast.Node) bool { return LoopOf(loop) != nil && !holds(BodyOf(loop.(ast.Stmt)), v.Pos()) }
	end := d.Nodes[len(d.Nodes)-1].End()
	return slices.ContainsFunc(d.around, repeats) || slices.ContainsFunc(d.mentions[v], func(m mention) bool {
		return m.pos >= end || m.captures || slices.ContainsFunc(d.Exits, func(e Exit) bool { return holds(e, m.pos) })
	})
}

// canSpell reports whether Go code at the region's place can write the type t.
func (d *draft) canSpell(t types.Type) bool {
	for part := range Components(t) {
		switch part := part.(type) {
		case interface{ Obj() *types.TypeName }:
			if obj := part.Obj(); IsLocal(obj) && !d.isVisible(obj) || !IsLocal(obj) && !d.pkg.CanRefer(obj) {
				return false
			}
		case *types.Struct:
			if slices.ContainsFunc(slices.Collect(part.Fields()), func(f *types.Var) bool { return !d.pkg.CanRefer(f) }) {
				return false
			}
		}
	}
	return true
}

func (d *draft) canHandOut(t types.Type) bool {
	return isPlain(t) && longestArray(t) <= mostInRegisters && d.canSpell(t)
}

// findTypeParams sets those on which the region's code depends, with those that their constraints mention.
func (d *draft) findTypeParams(also ...types.Type) {
	params := TypeParams(d.kernel)
	if len(params) == 0 {
		return
	}
	work, seen := also, map[types.Type]bool{}
	for _, root := range d.Code() {
		for node := range ast.Preorder(root) {
			if x, ok := node.(ast.Expr); ok && d.TypeOf(x) != nil {
				work = append(work, d.TypeOf(x))
			}
		}
	}
	for ; len(work) > 0; work = work[1:] {
		for part := range Components(work[0]) {
			if named, ok := part.(interface{ Obj() *types.TypeName }); ok && !seen[part] && IsLocal(named.Obj()) {
				seen[part], work = true, append(work, Core(part))
			}
		}
	}
	d.TypeParams = slices.DeleteFunc(params, func(param *types.TypeParam) bool { return !seen[param] })
}

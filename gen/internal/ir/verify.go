package ir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/terse"
)

// Verify reports the first fault that it finds in the form of a clean function.
func (f *Func) Verify() error {
	dom := f.Dominators()
	defined := make([]bool, f.NumValues)
	for _, b := range f.Blocks {
		reaches := func(v *Value, user *Block) bool { return defined[v.ID] && dom.Dominates(v.Block, user) }
		for i, v := range b.Values {
			var err error
			switch {
			case v.Block != b:
				err = errors.New("is in the wrong block")
			case v.Op == Phi && (len(v.Args) != len(b.Preds) || i > 0 && b.Values[i-1].Op != Phi):
				err = errors.New("is a misplaced or incomplete Phi")
			case v.Op != Phi && slices.ContainsFunc(v.Args, func(arg *Value) bool { return !reaches(arg, b) }):
				err = errors.New("has an operand that does not reach it")
			case !v.wellTyped():
				err = errors.New("is ill-typed")
			}
			if err != nil {
				return fmt.Errorf("%s: %s %w", f.Name, v.Describe(), err)
			}
			defined[v.ID] = true
		}
		needed := slices.Clone(b.Controls)
		for _, succ := range b.Succs {
			if !slices.Contains(succ.Preds, b) {
				return fmt.Errorf("%s: %v is missing from the Preds of %v", f.Name, b, succ)
			}
			for _, phi := range succ.Phis() {
				if len(phi.Args) == len(succ.Preds) {
					needed = append(needed, phi.Incoming(b))
				}
			}
		}
		if i := slices.IndexFunc(needed, func(v *Value) bool { return !reaches(v, b) }); i >= 0 {
			return fmt.Errorf("%s: %v does not reach the end of %v", f.Name, needed[i], b)
		}
		if !b.endsWell() {
			return fmt.Errorf("%s: %v has a malformed exit", f.Name, b)
		}
	}
	return nil
}

func (b *Block) endsWell() bool {
	switch b.Exit {
	case Jump:
		return len(b.Succs) == 1
	case Branch:
		return len(b.Succs) == 2 && b.Succs[0] != b.Succs[1] && b.Controls[0].Type == Bool.Scalar()
	}
	return len(b.Succs) == 0 && slices.EqualFunc(b.Controls, b.Func.Results, func(v *Value, t Type) bool { return v.Type == t })
}

func (v *Value) wellTyped() bool {
	all := func(args []*Value, t Type) bool {
		return !slices.ContainsFunc(args, func(arg *Value) bool { return arg.Type != t })
	}
	switch {
	case v.Op == Const:
		return len(v.Bits) == 1 || len(v.Bits) == v.Type.Lanes
	case v.Op == Select:
		return v.Args[0].Type.Lanes == v.Type.Lanes && all(v.Args[1:], v.Type)
	case v.Op == Convert || v.Op == Saturate || v.IsDerived():
		return v.Args[0].Type.Lanes == v.Type.Lanes
	case v.Op.Is(Compares):
		return v.Args[0].Type.Lanes == v.Type.Lanes && all(v.Args, v.Args[0].Type)
	case v.Op.Is(LaneWise) || v.Op == Phi:
		return all(v.Args, v.Type)
	case v.Op == Bitcast || v.Op == AddGroups || v.Op == MulAddGroups:
		return v.Args[0].Type.Size() == v.Type.Size() && v.Args[0].Type.IsVector() == v.Type.IsVector()
	case v.Op == Splat:
		return v.Type.IsVector() && all(v.Args, v.Kind().Scalar())
	case v.Op == Shuffle:
		lanes := 0
		for _, arg := range v.Args {
			if lanes += arg.Type.Lanes; arg.Kind() != v.Kind() {
				return false
			}
		}
		return len(v.Index) == v.Type.Lanes && slices.Max(v.Index) < lanes
	case v.Op == AddPtr:
		return v.Args[0].Kind() == Ptr && v.Args[1].Type == Int64.Scalar()
	case v.Op.Is(Reads | Writes):
		return v.Args[0].Kind() == terse.If(v.Block.Func.Portable, Ref, Ptr)
	}
	return true
}

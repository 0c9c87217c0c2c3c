package compile

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
)

// separateAnchors gives a parameter of its own to each copy that passes have
// made of an Anchor, since the copies can be live at once.
func separateAnchors(params []ir.Parameter, funcs []*ir.Func) []ir.Parameter {
	own := len(params)
	for _, f := range funcs {
		taken, next := map[int]bool{}, own
		for v := range f.Values {
			if v.Op != ir.Anchor {
				continue
			}
			if taken[v.Int] {
				if next == len(params) {
					// The first Anchor's name is unique, and no other name extends it.
					spare := params[v.Int]
					spare.Name = fmt.Sprintf("%s_%d", spare.Name, next)
					params = append(params, spare)
				}
				v.Int, next = next, next+1
			}
			taken[v.Int] = true
		}
	}
	return params
}

// dropUnusedParams removes the parameters that no target reads.
func dropUnusedParams(params []ir.Parameter, funcs []*ir.Func) (kept []ir.Parameter) {
	var users []*ir.Value
	used := make([]bool, len(params))
	for _, f := range funcs {
		for v := range f.Values {
			if v.Op == ir.Param || v.Op == ir.Anchor {
				users, used[v.Int] = append(users, v), true
			}
		}
	}
	place := make([]int, len(params))
	for i, p := range params {
		if place[i] = len(kept); used[i] {
			kept = append(kept, p)
		}
	}
	for _, v := range users {
		v.Int = place[v.Int]
	}
	for _, f := range funcs {
		f.Params = kept
	}
	return kept
}

package main

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// A kernel is a user's loop over one operation.
type kernel struct {
	row
	Name, Source string
}

// kernelCases gives each lane-wise operation a kernel. Unless every is set, the
// element types take turns, since all of them would be too much assembly to commit.
func kernelCases(every bool) []kernel {
	var all []kernel
	for _, f := range offered(intrinsic.InLanes) {
		if !f.LaneWise() || f.Variant != f.Name {
			continue
		}
		elems := f.Types.Elems()
		if !every {
			elems = elems[f.ID%len(elems):][:1]
		}
		for _, e := range elems {
			outputs, outputType := f.destination(), e.String()
			switch f.Result {
			case intrinsic.Bool:
				outputType = "bool"
			case intrinsic.Pair:
				outputs += ", second"
			}
			name, args := f.Name+title(e.String()), strings.Join(f.args, ", ")
			source := fmt.Sprintf("func loop%s(%s []%s, %s []%s) {\nfor i := range a {\n%s[i] = %s\n}\n}",
				name, outputs, outputType, args, e, strings.ReplaceAll(outputs, ",", "[i],"), f.Expr(e, f.elements()...))
			bind := instance{from: e}.concrete(f.bind("", "", fmt.Sprintf("%s(%s, %s)", name, outputs, args)))
			all = append(all, kernel{row{Op: f.Name, Type: e.String(), Entrants: []entrant{{Role: "Ours", Bind: bind}}}, name, source})
		}
	}
	return all
}

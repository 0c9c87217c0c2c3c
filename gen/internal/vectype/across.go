package vectype

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// reductions returns the methods that combine all of r's lanes.
func (r *ref) reductions() []method {
	lanes := r.Each("a.%[2]s")
	reduction := func(name, params, expr string, operands ...string) method {
		m := returning(r.Elem, expr)
		// A reduction stores no vector, so plain Go keeps up for longer than callsSlices reckons.
		if r.Lanes > 8 && r.Lanes*row(name).Cost > 16 {
			m = returning(r.Elem, fmt.Sprintf("lanes.%s(%s)", name, strings.Join(operands, ", ")))
			m.NoInline = true
		}
		return m.named(name, describe(name), params)
	}
	products := r.mapLanes(func(i int) string { return r.product(r.lane("a", i), r.lane("b", i)) })
	a, b := r.Slice("a"), r.Slice("b")
	return []method{
		reduction("Sum", "", r.fold(lanes, sum), a),
		reduction("Product", "", r.fold(lanes, r.product), a),
		reduction("ReduceMin", "", "min("+strings.Join(lanes, ", ")+")", a),
		reduction("ReduceMax", "", "max("+strings.Join(lanes, ", ")+")", a),
		reduction("Dot", "b "+r.String(), r.fold(products, sum), a, b),
	}
}

func sum(x, y string) string { return x + " + " + grouped(y, '+') }

func (r *ref) product(x, y string) string { return row("Mul").Expr(r.Elem, x, grouped(y, '*')) }

// grouped puts expr in parentheses if it has the operator op outside any.
func grouped(expr string, op rune) string {
	depth := 0
	for _, c := range expr {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == op && depth == 0:
			return "(" + expr + ")"
		}
	}
	return expr
}

// fold combines terms in the one order that Lanes uses for float reductions:
// whole blocks of 256 bytes go to as many partial results as a block has lanes,
// whole blocks of 8 terms to 8 others, and the rest are taken in turn.
func (r *ref) fold(terms []string, op func(x, y string) string) string {
	combine := func(x, y string) string {
		if x == "" || y == "" { // an unused partial result
			return x + y
		}
		return op(x, y)
	}
	takeBlocks := func(n int) []string {
		partial := make([]string, n)
		for ; len(terms) >= n; terms = terms[n:] {
			for i := range partial {
				partial[i] = combine(partial[i], terms[i])
			}
		}
		return partial
	}
	halveTo := func(n int, partial []string) []string {
		for len(partial) > n {
			half := len(partial) / 2
			for i := range half {
				partial[i] = combine(partial[i], partial[i+half])
			}
			partial = partial[:half]
		}
		return partial
	}
	large := halveTo(8, takeBlocks(256/r.Elem.Size()))
	blocks := halveTo(1, append(large, takeBlocks(8)...))
	return combine(blocks[0], takeBlocks(1)[0])
}

// permutations returns the methods that move lanes to fixed places.
func (r *ref) permutations() []method {
	n := r.Lanes
	a := func(i int) string { return r.lane("a", i) }
	zipped := func(i int) string { return r.lane([]string{"a", "b"}[i%2], i/2) }
	cross := func(i int) string {
		if i == 3 {
			return "0"
		}
		j, k := (i+1)%3, (i+2)%3
		return r.product(a(j), r.lane("b", k)) + " - " + r.product(a(k), r.lane("b", j))
	}

	var methods []method
	for _, p := range []struct {
		name   string
		exists bool
		lanes  int
		lane   func(i int) string
	}{
		{"XY", n <= 4, 2, a},
		{"ZW", n == 4, 2, func(i int) string { return a(i + 2) }},
		{"XYZ", n == 3 || n == 4, 3, a},
		{"Cross", n == 3 || n == 4, n, cross},
		{"Reverse", true, n, func(i int) string { return a(n - 1 - i) }},
		{"Even", true, (n + 1) / 2, func(i int) string { return a(2 * i) }},
		{"Odd", true, n / 2, func(i int) string { return a(2*i + 1) }},
		{"InterleaveLo", true, n, zipped},
		{"InterleaveHi", true, n, func(i int) string { return zipped(n + i) }},
	} {
		if to := r.vector(r.Elem, p.lanes); p.exists && to != nil {
			methods = append(methods, r.literalMethod(row(p.name), to, p.lane))
		}
	}
	return methods
}

// widenings returns the methods that add adjacent lanes in a larger type.
func (r *ref) widenings() []method {
	var methods []method
	for _, w := range []struct {
		op    intrinsic.Record
		group int // how many lanes make one
	}{{row("AddPairsWide"), 2}, {row("DotProductPairs"), 2}, {row("DotProductQuads"), 4}} {
		if !w.op.Types.Has(r.Elem) || r.Lanes%w.group != 0 {
			continue
		}
		// Element types of one signedness are two apart for each doubling in size.
		to := r.vector(r.Elem+intrinsic.Elem(w.group), r.Lanes/w.group)
		if to == nil {
			continue
		}
		methods = append(methods, r.literalMethod(w.op, to, func(i int) string {
			terms := make([]string, w.group)
			for j := range terms {
				var factors []string
				for _, arg := range w.op.Args {
					factors = append(factors, fmt.Sprintf("%v(%s)", to.Elem, r.lane(arg.Name, i*w.group+j)))
				}
				terms[j] = strings.Join(factors, "*")
			}
			return strings.Join(terms, " + ")
		}))
	}
	return methods
}

// literalMethod returns the method for op, whose result is spelt lane by lane.
func (r *ref) literalMethod(op intrinsic.Record, to *ref, lane func(i int) string) method {
	var params []string
	for _, arg := range op.Args[1:] {
		params = append(params, arg.Name+" "+r.String())
	}
	return returning(to, to.Literal(to.mapLanes(lane))).named(op.Name, describe(op.Name), params...)
}

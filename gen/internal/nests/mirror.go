package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A nest that fills a triangle of a symmetric matrix often copies each result across the diagonal, as
// in "m[j][i] = m[i][j]". The copies fall outside the triangle, or on their own element, so their order does not matter.

// mirror is such a store. It is where the array's own store would be in row column+shift and column row-shift.
type mirror struct {
	*access
	shift int64
}

// findMirror takes a second store for a mirror, if it copies the first. It reports whether there is none, or one that is understood.
func (f *filling) findMirror(other *access) bool {
	if other == f.store {
		return true
	}
	if f.rows == none || f.terms == none || other.level == f.terms || other.kind() != f.store.kind() || f.resolve(other.Args[1]) != f.resolve(f.store.Args[1]) {
		return false
	}
	l := f.levels[f.columns]
	first, isConst := l.count.number()
	for _, shift := range []int64{-1, 0, 1} {
		isOneSide := l.slope < 0 && shift >= 0 || l.slope > 0 && isConst && first+shift <= 1
		if isOneSide && other.coincides(f.store.reflected(f.rows, f.columns, shift)) && (f.store.row == nil || !f.store.offset.levels().has(f.rows)) {
			f.mirror = &mirror{other, shift}
			return true
		}
	}
	return false
}

// reflected is an access with the turns of two levels exchanged, the first gaining a shift and the second losing it.
func (a access) reflected(first, second int, shift int64) *access {
	a.offset = a.offset.substitute(first, turnOf(first, 1).shifted(shift)).substitute(second, turnOf(second, 1).shifted(-shift))
	a.offset.strides[first], a.offset.strides[second] = a.offset.strides[second], a.offset.strides[first]
	if a.row != nil {
		a.row = a.row.reflected(first, second, shift)
	}
	return &a
}

// mainStore is the last store to the array, and the one that may be its mirror, or else the same again.
func (n *nest) mainStore() (main, other *access) {
	stores := slices.DeleteFunc(slices.Clone(n.accesses), func(a *access) bool { return a.Op != ir.Store })
	if len(stores) == 0 {
		return nil, nil
	}
	main, other = stores[max(len(stores)-2, 0)], stores[len(stores)-1]
	switch {
	case main.coincides(other):
		return other, other
	case other.steps(other.level, 1) && main == n.accesses[len(n.accesses)-2]:
		return other, main
	}
	return main, other
}

// writeMirror copies some columns of an element across the diagonal, one by one.
func (w *writer) writeMirror(e *element, columns span) {
	b, x := w.b, e.vector(w.store.Args[1])
	results := buffer{b, b.Local("results", x.Type.Size()), e.at[w.columns], []ir.Type{x.Kind().Scalar()}}
	b.Op(ir.Store, results.start, x)
	w.loop(w.columns, columns, 1, func(column *ir.Value) {
		b.Op(ir.Store, w.element(e.at.with(w.columns, column), 0).address(w.mirror.access, 0), results.load(column)[0])
	}).Brief = true
}

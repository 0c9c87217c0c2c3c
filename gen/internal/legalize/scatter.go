package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// scatter lowers an old Scatter. It stores the lanes in order, so that the last one wins.
func (l *lowering) scatter(v *ir.Value) {
	address, w, indices := l.scalar(v.Args[0]), l.data(v.Args[1]), l.data(v.Args[2])
	step := w.kind().Vector(min(w.per(), indices.per()))
	if l.can(ir.Scatter, ir.Type{}, v.Aux, pointer, step, step.With(indices.kind())) {
		w, indices = l.regroup(w, step.Lanes), l.regroup(indices, step.Lanes)
		for p := range w.parts {
			// The padding repeats the last lane.
			from := func(i int) int { return min(i, w.live(p)-1) }
			l.emit(ir.Scatter, ir.Type{}, v.Aux, address, l.shuffle(step.Lanes, from, w.parts[p]), l.shuffle(step.Lanes, from, indices.parts[p]))
		}
		return
	}
	l.wentLaneByLane = true
	// The stores may change memory that the operands came from, so no lane is read from there again.
	l.quietSince = l.b.Block.Func.NumValues
	lane, index := l.laneReader("scattered", w), l.laneReader("indices", l.data(unextended(v.Args[2])))
	for i := range w.lanes {
		l.write(ir.Store, l.b.Op(ir.AddPtr, address, l.times(l.to(ir.Int64, index(i)), v.Int)), lane(i))
	}
}

package trial

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/lanes/lanes/internal/choice"
)

// checkedLength bounds the length at which rows are checked. Beyond it, a float32 sum in plain Go is too rough to judge by.
const checkedLength = 1 << 16

// Check runs each entrant once, and rejects those that panic or whose outputs
// differ from the plain loop's, or from ours if there is no plain loop.
func (r *Row) Check() {
	defer choice.Override(r.Backend)()
	x := &Operands{r.Setting, new(store)}
	x.N = min(x.N, checkedLength)

	runs, finishes := make([]Run, len(r.Entrants)), make([][]func(), len(r.Entrants))
	for i, e := range r.Entrants {
		otherWork := e.Role == Limit || e.Role == Even || e.Role == Plain && r.Is(Sensitive) && goFuses()
		if !otherWork {
			x.finish = nil
			runs[i], finishes[i] = e.Bind(x), x.finish
		}
	}
	judge := slices.IndexFunc(r.Entrants, func(e Entrant) bool { return e.Role == Plain })
	if judge < 0 || runs[judge] == nil {
		judge = 0
	}
	x.runOnce(runs[judge], finishes[judge])
	want := make([][]byte, len(x.buffers))
	for i, b := range x.buffers {
		want[i] = bytes.Clone(b.Bytes)
	}

	var kept []Entrant
	for i, e := range r.Entrants {
		if runs[i] != nil && i != judge {
			if err := x.try(runs[i], finishes[i], want); err != nil {
				r.Rejected = append(r.Rejected, Rejection{e.Role, e.Name, err.Error()})
				continue
			}
		}
		if e.Role == Ours && !r.Is(Allocates) {
			r.Allocated = x.allocates(runs[i])
		}
		kept = append(kept, e)
	}
	r.Entrants = kept
}

func (x *Operands) runOnce(run Run, finish []func()) {
	for _, b := range x.buffers {
		b.reset()
	}
	run(1)
	for _, f := range finish {
		f()
	}
}

func (x *Operands) try(run Run, finish []func(), want [][]byte) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	x.runOnce(run, finish)
	for i, b := range x.buffers {
		if !bytes.Equal(b.Bytes, want[i]) {
			err = errors.Join(err, b.compare(want[i]))
		}
	}
	return err
}

// allocates looks twice, since the count covers the whole process.
func (x *Operands) allocates(run Run) bool {
	for range 2 {
		var before, after runtime.MemStats
		x.restore()
		runtime.ReadMemStats(&before)
		run(1)
		runtime.ReadMemStats(&after)
		if after.Mallocs == before.Mallocs {
			return false
		}
	}
	return true
}

// tenth is a variable, so that goFuses is not folded.
var tenth = 0.1

func goFuses() bool { return tenth*10-1 != 0 }

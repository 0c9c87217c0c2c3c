package compile

import (
	"sync"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// Library knows the definitions of the derived operations. It is safe for concurrent use.
type Library interface {
	// Body is the portable, trusted code for one lane of v. It is the same
	// function each time, and callers do not change it.
	Body(v *ir.Value) (*ir.Func, error)
}

// prepared maps each portable definition to a function that readies it once.
var prepared sync.Map

func prepare(portable *ir.Func) (*widen.Body, error) {
	once, _ := prepared.LoadOrStore(portable, sync.OnceValues(func() (*widen.Body, error) {
		f := portable.Clone()
		if err := pass.Run(f, flattening, opt.Definition); err != nil {
			return nil, err
		}
		return widen.NewBody(f)
	}))
	return once.(func() (*widen.Body, error))()
}

// expandDerived replaces each derived operation that the target lacks by its definition.
func expandDerived(f *ir.Func, lib Library, t target.Target) (err error) {
	expand := func(b *ir.Builder, v *ir.Value) *ir.Value {
		if err != nil || !v.IsDerived() || t.Has(v) {
			return nil
		}
		var portable *ir.Func
		var body *widen.Body
		if portable, err = lib.Body(v); err == nil {
			body, err = prepare(portable)
		}
		if err != nil {
			return nil
		}
		return body.Expand(b, v)
	}
	for again := true; again; {
		again = f.Rewrite(expand)
	}
	return err
}

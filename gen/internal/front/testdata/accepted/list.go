package accepted

import "github.com/lanes/lanes/gen/internal/front/testdata/accepted/other"

// Sources has the source of each kernel, as the Go compiler builds it.
var Sources = map[string]any{
	"Saxpy":     saxpy,
	"Loops":     loops,
	"Labels":    labels,
	"Panics":    panics,
	"Helpers":   helpers,
	"Captured":  captured,
	"Iterators": iterators,
	"Static":    static,
	"Move":      move,
	"Fill":      fill,
	"Histogram": histogram,
	"Swap":      swap,
	"Copies":    copies,
	"Choose":    choose,
	"Tables":    tables,
	"Rows":      rows,
	"Reslices":  reslices,
	"Shifts":    shifts,
	"Bits":      bitTricks,
	"Exact":     exact,
	"Scalars":   scalars,
	"Least":     least,
	"Fields":    fields,
	"Views":     views,
	"Hex":       hex,
	"Moves":     moves,
	"Geometry":  geometry,
	"Widen":     widen,
	"Loads":     loads,
}

// Globals has the address of each variable that a kernel must be passed.
var Globals = map[string]any{"changed": &changed, "Gain": &other.Gain}

package flatten

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/lanes/lanes/gen/internal/ir"
)

// splitParams gives each word of a parameter a parameter of its own.
func (s *flattener) splitParams() {
	for _, p := range s.f.Params {
		part := func(suffix string, kind ir.Kind, format string) int {
			q := p
			q.Name, q.Type, q.Go, q.Expr = p.Name+"_"+suffix, kind.Scalar(), nil, fmt.Sprintf(format, p.Expr)
			return s.addParam(q)
		}
		var parts []int
		switch {
		case p.Type.Kind != ir.Ref:
			parts = []int{part("arg", sized(p.Type).Kind, "%s")}
		case words(p.Go) == 1:
			parts = []int{part("ptr", ir.Ptr, "unsafe.Pointer(%s)")}
		case words(p.Go) == 2:
			parts = []int{part("ptr", ir.Ptr, "unsafe.Pointer(unsafe.StringData(%s))"), part("len", ir.Int64, "len(%s)")}
		default:
			parts = []int{
				part("ptr", ir.Ptr, "unsafe.Pointer(unsafe.SliceData(%s))"),
				part("len", ir.Int64, "len(%s)"), part("cap", ir.Int64, "cap(%s)"),
			}
		}
		s.params = append(s.params, parts)
		switch ptr := &s.flat[parts[0]]; {
		case len(parts) > 1:
			ptr.Size, ptr.Len, ptr.Cap = int(elemSize(p.Go)), parts[1], parts[len(parts)-1]
		case p.Type.Kind == ir.Ref:
			ptr.Size = ir.Sizeof(p.Go.Underlying().(*types.Pointer).Elem())
		}
	}
}

// addParam returns the number of a new parameter. Its name has a suffix, so it
// is no register's, and is made ASCII for the sake of go vet.
func (s *flattener) addParam(p ir.Parameter) int {
	name := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return 'u'
		}
		return r
	}, p.Name)
	p.Name = name
	for n := 2; slices.ContainsFunc(s.flat, func(q ir.Parameter) bool { return q.Name == p.Name }); n++ {
		p.Name = fmt.Sprint(name, n)
	}
	s.flat = append(s.flat, p)
	return len(s.flat) - 1
}

// spare adds a pointer parameter that the wrapper passes nil for.
func (s *flattener) spare(name string) int {
	return s.addParam(ir.Parameter{Name: name + "_ptr", Type: ir.Ptr.Scalar(), Expr: "nil"})
}

// nilPointer is a parameter, since each Ptr needs a root.
func (s *flattener) nilPointer() *ir.Value {
	return s.Emit(ir.Param, ir.Ptr.Scalar(), ir.Aux{Int: s.spare("nil")})
}

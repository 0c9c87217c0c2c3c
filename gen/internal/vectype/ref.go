package vectype

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// maxNamedLanes is the widest type that has a constructor and accessors by lane.
const maxNamedLanes = 16

// A ref is a type as one package sees it. Its exported methods serve the templates.
type ref struct {
	Type
	pkg      *pkg
	imported bool // from vec
}

// String returns the name by which the package refers to r.
func (r *ref) String() string { return r.qualifier() + r.Type.String() }

func (r *ref) qualifier() string {
	if r.imported {
		return "vec."
	}
	return ""
}

// Marker returns the name of the method that [Of] looks for.
func (*ref) Marker() string { return marker }

// Label returns the quoted name of a function or method, for messages.
func (r *ref) Label(format string) string {
	return fmt.Sprintf("%q", r.pkg.name+"."+fmt.Sprintf(format, r))
}

// Mask returns the mask type of r's lane count.
func (r *ref) Mask() *ref { return r.pkg.find(r.mask()) }

// Twin returns the unsigned vector of r's shape.
func (r *ref) Twin() *ref { return r.pkg.find(r.twin()) }

// ByteTable returns the type of Lookup's table, or nil if r has no such method.
func (r *ref) ByteTable() *ref {
	if !row("Lookup").Types.Has(r.Elem) {
		return nil
	}
	return r.vector(intrinsic.Uint8, 16)
}

// vector returns another vector type, or nil if it does not exist.
func (r *ref) vector(e intrinsic.Elem, lanes int) *ref { return r.pkg.find(Type{Vector, e, lanes}) }

// Small reports whether r has the fields X, Y, Z and W.
func (r *ref) Small() bool { return r.Lanes <= 4 }

// Parts returns the types of the fields Lo and Hi.
func (r *ref) Parts() []*ref {
	lo, hi := r.Split()
	if r.imported {
		return []*ref{{lo, r.pkg, true}, {hi, r.pkg, true}}
	}
	return []*ref{r.pkg.find(lo), r.pkg.find(hi)}
}

// Each returns format applied to every lane. It may use %[1]d for the lane's
// index and %[2]s for its selector.
func (r *ref) Each(format string) []string {
	return r.mapLanes(func(i int) string { return fmt.Sprintf(format+"%.0[2]s", i, r.Selector(i)) })
}

// Named returns the selectors of the lanes that have accessors of their own.
func (r *ref) Named() []string {
	if r.Lanes > maxNamedLanes {
		return nil
	}
	return r.Each("%[2]s")
}

func (r *ref) mapLanes(f func(i int) string) []string {
	lanes := make([]string, r.Lanes)
	for i := range lanes {
		lanes[i] = f(i)
	}
	return lanes
}

// lane returns lane i of the variable v.
func (r *ref) lane(v string, i int) string { return v + "." + r.Selector(i) }

// Literal returns the composite literal with the given lanes.
func (r *ref) Literal(lanes []string) string {
	keys, fields := []string{"X", "Y", "Z", "W"}, lanes
	if !r.Small() {
		parts := r.Parts()
		keys = []string{"Lo", "Hi"}
		fields = []string{parts[0].Literal(lanes[:parts[0].Lanes]), parts[1].Literal(lanes[parts[0].Lanes:])}
	}
	elements := make([]string, len(fields))
	for i, field := range fields {
		elements[i] = field
		if r.imported { // go vet wants keys in another package's struct
			elements[i] = keys[i] + ": " + field
		}
	}
	const lineLimit = 100
	if line := strings.Join(elements, ", "); len(line) <= lineLimit {
		return r.String() + "{" + line + "}"
	}
	return r.String() + "{\n" + strings.Join(elements, ",\n") + ",\n}"
}

// Array returns an array literal of the lanes of some variables. Unlike their
// address, it leaves the variables in registers.
func (r *ref) Array(variables ...string) string {
	var lanes []string
	for _, v := range variables {
		lanes = append(lanes, r.Each(v+".%[2]s")...)
	}
	return fmt.Sprintf("[...]%v{%s}", r.Elem, strings.Join(lanes, ", "))
}

// Slice returns an expression for the lanes of the variable v, as a slice.
func (r *ref) Slice(v string) string {
	if r.imported {
		return fmt.Sprintf("(*[%d]%v)(unsafe.Pointer(&%s))[:]", r.Lanes, r.Elem, v)
	}
	return v + ".slice()"
}

// fromBits returns the call that makes a mask from an expression of type uint64.
func (r *ref) fromBits(expr string) string { return fmt.Sprintf("%vFromBits(%s)", r, expr) }

// Word returns the type of a mask's field.
func (r *ref) Word() string { return fmt.Sprint("uint", max(8, 1<<bits.Len(uint(r.Lanes-1)))) }

// AllSet returns the bits of a mask with every lane set.
func (r *ref) AllSet() string { return fmt.Sprintf("%#x", ^uint64(0)>>(64-r.Lanes)) }

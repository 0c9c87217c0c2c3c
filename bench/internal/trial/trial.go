// Package trial checks and times several ways to do one piece of work.
package trial

import (
	"fmt"
	"math"
	"slices"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/intrinsic"
)

// A Role is the part that an entrant plays, and a column of the report.
type Role string

// The roles, in the order of the columns.
const (
	Ours     Role = "ours"
	Plain    Role = "plain" // a loop in Go
	Peer     Role = "peer"  // another Go library
	Sleef    Role = "SLEEF"
	Clang    Role = "clang"
	Archsimd Role = "archsimd"
	Flat     Role = "flat"  // methods on a struct with a field for each lane
	Slice    Role = "slice" // our own slice function
	Even     Role = "n=64"  // ours on 64 elements
	Limit    Role = "limit" // the same loads and stores, with no other work
)

// Rivals are the roles that ours is compared with.
var Rivals = []Role{Plain, Peer, Sleef, Clang, Archsimd, Flat, Slice, Even, Limit}

// A Run does the work reps times. The loop is its own, so that no entrant pays
// for a call that a program would not make.
type Run func(reps int)

// An Entrant is one way to do the work of a case.
type Entrant struct {
	Role Role
	Name string // tells entrants of one role apart
	// Bind fetches the operands. It returns nil if the entrant cannot run on them.
	Bind func(*Operands) Run
}

// A Case is one piece of work.
type Case struct {
	Op, Type string
	Group    intrinsic.Group
	Traits   Traits
	Entrants []Entrant

	Length       int // if the case has one of its own
	Lanes, Bytes int // of the vector type, if the case is about one
}

// Traits is a set of facts about a case.
type Traits uint8

// The traits.
const (
	ElementWise Traits = 1 << iota // each result depends on one element of each input
	Reusable                       // dst may be the first input
	Drifts                         // repeating it in place would leave its domain
	Bound                          // loads, stores or the divider should set its speed
	Irregular                      // its loads and stores depend on the data, so it has no limit
	Allocates                      // it is meant to
	Sensitive                      // its integer results change if Go fuses a product into a sum
	Recurrent                      // a value that is no plain reduction needs the last iteration's, in each loop of the nest
)

// Is reports whether c has all the given traits.
func (c Case) Is(traits Traits) bool { return c.Traits&traits == traits }

// Has reports whether c has an entrant in the role.
func (c Case) Has(role Role) bool {
	return slices.ContainsFunc(c.Entrants, func(e Entrant) bool { return e.Role == role })
}

// Only returns c with just the entrants in the given roles.
func (c Case) Only(roles ...Role) Case {
	c.Entrants = slices.DeleteFunc(slices.Clone(c.Entrants), func(e Entrant) bool { return !slices.Contains(roles, e.Role) })
	return c
}

// With returns c with more entrants.
func (c Case) With(entrants ...Entrant) Case {
	c.Entrants = slices.Concat(c.Entrants, entrants)
	return c
}

// A Layout tells where the operands lie.
type Layout string

// The layouts.
const (
	Aligned   Layout = ""          // each starts a cache line
	Unaligned Layout = "unaligned" // each starts a different number of elements into one
	InPlace   Layout = "in place"  // dst is the first input
)

// A Setting is the conditions under which a case runs.
type Setting struct {
	N       int
	Layout  Layout
	Backend backend.Backend
}

// Lowered reports whether the CPU has a better back end than that of s.
func (s Setting) Lowered() bool { return s.Backend != slices.Max(backend.Supported()) }

// A Time is what one call of an entrant took.
type Time struct {
	Role Role
	Name string
	Cost float64 // in nanoseconds, unless the suite says otherwise
}

// A Row is a case in a setting, and what was measured.
type Row struct {
	Suite string
	Case
	Setting
	Times     []Time
	Rejected  []Rejection
	Allocated bool // ours allocated memory

	clocks []clock // one for each entrant
}

// A Rejection tells why an entrant was not timed.
type Rejection struct {
	Role   Role
	Name   string
	Reason string
}

// Best returns the fastest entrant in a role. Its cost is NaN if there is none.
func (r *Row) Best(role Role) Time {
	best := Time{Role: role, Cost: math.NaN()}
	for _, t := range r.Times {
		if t.Role == role && (math.IsNaN(best.Cost) || t.Cost < best.Cost) {
			best = t
		}
	}
	return best
}

// Speedup is the time of the fastest entrant in a role over ours, or NaN.
func (r *Row) Speedup(over Role) float64 { return r.Best(over).Cost / r.Best(Ours).Cost }

func (r *Row) String() string {
	name := r.Op
	if r.Type != "" {
		name += " " + r.Type
	}
	name += fmt.Sprintf(" n=%d", r.N)
	if r.Layout != Aligned {
		name += " " + string(r.Layout)
	}
	return name
}

// Package region finds the parts of a kernel that assembly might replace: its
// loops, its calls of helpers that hold loops, and its runs of vector operations.
//
// A region takes the variables that it uses, and hands back those that it has
// changed. This package works that out from the syntax, and wraps each region in a
// function literal that package front can translate like any other function.
// It knows nothing of what can be compiled, or of what would gain.
package region

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/source"
)

// A Kind says what a region replaces, and how it can end.
type Kind uint8

// The kinds of region.
const (
	// Body is all of a function.
	Body Kind = iota
	// Loop is a loop or a nest, which runs from its start to its end.
	Loop
	// Iterations is some iterations of a loop that Go runs too. It starts at any
	// iteration, and hands back the first in which something happens that only Go can do.
	Iterations
	// Call is a call of a function, with its arguments.
	Call
	// Run is some statements in a row that work on vector types.
	Run
	// Chunk is a stretch of the iterations of a counted loop, which may run beside other stretches.
	Chunk
)

// A Region is one way to replace a part of a kernel.
type Region struct {
	Kind     Kind
	Nodes    []ast.Node // what it replaces; a loop comes with its label
	Prologue []Constant

	Values     []*types.Var // the variables from outside of which it takes a copy
	References []Reference  // those that it reaches in memory
	Outputs    []*Output
	Inferred   []*types.Var // those of the values and references whose type follows from code elsewhere

	// Exits lists the statements that leave it. Go runs them, when the first output holds an exit's
	// index plus 1. That output is 0 at the end of the region, and [HandBack] where Go is to run an iteration.
	Exits []Exit
	Ends  bool   // it can reach its end
	Range *Range // of Iterations of a range loop
	Span  *Span  // of a Chunk

	TypeParams []*types.TypeParam // those on which it depends

	// Holder is a function literal with the references as its parameters. It holds another, which takes
	// the values and returns the outputs. For Iterations that also takes Begin, which it calls with the outputs at
	// the start of each iteration, and Special, which it calls with a reason where only Go can go on.
	Holder         *ast.FuncLit
	Begin, Special *types.Var
	// Deadline, the last of the values of Iterations, is the number of them after which they end in [Retreat].
	Deadline *types.Var
}

// The first output of [Iterations] that end before their loop does.
const (
	// HandBack leaves the next iteration to Go, as only Go can run it.
	HandBack = -1
	// Retreat leaves many to Go, as the data does not suit vector code.
	Retreat = -2
)

// The reasons that Special is called with.
const (
	NotASCII       = "it meets a character that is not ASCII"
	LeavesWithMore = "it leaves with more than numbers"
)

// Pos is where the region starts.
func (r *Region) Pos() token.Pos { return r.Nodes[0].Pos() }

// Code returns all the syntax that the region runs.
func (r *Region) Code() []ast.Node {
	var nodes []ast.Node
	for _, c := range r.Prologue {
		nodes = append(nodes, c.Value)
	}
	return append(nodes, r.Nodes...)
}

// A Constant is a variable from outside a region that always holds one constant, or one function literal.
type Constant struct {
	*types.Var
	Value ast.Expr
}

// A Reference is a variable that a region reads or writes in memory.
type Reference struct {
	*types.Var
	Private bool // no pointer leads to it
}

// A Role says what an output is for.
type Role uint8

// The roles of outputs.
const (
	Code     Role = iota // how the region has ended
	Turns                // how many iterations it has run
	Carried              // the new value of Var
	Low                  // where the slice or string Var now starts, within what it was
	High                 // where it ends; this follows Low
	Local                // the value of Var, which the region declares and an exit uses
	Declared             // the value of Var, which the region declares and later code uses
	Result               // a result of the call or the body
)

// An Output is a result of a region. It holds only numbers and bools.
type Output struct {
	Role     Role
	Type     types.Type
	Var      *types.Var
	Nameless bool // code at the region's place cannot spell the type

	result *types.Var // of the function literal
}

// An Exit is a return, a panic or a branch out of a region.
type Exit struct {
	ast.Stmt
	Locals []*Output
}

// A Range holds the variables that stand for the hidden state of a range loop.
type Range struct {
	Over, Index *types.Var
}

// A Candidate is a part of a kernel that may gain, with the ways to replace it.
type Candidate struct {
	Node       ast.Node // a loop statement, a call, the first statement of a run, or the kernel's body
	Whole      *Region  // nil if there is an Obstacle
	Iterations *Region  // nil unless it is a loop that can be resumed
	Chunk      *Region  // nil unless it is a loop of a parallel kernel; then NoChunk says why not
	Obstacle   string
	NoChunk    string
	Inner      []*Candidate
}

// Regions yields the regions of c and of all the candidates within it.
func (c *Candidate) Regions(yield func(*Region) bool) {
	for _, r := range []*Region{c.Whole, c.Iterations, c.Chunk} {
		if r != nil && !yield(r) {
			return
		}
	}
	for _, inner := range c.Inner {
		for r := range inner.Regions {
			if !yield(r) {
				return
			}
		}
	}
}

// Kernel is a kernel with its candidates.
type Kernel struct {
	*source.Kernel
	Body      *Candidate
	Instances []Instance // one without types, unless the kernel is generic
}

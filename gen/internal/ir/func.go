package ir

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
)

// Func is a kernel, or the body of a derived operation. Its control flow is reducible.
type Func struct {
	Name     string
	Pos      token.Pos
	Fset     *token.FileSet
	Portable bool
	Params   []Parameter
	Results  []Type   // scalars; anything larger is written through a parameter
	Blocks   []*Block // after Clean, in reverse postorder with each loop contiguous
	// Reorder allows float sums to be taken in the fixed order.
	Reorder bool
	// Trusted says that the caller has checked the arguments: no index is out of
	// range, no divisor is 0, and a slice that is written is apart from each other one, or has
	// elements of the same size and starts no later.
	Trusted bool
	// Resized lists the types of the slices whose lengths the function may change in memory. It changes nothing else of any.
	Resized []types.Type
	// Overshoots allows a StoreCompress to write anything to the 8 lanes after those that it keeps.
	Overshoots bool
	// Faults says that the last three results are a fault's number, x and y.
	// Where the number is 0, the other two need not be written.
	Faults bool

	NumValues, NumBlocks int // bounds on the IDs
}

// Parameter is a scalar, Ref or Ptr that the caller passes.
type Parameter struct {
	Name string // a Go identifier, unique within the function
	Type Type
	Go   types.Type // of a Ref
	// Expr is the argument, as a Go expression in the wrapper: "x", "&p" or
	// "&table" in portable code, and such as "len(x)" in flat code.
	Expr string
	// Source is the kernel's parameter or result, or the package-level variable,
	// that a parameter of portable code stands for.
	Source *types.Var
	// Private says that nothing else points into this pointer's memory, and that
	// it is not nil: it is the wrapper's copy of an argument, or a result.
	Private bool
	// Deadline says that the outermost loop leaves the rest to Go once it has run more iterations
	// than this. It is right to do so at any iteration, so the vectoriser decides, and nothing is passed.
	Deadline bool
	// Size is, for a Ptr, the bytes of what it points to, or of one element of a
	// slice. Len and Cap number the parameters that go with a slice, and are 0 otherwise.
	Size, Len, Cap int
}

// Exit says how a block ends.
type Exit uint8

// The ways out of a block.
const (
	Jump   Exit = iota // to Succs[0]
	Branch             // to Succs[0] if the scalar Controls[0] holds, and else to a different Succs[1]
	Return             // with the results in Controls
)

// Block is a run of values, with the Phis first.
type Block struct {
	ID           int
	Func         *Func
	Values       []*Value
	Exit         Exit
	Controls     []*Value
	Preds, Succs []*Block
	Pos          token.Pos // of the loop statement, on a loop's header
	Unlikely     bool      // rarely runs, so it is laid out of line and spills are cheap in it
	Spare        bool      // is in the copy of a loop for unusual arguments, which had better be short than fast
	Brief        bool      // heads a loop that ends too soon to need a Poll
	Vectorize    bool      // heads a loop that the user has asked to have in the lanes
	Packed       bool      // heads a loop whose vectors are like operations of one iteration, and not the user's own
	LoadsAhead   bool      // heads a loop whose loads may run before the stores of the iteration before
	SumsColumn   bool      // heads a loop whose float sums keep the source's order even under reorder
	LeastTrips   int       // heads one of the loops that stand for an outermost one, and leave it to scalar code below this count
	Unanimous    bool      // ends in an exit that may be taken sooner than its test says, as it leads to a copy of its loop
	Scheduled    bool      // heads a loop that is in its final form, and is not to be unrolled or given lanes
}

// NewBlock adds an empty block. The first is the entry, which has no Preds.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: f.NumBlocks, Func: f}
	f.NumBlocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// Entry is the block that runs first.
func (f *Func) Entry() *Block { return f.Blocks[0] }

// Values yields every value, in the order of the blocks.
func (f *Func) Values(yield func(*Value) bool) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if !yield(v) {
				return
			}
		}
	}
}

// Uses counts, by ID, the operands and controls that name each value.
func (f *Func) Uses() []int {
	uses := make([]int, f.NumValues)
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				uses[arg.ID]++
			}
		}
		for _, c := range b.Controls {
			uses[c.ID]++
		}
	}
	return uses
}

// MaxValues bounds the values that are ever made for one function, and with them the compiler's time and memory.
const MaxValues = 1_000_000

// TooLarge is what building a function panics with, once it has [MaxValues].
type TooLarge struct{ *Func }

func (e TooLarge) Error() string {
	return fmt.Sprintf("%v: the kernel grows to more than %d operations once its loops, vectors and math functions are spelled out: "+
		"split it, or turn repeated statements into a loop", e.Fset.Position(e.Pos), MaxValues)
}

// newValue makes a value that belongs to b, without placing it.
func (b *Block) newValue(op Op, t Type, aux Aux, args ...*Value) *Value {
	if b.Func.NumValues == MaxValues {
		panic(TooLarge{b.Func})
	}
	v := &Value{ID: b.Func.NumValues, Op: op, Type: t, Args: args, Block: b, Aux: aux}
	b.Func.NumValues++
	return v
}

// NewPhi adds a Phi to b, with the operands given so far.
func (b *Block) NewPhi(t Type, args ...*Value) *Value {
	phi := b.newValue(Phi, t, Aux{}, args...)
	b.Values = slices.Insert(b.Values, len(b.Phis()), phi)
	return phi
}

// Phis is the values at the start of b that are Phis.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && b.Values[n].Op == Phi {
		n++
	}
	return b.Values[:n:n]
}

// Body is the values of b after its Phis.
func (b *Block) Body() []*Value { return b.Values[len(b.Phis()):] }

// Link adds an edge. The caller extends the Phis of succ.
func (b *Block) Link(succ *Block) {
	b.Succs = append(b.Succs, succ)
	succ.Preds = append(succ.Preds, b)
}

// Unlink removes an edge, and its operands from the Phis of succ. A Branch becomes a Jump.
func (b *Block) Unlink(succ *Block) {
	i := slices.Index(b.Succs, succ)
	b.Succs = slices.Delete(b.Succs, i, i+1)
	b.Exit, b.Controls = Jump, nil
	succ.dropPred(b)
}

// Redirect makes the edge to old lead to succ. The caller extends the Phis of succ.
func (b *Block) Redirect(old, succ *Block) {
	b.Succs[slices.Index(b.Succs, old)] = succ
	succ.Preds = append(succ.Preds, b)
	old.dropPred(b)
}

func (b *Block) dropPred(pred *Block) {
	i := slices.Index(b.Preds, pred)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, v := range b.Values {
		if v.Op == Phi {
			v.Args = slices.Delete(v.Args, i, i+1)
		}
	}
}

// SplitEdge puts a new block on the edge to succ, and returns it.
func (b *Block) SplitEdge(succ *Block) *Block {
	mid := b.Func.NewBlock()
	mid.Unlikely = b.Unlikely || succ.Unlikely
	mid.Preds, mid.Succs = []*Block{b}, []*Block{succ}
	b.Succs[slices.Index(b.Succs, succ)] = mid
	succ.Preds[slices.Index(succ.Preds, b)] = mid
	return mid
}

// SplitAt moves the values from number n on, and the exit, to a new block that b jumps to. It returns that.
func (b *Block) SplitAt(n int) *Block {
	rest := b.Func.NewBlock()
	rest.Unlikely, rest.Values, b.Values = b.Unlikely, b.Values[n:], b.Values[:n:n]
	for _, v := range rest.Values {
		v.Block = rest
	}
	b.moveExit(rest)
	b.Link(rest)
	return rest
}

// moveExit gives the exit of b to heir, which has none.
func (b *Block) moveExit(heir *Block) {
	heir.Exit, heir.Controls, heir.Succs = b.Exit, b.Controls, b.Succs
	b.Exit, b.Controls, b.Succs = Jump, nil, nil
	for _, succ := range heir.Succs {
		succ.Preds[slices.Index(succ.Preds, b)] = heir
	}
}

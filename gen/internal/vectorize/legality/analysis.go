package legality

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Analysis is what allows a loop to be vectorised, and under which tests. It
// is the same for all targets, knows no costs, and does not change once it is made.
type Analysis struct {
	*region.Region
	Func    *ir.Func
	Uses    region.Usage       // as they are before the loop is rebuilt
	LiveOut map[*ir.Value]bool // the values that are used after the latch has ended the loop

	counters *region.Region // the loop with the shapes that follow from its counters alone; see [Analysis.CanLoadEarly]

	Recurrences []*Recurrence
	Dependence  *Obstacle // why the loop would be sequential, but for the guess that a variable keeps its value
	Chain       *Obstacle // likewise, but for scalar code within each pass

	early         []*ir.Value          // the loads, anchors and divisions that run once, before the loop
	Limits        []region.Limit       // in the order that the source meets them
	Settled       map[*ir.Value]bool   // the checks that limits stand for
	Bounded       map[*ir.Block]bool   // the exits that limits stand for
	Assumed       map[*ir.Value]int    // the bits in the magnitudes of counters and truncations, which vector code may count on
	CounterBits   int                  // the fewest of those that a limit tests
	rows          map[indexRow][]int64 // the offsets that every iteration checks, in order
	Finishes      bool                 // vector code may run the last iteration
	ConstantTrips int                  // if the loop always runs so many iterations, unless it panics

	HasEvents      bool               // a pass may have to give up, and leave its iterations to the scalar loop
	Searches       bool               // the data decides whether the loop exits
	Speculates     bool               // a pass may give up although the loop goes on
	Guesses        map[*ir.Value]bool // the values that a pass builds on a guess
	TruncationBits int                // the magnitude that it expects of integers made of floats
	Endless        map[*ir.Block]bool // the headers of the inner loops that a lane might never finish
	Speculative    map[*ir.Value]bool // the Unbounded loads that may read for lanes that the source does not

	Accesses map[*ir.Value]*Access
	Streams  []*Stream
	Windows  []*Window
	Cells    []*Cell
	Tables   map[*ir.Value]*Lookup // by Load
	Ragged   map[*ir.Value]*Span   // by Load or Check, where lanes that have left an inner loop may be out of range
	Keyed    []*Update
	Updates  map[*ir.Value]*Update // by their Loads, steps and Stores
	Totals   []*ir.Value           // the stores of reductions to one place, which vector code makes only at its end

	Parts      map[*ir.Value]Part      // of positions
	Near       map[*ir.Value]NearLoad  // by Load
	Monotone   map[*ir.Value]*ir.Value // by Check, the side of its comparison that follows a position
	BitTerms   map[*ir.Value]bool      // the terms, such as 1<<j, that a reduction takes from the bits of a mask
	ScalarOnly map[*ir.Value]bool      // the values that scalar code works out for the few lanes that need them

	AliasChecks    []AliasCheck            // the pairs of streams that need an alias check before the loop
	InvariantLoads []AliasCheck            // the loop-invariant loads that may alias one of the loop's stores
	Watched        map[*ir.Value][]*Stream // by Load, the stores that each pass must test it against
	SafeLanes      int                     // the most iterations that may run together
	Forwards       map[*ir.Value]Forward   // by Load
	Dependences    []Dependence
	Repeatable     bool // as far as is known before run time, an iteration may run twice
	Unordered      bool // and no iteration meets what an earlier one has stored
}

// Analyze finds whether the iterations of l can run side by side, if each recurrence
// is of a kind that the matchers know. Its error is an [*Obstacle].
func Analyze(l *ir.Loop, nest *ir.Nest, dom *ir.Dominators, kinds Matchers) (*Analysis, error) {
	for _, inner := range nest.All {
		if l.Contains(inner.Header) && !inner.Sealable() {
			return nil, ObstacleAt(inner.Header.Values[0], "a slice that it picks is used after it")
		}
	}
	p := &Analysis{
		Region: region.New(l, l.Blocks, nest, dom), Func: l.Header.Func, LiveOut: region.LiveAfterLatch(l),
		Settled: map[*ir.Value]bool{}, Bounded: map[*ir.Block]bool{}, Assumed: map[*ir.Value]int{}, CounterBits: opt.AnyBits,
		Guesses: map[*ir.Value]bool{}, Endless: map[*ir.Block]bool{}, Speculative: map[*ir.Value]bool{}, BitTerms: map[*ir.Value]bool{},
		Accesses: map[*ir.Value]*Access{}, Watched: map[*ir.Value][]*Stream{}, Forwards: map[*ir.Value]Forward{},
	}
	p.DropExitValues(p.LiveOut)
	p.Uses = p.Usage()
	if err := p.classify(kinds); p.Chain != nil && err != nil {
		return nil, p.Chain
	} else if err != nil {
		return nil, err
	}
	p.findClamps()
	p.findUniformTests()
	p.FindShapes()
	p.boundTruncations()
	for _, step := range []func() error{p.checkRecipes, p.findUpdates, p.findStreams, p.findDependences, p.findRagged, p.findLimits, p.findSpeculativeLoads, p.findEndlessLoops, p.checkForwards} {
		if err := step(); err != nil {
			return nil, p.Blame(err)
		}
	}
	if p.Dependence != nil && (!p.Counted() || !p.walksStream()) {
		return nil, p.Blame(p.Dependence) // Nothing but the variable itself sets the iterations apart.
	}
	if p.isAllSerial() {
		return nil, p.Blame(p.Recurrences[0].Obstacle())
	}
	p.chooseLayout()
	p.findPositions()
	p.findRecords()
	p.findTables()
	p.Finishes = p.Counted() && p.lastValue() == nil
	if len(l.Exits()) == 1 && p.Counted() && !slices.ContainsFunc(p.Windows, func(w *Window) bool { return w.Padded }) {
		p.ConstantTrips, _ = facts.ConstantTrips(l, MostLanes*4)
	}
	return p, nil
}

// Blame is the obstacle to report for err. A recurrence that only a guess or a chain has removed comes first.
func (p *Analysis) Blame(err error) error {
	if why := cmp.Or(p.Chain, p.Dependence); why != nil {
		return why
	}
	return err
}

// walksStream reports whether the iterations reach different places in memory.
func (p *Analysis) walksStream() bool {
	return slices.ContainsFunc(p.Streams, func(s *Stream) bool { return !s.Uniform() })
}

// isAllSerial reports whether the recurrences leave vector code nothing to do.
func (p *Analysis) isAllSerial() bool {
	return len(p.Cells) == 0 && len(p.Recurrences) > 0 && p.All(func(c *Recurrence) bool { return c.LaneByLane }) && !p.walksStream()
}

// Obstacle is why a loop must stay sequential, in the user's terms. Any advice follows a semicolon.
type Obstacle struct {
	Pos          token.Pos
	Text         string
	NeedsReorder bool
}

func (o *Obstacle) Error() string { return o.Text }

const notLaneWise = "this operation cannot be done for several iterations at once"

// ObstacleAt blames the source line of v.
func ObstacleAt(v *ir.Value, format string, args ...any) *Obstacle {
	return &Obstacle{Pos: v.Pos, Text: fmt.Sprintf(format, args...)}
}

package slp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/fastpath"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// seeds is where packing starts from.
type seeds struct {
	*iteration
	storeRuns, loadRuns, chains [][]*ir.Value
	shapes                      *shapes
}

func newSeeds(it *iteration) *seeds {
	return &seeds{it, it.runs(it.stores), it.runs(it.loads), it.chains(), newShapes(it, true)}
}

// A version is an iteration, built with at most so many lanes in a vector. Its blocks are not yet reachable.
type version struct {
	*seeds
	width             int
	setup, body, exit *ir.Builder
	results           []*ir.Value

	scalars, finals map[*ir.Value]*ir.Value // in the body or before it, and after it
	vectors         map[string]*ir.Value    // by the scalars in their lanes
	homes           map[*ir.Value]lane
	open            []carrier // whose next values are yet to be built

	packedOperations, packedStores, packedVariables, mostLanes int
}

// A lane is a place in a vector.
type lane struct {
	vector *ir.Value
	index  int
}

// A carrier is a Phi of the new loop, with the variables that it holds.
type carrier struct {
	phi       *ir.Value
	variables []*ir.Value
}

func (s *seeds) build(width int) *version {
	block := func() *ir.Builder { return &ir.Builder{Block: s.Gate.NewBlock(), Pos: s.Body.Pos} }
	n := &version{
		seeds: s, width: width, setup: block(), body: block(), exit: block(),
		scalars: map[*ir.Value]*ir.Value{}, finals: map[*ir.Value]*ir.Value{}, vectors: map[string]*ir.Value{}, homes: map[*ir.Value]lane{},
	}
	for _, v := range s.Undecided {
		n.scalar(v)
	}
	stored := n.packStores()
	for _, chain := range s.chains {
		n.carry(chain[0])
		n.closeCarriers()
	}
	for _, store := range s.stores {
		if n.scalar(store.Args[0]); stored[store] == nil && n.homes[store].vector == nil {
			stored[store] = n.scalar(s.operand(store, 1))
		}
	}
	for _, store := range s.deferred {
		fastpath.Replay(n.exit, store, n.final)
	}
	n.results = terse.Map(s.Results, n.final)
	if s.Loop != nil {
		n.scalar(s.Body.Controls[0])
	}
	n.closeCarriers()
	for _, store := range s.stores {
		if x := stored[store]; x != nil {
			n.body.Pos = store.Pos
			n.body.Emit(ir.Store, ir.Type{}, store.Aux, n.scalar(store.Args[0]), x)
		}
	}
	return n
}

// packStores builds the vectors that adjacent stores write, and gives each by its first store.
func (n *version) packStores() map[*ir.Value]*ir.Value {
	stored := map[*ir.Value]*ir.Value{}
	for _, run := range n.storeRuns {
		for stores := range slices.Chunk(run, n.width) {
			values := terse.Map(stores, func(store *ir.Value) *ir.Value { return n.operand(store, 1) })
			if len(stores) > 1 && isNumber(values[0].Type) && len(n.kindred(values)) < len(values) {
				stored[stores[0]] = n.vector(values)
				n.settle(stores, stored[stores[0]])
				n.packedStores += len(stores)
			}
		}
	}
	return stored
}

// settle notes that the values are the lanes of a vector.
func (n *version) settle(values []*ir.Value, vector *ir.Value) {
	n.mostLanes = max(n.mostLanes, len(values))
	for i, v := range values {
		if n.homes[v].vector == nil {
			n.homes[v] = lane{vector, i}
		}
	}
}

// awaitsCarrier reports whether v is a variable or a counter that has no Phi yet.
func (n *version) awaitsCarrier(v *ir.Value) bool {
	return n.next[v] != nil && n.homes[v].vector == nil && n.scalars[v] == nil
}

// carry gives a Phi to a variable that awaits one, and to its neighbours in its chain.
func (n *version) carry(v *ir.Value) {
	if !n.awaitsCarrier(v) {
		return
	}
	for _, chain := range n.chains {
		for variables := range slices.Chunk(slices.DeleteFunc(slices.Clone(chain), func(w *ir.Value) bool { return !n.awaitsCarrier(w) }), n.width) {
			if len(variables) > 1 && slices.Contains(chain, v) {
				n.carryTogether(variables)
			}
		}
	}
	if n.awaitsCarrier(v) {
		n.scalars[v] = n.newCarrier([]*ir.Value{v}, n.start(v))
	}
}

func (n *version) carryTogether(variables []*ir.Value) *ir.Value {
	phi := n.newCarrier(variables, n.startTogether(variables))
	n.settle(variables, phi)
	n.packedVariables += len(variables)
	return phi
}

func (n *version) newCarrier(variables []*ir.Value, start *ir.Value) *ir.Value {
	phi := n.body.Block.NewPhi(start.Type, start)
	phi.Name, phi.Pos = variables[0].Name, variables[0].Pos
	n.open = append(n.open, carrier{phi, variables})
	return phi
}

// closeCarriers builds the next value of each Phi, which may open others.
func (n *version) closeCarriers() {
	for ; len(n.open) > 0; n.open = n.open[1:] {
		c := n.open[0]
		next := terse.Map(c.variables, func(v *ir.Value) *ir.Value { return n.next[v] })
		if c.phi.Type.IsVector() {
			c.phi.Args = append(c.phi.Args, n.vector(next))
		} else {
			c.phi.Args = append(c.phi.Args, n.scalar(next[0]))
		}
	}
}

// start builds what a variable or an outside value is before the loop.
func (n *version) start(v *ir.Value) *ir.Value {
	switch {
	case n.IsFixed(v):
		return n.Early(v)
	case v.Op == ir.Phi:
		return v.Args[0]
	}
	return fastpath.Replay(n.setup, v, n.start)
}

// startTogether is [version.start] for the lanes of a vector.
func (n *version) startTogether(values []*ir.Value) *ir.Value {
	if n.areAdjacent(values) {
		return n.setup.Emit(ir.Load, values[0].Kind().Vector(len(values)), loadAux(values), n.start(values[0].Args[0]))
	}
	return gather(n.setup, terse.Map(values, n.start))
}

// scalar builds v in the body.
func (n *version) scalar(v *ir.Value) *ir.Value {
	v = n.resolve(v)
	n.carry(v)
	switch home := n.homes[v]; {
	case n.scalars[v] != nil:
	case n.isOutside(v):
		n.scalars[v] = n.start(v)
	case home.vector != nil:
		n.scalars[v] = n.body.Extract(home.vector, home.index)
	default:
		n.scalars[v] = fastpath.Replay(n.body, v, n.scalar)
	}
	return n.scalars[v]
}

// final builds what v is in the last iteration. It does as much of that as it can after the loop.
func (n *version) final(v *ir.Value) *ir.Value {
	v = n.resolve(v)
	n.carry(v)
	switch home := n.homes[v]; {
	case n.finals[v] != nil:
	case home.vector != nil:
		n.finals[v] = n.exit.Extract(home.vector, home.index)
	case n.scalars[v] != nil || n.isOutside(v) || v.Op == ir.Load:
		n.finals[v] = n.scalar(v)
	default:
		n.finals[v] = fastpath.Replay(n.exit, v, n.final)
	}
	return n.finals[v]
}

// install makes the version the one that runs when the gate lets it.
func (n *version) install() {
	n.Gate.Jump(n.setup.Block)
	n.setup.Jump(n.body.Block)
	header := n.body.Block
	header.Pos, header.Spare, header.Packed = n.Body.Pos, n.Body.Spare, n.Loop != nil
	switch {
	case n.Loop == nil:
		n.body.Jump(n.exit.Block)
	case n.Body.Succs[0] == n.Body:
		n.body.Branch(n.scalar(n.Body.Controls[0]), header, n.exit.Block)
	default:
		n.body.Branch(n.scalar(n.Body.Controls[0]), n.exit.Block, header)
	}
	n.Install(n.exit, n.results)
}

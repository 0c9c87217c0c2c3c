package front

import (
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectype"
	"github.com/lanes/lanes/intrinsic"
)

var (
	functionName = regexp.MustCompile(`^(New|Broadcast|Load|View|Flatten|Gather|)([A-Za-z]+\d+)(Part|Masked|FromBits|)$`)
	// variablePart matches what differs between methods that are translated alike.
	variablePart = regexp.MustCompile(`^(S|SetS)\d+$|^(ConvertTo|SaturateTo|BitsTo|ReshapeTo).*`)
)

// vectorFunction returns the generated type that fn belongs to, if any, and the
// name of fn with V in place of that type's.
func vectorFunction(fn *types.Func) (pattern string, self types.Type) {
	if receiver := fn.Signature().Recv(); receiver != nil {
		pattern, self = fn.Name(), pointee(receiver.Type())
	} else if m := functionName.FindStringSubmatch(fn.Name()); m != nil && fn.Pkg().Scope().Lookup(m[2]) != nil {
		pattern, self = m[1]+"V"+m[3], fn.Pkg().Scope().Lookup(m[2]).Type()
	}
	if _, ok := vectype.Of(self); !ok {
		return "", nil
	}
	return pattern, self
}

// laneWise gives the row and the form of each lane-wise method.
var laneWise = func() map[string]variant {
	byName := map[string]variant{}
	for _, row := range rows {
		for _, v := range row.Variants() {
			if row.LaneWise() {
				byName[v.Name] = variant{row, v}
			}
		}
	}
	return byName
}()

type variant struct {
	row intrinsic.Record
	intrinsic.Variant
}

// vector translates a function or method of a generated type.
func (c *call) vector(pattern string, self types.Type) value {
	c.self = self
	if v, ok := laneWise[pattern]; ok {
		return c.eachLane(v)
	}
	pattern = variablePart.ReplaceAllString(pattern, "$1$2")
	for _, family := range []func(string) value{c.storage, c.conversion, c.mask, c.movement, c.reduction, c.mixed} {
		if result := family(pattern); result != nil {
			return result
		}
	}
	return nil
}

// typ is the IR type of c.self.
func (c *call) typ() ir.Type { return c.irType(c.self) }

func (c *call) eachLane(v variant) value {
	// The receiver stands for the first argument that is a vector.
	args := c.args()
	for i := 0; v.Args[i].Length == intrinsic.One; i++ {
		args[i], args[i+1] = args[i+1], args[i]
	}
	for i, arg := range args {
		if !arg.Type.IsVector() {
			args[i] = c.Splat(arg, c.typ().Lanes)
		}
	}
	if v.row.Result == intrinsic.Pair {
		return aggregate{c.Op("Sin", args...), c.Op("Cos", args...)}
	}
	return c.apply(ir.Op(v.row.Name), c.result(), args...)
}

// misuse is the panic of this function, with a message that package laneops also has.
func (c *call) misuse(format string) *ir.Fault {
	self := types.Unalias(c.self).(*types.Named).Obj()
	label := self.Pkg().Name() + "."
	if c.signature.Recv() != nil {
		label += self.Name() + "."
	}
	return &ir.Fault{Kind: ir.BadArgument, Message: label + c.name + ": " + format}
}

// storage translates the functions that make, read and store vectors.
func (c *call) storage(pattern string) value {
	lanes := c.typ().Lanes
	switch pattern {
	case "NewV":
		return c.assemble(c.args())
	case "BroadcastV":
		return c.Splat(c.arg(0), lanes)
	case "LoadV":
		return c.Typed(ir.Load, c.typ(), c.firstLanes(c.arg(0)))
	case "Store":
		return c.Op(ir.Store, c.firstLanes(c.arg(1)), c.arg(0))
	case "StoreAligned":
		array := c.firstLanes(c.arg(1))
		c.checkAligned(array, c.arg(2))
		return c.Op(ir.Store, array, c.arg(0))
	case "LoadVPart":
		n := c.Op(ir.Min, c.length(c.arg(0)), c.integer(lanes))
		return aggregate{c.Typed(ir.LoadPart, c.typ(), c.arg(0), n), n}
	case "StorePart":
		n := c.Op(ir.Min, c.length(c.arg(1)), c.integer(lanes))
		c.Op(ir.StorePart, c.arg(1), c.arg(0), n)
		return n
	case "LoadVMasked":
		// All of a slice may be read, so only its end needs care.
		c.checkMasked(c.arg(0), c.arg(1))
		part := c.Typed(ir.LoadPart, c.typ(), c.arg(0), c.Op(ir.Min, c.length(c.arg(0)), c.integer(lanes)))
		return c.Op(ir.Select, c.arg(1), part, c.Int(c.typ(), 0))
	case "StoreMasked":
		c.checkMasked(c.arg(1), c.arg(2))
		return c.Op(ir.StoreMasked, c.arg(1), c.arg(0), c.arg(2))
	case "ViewV":
		n := c.length(c.arg(0))
		whole := c.OpInt(ir.Equal, c.OpInt(ir.Rem, c.Convert(ir.Uint, n), int64(lanes)), 0)
		c.Check(c.misuse("len(s) = %d, which is not a multiple of %d"), whole, n, c.integer(lanes))
		fallthrough
	case "FlattenV":
		return c.recast(c.arg(0), c.signature.Results().At(0).Type())
	case "GatherV":
		return c.Emit(ir.Gather, c.typ(), c.indexed(), c.args()...)
	case "Scatter":
		return c.Emit(ir.Scatter, ir.Type{}, c.indexed(), c.arg(1), c.arg(0), c.arg(2))
	case "S":
		return c.Extract(c.arg(0), c.laneInName())
	case "SetS":
		pointer, typ := c.values[0], c.self
		for field := range strings.SplitSeq(c.vectorType().Selector(c.laneInName()), ".") {
			_, path, _ := types.LookupFieldOrMethod(typ, false, nil, field)
			pointer, typ = c.pointTo(pointer, typ, path[0]), partOf(typ, path[0])
		}
		c.store(pointer, typ, c.arg(1))
		return aggregate{}
	case "Len":
		return c.integer(lanes)
	case "Array":
		return gather(c.signature.Results().At(0).Type(), func(i int, _ types.Type) value { return c.Extract(c.arg(0), i) })
	}
	return nil
}

func (c *call) vectorType() vectype.Type {
	v, _ := vectype.Of(c.self)
	return v
}

// laneInName is the number that ends the name of the method.
func (c *call) laneInName() int {
	lane, _ := strconv.Atoi(strings.TrimLeft(c.name, "Set"))
	return lane
}

// assemble returns the vector of the given lanes.
func (t *translator) assemble(lanes []*ir.Value) *ir.Value {
	vector := t.ConstOf(lanes[0].Kind().Vector(len(lanes)), func(i int) uint64 {
		bits, _ := lanes[i].ConstBits()
		return bits
	})
	for i, lane := range lanes {
		if lane.Op != ir.Const {
			vector = t.Insert(vector, i, lane)
		}
	}
	return vector
}

// firstLanes checks that a slice holds a vector, and returns it as a pointer to an array.
func (c *call) firstLanes(s *ir.Value) *ir.Value {
	lanes, n := c.integer(c.typ().Lanes), c.length(s)
	c.Check(c.misuse("len(s) = %d, but the vector has %d lanes"), c.Op(ir.LessEqual, lanes, n), n, lanes)
	return c.recast(s, types.NewPointer(types.NewArray(ir.ElemOf(s.Go), int64(c.typ().Lanes))))
}

// indexed is the Aux of a Gather or Scatter.
func (c *call) indexed() ir.Aux {
	fault := c.misuse("index %d is out of range for len(table) = %d")
	fault.Unsigned = true
	return ir.Aux{Int: c.typ().Kind.Size(), Fault: fault}
}

// checkMasked checks that a slice reaches the last lane that is set. Only a short one pays for finding that.
func (c *call) checkMasked(s, mask *ir.Value) {
	n := c.length(s)
	c.If(c.OpInt(ir.Less, n, int64(c.typ().Lanes)), func() {
		last := c.Op(ir.Sub, c.integer(63), c.Convert(ir.Int, c.Op(ir.LeadingZeros, c.Op(ir.MaskBits, mask))))
		c.Check(c.misuse("lane %d is set, but len(s) = %d"), c.Op(ir.Less, last, n), last, n)
	})
}

func (c *call) checkAligned(pointer, alignment *ir.Value) {
	low := c.OpInt(ir.Sub, alignment, 1)
	isPower := c.Op(ir.And, c.Op(ir.Less, c.integer(0), alignment), c.OpInt(ir.Equal, c.Op(ir.And, alignment, low), 0))
	c.Check(c.misuse("alignment = %d, which is not a power of two"), isPower, alignment)
	past := c.Op(ir.And, c.Convert(ir.Int, c.Op(ir.Address, pointer)), low)
	c.Check(c.misuse("s starts %d bytes past a multiple of alignment = %d"), c.OpInt(ir.Equal, past, 0), past, alignment)
}

func (c *call) conversion(pattern string) value {
	var op ir.Op
	switch {
	case c.name == "ConvertToHalf":
		op = "Float32ToFloat16"
	case pattern == "ConvertTo" && c.vectorType().Kind == vectype.Half:
		op = "Float16ToFloat32"
	default:
		op = retyping[pattern]
	}
	if op == "" {
		return nil
	}
	return c.Typed(op, c.result(), c.args()...)
}

// retyping lists the methods that are one operation on their arguments, with a result of another type.
var retyping = map[string]ir.Op{
	"ConvertTo": ir.Convert, "SaturateTo": ir.Saturate, "ToBits": ir.Bitcast, "BitsTo": ir.Bitcast, "ReshapeTo": ir.Bitcast,
	"AddPairsWide": ir.AddGroups, "DotProductPairs": ir.MulAddGroups, "DotProductQuads": ir.MulAddGroups,
	"VFromBits": ir.FromBits, "Bits": ir.MaskBits, "Any": ir.Any, "All": ir.All,
}

func (c *call) mask(pattern string) value {
	switch pattern {
	case "Count":
		return c.Convert(ir.Int, c.Op(ir.Count, c.arg(0)))
	case "First":
		return c.Op(ir.Select, c.Op(ir.Any, c.arg(0)), c.Convert(ir.Int, c.Op(ir.First, c.arg(0))), c.integer(-1))
	case "IfElse":
		return c.Op(ir.Select, c.arg(1), c.arg(0), c.arg(2))
	}
	return nil
}

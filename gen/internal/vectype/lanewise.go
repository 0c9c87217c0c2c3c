package vectype

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// A method is one that is worked out here, rather than spelt in a template.
type method struct {
	Doc, Name, Params, Result, Body string

	// NoInline is for a body that passes its operands to a generic function.
	// Inlined into a package that does not import that function, they would
	// move to the heap.
	NoInline bool
}

// returning returns the result and body of a method that is one expression.
func returning(result fmt.Stringer, expr string) method {
	return method{Result: result.String(), Body: "return " + expr}
}

// named completes m. Its doc comment is the name followed by text.
func (m method) named(name, text string, params ...string) method {
	m.Name, m.Doc, m.Params = name, name+" "+text, strings.Join(params, ", ")
	return m
}

// Methods returns the methods that depend on the table or on the position of each lane.
func (r *ref) Methods() []method {
	if r.Kind == Half {
		return []method{r.fromHalf()}
	}
	return slices.Concat(r.laneWise(), r.conversions(), r.reductions(), r.permutations(), r.widenings(), r.mixed())
}

// row returns a row that the table is known to have.
func row(name string) intrinsic.Record {
	op, ok := intrinsic.Lookup(name)
	if !ok {
		panic("vectype: the table has no " + name)
	}
	return op
}

// describe returns what follows the name in the comment on an operation's method.
func describe(name string) string { return "returns " + row(name).Doc + "." }

// callsSlices reports whether a method is better off calling op's slice function
// than computing each lane in Go. The call moves its operands through memory,
// which takes as long as about 48 instructions. Go's operators on up to eight
// lanes inline. From 16 lanes on the operands are in memory anyway, and Go keeps
// up only with single instructions on lanes of 32 bits or more.
func (r *ref) callsSlices(op intrinsic.Record) bool {
	const callCost = 48
	switch operator := op.HasOperator(r.Elem); {
	case operator && (r.Lanes <= 8 || r.Lanes <= 16 && op.Cost == 1 && r.Elem.Size() >= 4):
		return false
	case r.Lanes >= 16, op.Operator != "" && !operator: // a float remainder is a loop
		return true
	}
	return r.Lanes*op.Cost > callCost
}

// An operand is a variable that holds a vector of the receiver's type, or a scalar.
type operand struct {
	name   string
	scalar bool
}

// A mapping is the body of a method that treats each lane by itself.
type mapping struct {
	op       intrinsic.Record
	function string // in the root package
	operands []operand
	result   *ref
	expr     func(args ...string) string // one lane
}

func (r *ref) laneWise() []method {
	var methods []method
	for _, op := range intrinsic.All() {
		if op.LaneWise() && op.Packages.Has(intrinsic.InVec) && op.Types.Has(r.Elem) && !op.Withdrawn {
			for _, v := range op.Variants() {
				methods = append(methods, r.variant(op, v))
			}
		}
	}
	return methods
}

// variant returns the method for one form of a lane-wise operation.
func (r *ref) variant(op intrinsic.Record, v intrinsic.Variant) method {
	m := mapping{op: op, function: v.Name, result: r, expr: func(args ...string) string { return laneExpr(op, r.Elem, args) }}
	if op.Result == intrinsic.Bool {
		m.result = r.Mask()
	}
	receiver := slices.IndexFunc(v.Args, func(a intrinsic.Arg) bool { return a.Length == intrinsic.Full })
	rename := map[string]string{v.Args[receiver].Name: "a"}
	var params []string
	for i, arg := range v.Args {
		o, typ := operand{arg.Name, arg.Length == intrinsic.One}, r.String()
		if o.scalar {
			typ = r.Elem.String()
		}
		switch {
		case i == receiver:
			o.name = "a"
		case o.scalar && len(v.Args) == 2:
			o.name = "s"
			fallthrough
		default:
			params = append(params, o.name+" "+typ)
		}
		rename[arg.Name] = o.name
		m.operands = append(m.operands, o)
	}

	text := fmt.Sprintf("returns, for each lane, %s.", Describe(op, rename))
	return r.implement(m).named(v.Name, text, params...)
}

// laneExpr is op.Expr, but spells out the few functions of package scalar that
// would be too large for a method of four lanes to inline.
func laneExpr(op intrinsic.Record, e intrinsic.Elem, args []string) string {
	for _, s := range shortcuts {
		if s.name == op.Name && s.types.Has(e) {
			return strings.ReplaceAll(s.expr, "$", strings.Join(args, ", "))
		}
	}
	return op.Expr(e, args...)
}

var shortcuts = []struct {
	name  string
	types intrinsic.Types
	expr  string // $ stands for the arguments
}{
	{"Abs", intrinsic.Unsigned, "$"},
	{"Abs", intrinsic.Signed, "max($, -$)"},
	{"Abs", 1 << intrinsic.Float32, "math.Float32frombits(math.Float32bits($) &^ (1 << 31))"},
	{"Abs", 1 << intrinsic.Float64, "math.Float64frombits(math.Float64bits($) &^ (1 << 63))"},
	{"MulAdd", 1 << intrinsic.Float64, "math.FMA($)"},
}

// implement returns the result and body of a method that computes m.
func (r *ref) implement(m mapping) method {
	if r.callsSlices(m.op) {
		return r.bySlices(m)
	}
	lanes := r.mapLanes(func(i int) string {
		return m.expr(m.args(func(v string) string { return r.lane(v, i) })...)
	})
	switch m.op.Result {
	case intrinsic.Bool:
		for i, lane := range lanes {
			lanes[i] = fmt.Sprintf("laneops.Bit(%s)<<%d", lane, i)
		}
		return returning(m.result, m.result.fromBits(strings.Join(lanes, " |\n")))
	case intrinsic.Pair:
		for i, lane := range lanes {
			lanes[i] = fmt.Sprintf("%s, %s = %s\n", r.lane("p", i), r.lane("q", i), lane)
		}
		return method{Result: fmt.Sprintf("(p, q %v)", r), Body: strings.Join(lanes, "") + "return p, q"}
	}
	return returning(m.result, m.result.Literal(lanes))
}

// bySlices returns the result and body of a method that calls m's slice function.
func (r *ref) bySlices(m mapping) method {
	call := func(dsts ...string) string {
		args := strings.Join(append(dsts, m.args(r.Slice)...), ", ")
		if !m.op.LaneWise() {
			return fmt.Sprintf("lanes.%s(%s)\n", m.function, args)
		}
		// Through a variable, the widths share one copy of the function, which is much quicker to compile.
		return fmt.Sprintf("apply := lanes.%s[%v]\napply(%s)\n", m.function, r.Elem, args)
	}
	result, body := fmt.Sprintf("(r %v)", m.result), call(m.result.Slice("r"))+"return r"
	if (m.op.Operator == "/" || m.op.Operator == "%") && !r.Elem.IsFloat() {
		body = "defer laneops.AsZeroDivisor()\n" + body
	}
	switch m.op.Result {
	case intrinsic.Bool:
		result = m.result.String()
		body = fmt.Sprintf("var set [%d]bool\n%sreturn %s",
			(r.Lanes+7)&^7, call(fmt.Sprintf("set[:%d]", r.Lanes)), m.result.fromBits("laneops.Pack(set[:])"))
	case intrinsic.Pair:
		result, body = fmt.Sprintf("(p, q %v)", r), call(r.Slice("p"), r.Slice("q"))+"return p, q"
	}
	return method{Result: result, Body: body, NoInline: true}
}

// args returns the operands of m, with each vector spelt by the given function.
func (m mapping) args(vector func(name string) string) []string {
	args := make([]string, len(m.operands))
	for i, o := range m.operands {
		args[i] = o.name
		if !o.scalar {
			args[i] = vector(o.name)
		}
	}
	return args
}

// Describe returns op.Doc with some arguments renamed. A row's Doc never has "a"
// as an article where that argument can be renamed.
func Describe(op intrinsic.Record, names map[string]string) string {
	return word.ReplaceAllStringFunc(op.Doc, func(w string) string { return cmp.Or(names[w], w) })
}

var word = regexp.MustCompile(`\w+`)

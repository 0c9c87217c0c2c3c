package spread

import (
	"fmt"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/support/parallel"
)

// A term is an expression of the probe, whose value is a bound. It can be evaluated here too, with made-up arguments.
type term struct {
	text string
	eval func(sample) parallel.Bound
}

// A sample picks a value for each argument.
type sample int

var samples = func() (all []sample) {
	for i := range 48 {
		all = append(all, sample(i))
	}
	return all
}()

// value is small or large, so that some sample has a stride that is longer than a row. In the first, all are alike.
func (s sample) value(name string) int64 {
	if s == 0 {
		return 100
	}
	return []int64{7, 13, 509, 20011}[crc32.ChecksumIEEE(fmt.Append(nil, s, name))%1021%4]
}

func fixed(b parallel.Bound, call string, args ...any) term {
	return term{Package + "." + fmt.Sprintf(call, args...), func(sample) parallel.Bound { return b }}
}

var (
	unknown = fixed(parallel.Unknown(), "Unknown()")
	turn    = fixed(parallel.Turn(50), "Turn(turns)")
)

func exactly(n int64) term { return fixed(parallel.Exactly(n), "Exactly(%d)", n) }

func between(low, high int64) term {
	return terse.If(low == math.MinInt64, unknown, fixed(parallel.Between(low, high), "Between(%d, %d)", low, high))
}

func input(text string) term {
	return term{Package + ".Exactly(" + text + ")", func(s sample) parallel.Bound { return parallel.Exactly(s.value(text)) }}
}

func address(p pointer) term { return fixed(parallel.Exactly(1<<48), "Address(%s)", p.text) }

// with applies a method of bounds that has the given name.
func (t term) with(name string, method func(b, c parallel.Bound) parallel.Bound, u term) term {
	return term{t.text + "." + name + "(" + u.text + ")", func(s sample) parallel.Bound { return method(t.eval(s), u.eval(s)) }}
}

func (t term) scale(n int64) term {
	return terse.If(n == 1, t, term{fmt.Sprintf("%s.Scale(%d)", t.text, n), func(s sample) parallel.Bound { return t.eval(s).Scale(n) }})
}

func (t term) within(low, high int64) term {
	return terse.If(low == math.MinInt64, t,
		term{fmt.Sprintf("%s.Within(%d, %d)", t.text, low, high), func(s sample) parallel.Bound { return t.eval(s).Within(low, high) }})
}

func (t term) given(others []term) term {
	for _, other := range others {
		t = t.with("Given", func(b, c parallel.Bound) parallel.Bound { return b.Given(c) }, other)
	}
	return t
}

// A script collects the statements of a probe.
type script struct {
	statements []string
	seen       map[string]bool
	unwrapped  []poly // which it has yet to test
}

// add reports whether the statement is new.
func (s *script) add(statement string) bool {
	if s.seen[statement] {
		return false
	}
	s.seen[statement], s.statements = true, append(s.statements, statement)
	return true
}

// name puts a term in a variable.
func (s *script) name(t term) term {
	name, values := fmt.Sprint("b", len(s.statements)), terse.Map(samples, t.eval)
	s.add(name + " := " + t.text)
	return term{name, func(s sample) parallel.Bound { return values[s] }}
}

var word = regexp.MustCompile(`[\pL\d_]+`)

// text returns the body of the probe, and the parameters that it uses.
func (s *script) text(params []ir.Parameter) (string, []ir.Parameter) {
	var kept []string
	used := map[string]bool{}
	for _, statement := range slices.Backward(s.statements) {
		if name, _, declares := strings.Cut(statement, " := "); !declares || used[name] {
			kept = append(kept, statement+"\n")
			for _, w := range word.FindAllString(statement, -1) {
				used[w] = true
			}
		}
	}
	slices.Reverse(kept)
	return "var probe " + Package + ".Probe\n" + strings.Join(kept, "") + "return probe.Passes()\n",
		slices.DeleteFunc(slices.Clone(params), func(p ir.Parameter) bool { return !used[p.Name] })
}

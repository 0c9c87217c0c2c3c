package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/terse"
)

// shortestEntry is the fewest iterations that are ever worth a call.
const shortestEntry = 8

// worthACall is the test that a loop has enough iterations left between an index and its end.
// There is none unless those are the lanes, since one iteration may then hold a long loop.
func (s *site) worthACall(index, end string) string {
	least := 0
	for _, v := range s.Versions {
		for _, loop := range v.Loops {
			if loop.Gain > 0 && loop.Pos == region.LoopOf(s.Nodes[0]).Pos() {
				least = max(least, shortestEntry, loop.WorthFrom)
			}
		}
	}
	return terse.If(least == 0, "", fmt.Sprintf("%s-%s >= %d", end, index, least))
}

// countsUp returns the i and the end of "for ...; i < end; i++", if end is only a name or its length.
func (s *site) countsUp(loop *ast.ForStmt) (index, end ast.Expr) {
	info := s.pkg.Info
	test, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.IncDecStmt)
	if test == nil || test.Op != token.LSS || step == nil || step.Tok != token.INC || info.TypeOf(test.X) != types.Typ[types.Int] {
		return nil, nil
	}
	bound := test.Y
	if call, ok := bound.(*ast.CallExpr); ok && info.Types[call.Fun].IsBuiltin() && len(call.Args) == 1 {
		bound = call.Args[0]
	}
	if !is[*ast.Ident](test.X) || !is[*ast.Ident](bound) {
		return nil, nil
	}
	return test.X, test.Y
}

// resumingLoop lets vector code and the source's loop take turns. The latter is a loop
// of its own, without the call, so that Go compiles it as well as it does the source.
func (s *site) resumingLoop() string {
	var label string
	if labeled, ok := s.Nodes[0].(*ast.LabeledStmt); ok {
		label = labeled.Label.Name + ":\n"
	}
	debt := s.scope.Declare("debt")
	var code string
	switch loop := region.LoopOf(s.Nodes[0]).(type) {
	case *ast.ForStmt:
		code = s.resumingClauses(loop, label, debt)
	case *ast.RangeStmt:
		code = s.resumingRange(loop, label, debt)
	}
	return fmt.Sprintf("{\n%s := 0 // what vector code has cost, beyond what it has saved\n%s\n}", debt, code)
}

// vectorTurn runs as many iterations as vector code can. If it hands one back, pause gets the number that Go is to run.
func (s *site) vectorTurn(debt string, pause func(iterations string) string) string {
	return s.alternatives(func(values outputs) string {
		code := s.assignCarried(values) + s.takeExits(values, false)
		if s.Ends {
			code += "if " + values[s.Outputs[0]] + " == 0 {\nbreak\n}\n"
		} else {
			code += "_ = " + values[s.Outputs[0]] + "\n"
		}
		code += s.settleDebt(debt, values[s.Outputs[0]], values[s.outputsAs(region.Turns)[0]])
		return code + pause(s.support("Pause")+"("+debt+")") + "\n"
	}, nil)
}

// settleDebt accounts for a turn of vector code that has ended before its loop.
func (s *site) settleDebt(debt, exit, turns string) string {
	update := func(function string) string {
		return fmt.Sprintf("%s = %s(%[1]s, %[3]s)\n", debt, s.support(function), turns)
	}
	switch {
	case !s.Retreats:
		return update("Debt")
	case !slices.ContainsFunc(s.Versions, func(v *choose.Version) bool { return v.Code.HandBacks != nil }):
		return update("Retreat")
	}
	return fmt.Sprintf("if %s == %d {\n%s} else {\n%s}\n", exit, region.Retreat, update("Retreat"), update("Debt"))
}

func (s *site) resumingClauses(loop *ast.ForStmt, label, debt string) string {
	text := func(statement ast.Stmt) string {
		if statement == nil {
			return ""
		}
		return s.text(statement)
	}
	var test string
	if loop.Cond != nil {
		test = fmt.Sprintf("%sif !(%s) {\nbreak\n}\n", s.mark(loop.Pos()), s.text(loop.Cond))
	}
	if index, end := s.countsUp(loop); index != nil {
		s.prelude = s.worthACall(s.text(index), s.text(end))
	}
	turns, wait := s.scope.Declare("lanesTurns"), s.scope.Declare("wait")
	vector := s.vectorTurn(debt, func(iterations string) string { return wait + " = " + iterations })
	return fmt.Sprintf(`%[1]s:
		%[2]sfor %[3]s; ; {
			%[4]s := int(^uint(0) >> 1)
			%[5]s%[6]s%[2]sfor ; ; %[7]s {
				if %[4]s--; %[4]s < 0 {
					continue %[1]s
				}
				%[8]s%[9]s
			}
		%[10]s}`, turns, s.mark(loop.Pos()), text(loop.Init), wait, vector, label, text(loop.Post),
		test, s.mark(loop.Body.Pos())+s.text(loop.Body), terse.If(s.Ends, "break\n", ""))
}

// convertedString is s if x is []byte(s), or else nil. Go ranges over that without a copy, but would make one for assembly.
func (s *site) convertedString(x ast.Expr) ast.Expr {
	call, isCall := ast.Unparen(x).(*ast.CallExpr)
	info := s.pkg.Info
	if !isCall || !info.Types[call.Fun].IsType() || !region.IsString(info.TypeOf(call.Args[0])) {
		return nil
	}
	return terse.If(types.Identical(info.TypeOf(call), types.NewSlice(types.Typ[types.Byte])), call.Args[0], nil)
}

// resumingRange spells out a range loop with an index that vector code can move.
func (s *site) resumingRange(loop *ast.RangeStmt, label, debt string) string {
	over, i, stop := s.scope.Declare("over"), s.scope.Declare("index"), s.scope.Declare("stop")
	s.hidden[s.Range.Over], s.hidden[s.Range.Index] = over, i
	first, end := s.text(loop.X)+", 0", "len("+over+")"
	clauses, key, item := fmt.Sprintf("; %s < %s; %[1]s++", i, stop), i, over+"["+i+"]"
	var outerLabel, start string
	finish := fmt.Sprintf("if %s < %s {\nbreak\n}", i, stop)
	switch t := s.Range.Over.Type(); {
	case region.IsString(t): // Only range decodes as fast as the source does.
		turns, offset := s.scope.Declare("lanesTurns"), s.scope.Declare("offset")
		first, key, item = "string("+s.text(loop.X)+"), 0", i+" + "+offset, s.scope.Declare("char")
		outerLabel, clauses, finish = turns+":\n", fmt.Sprintf("%s, %s := range %s[%s:]", offset, item, over, i), "break"
		start = fmt.Sprintf("if _ = %s; %s >= %s {\n%s += %s\ncontinue %s\n}\n", item, key, stop, i, offset, turns)
	case is[*types.Slice](region.Core(t)):
		if text := s.convertedString(loop.X); text != nil {
			first = fmt.Sprintf("%s(string(%s)), 0", s.support("Bytes"), s.text(text))
		}
		clauses = fmt.Sprintf("%s := %[1]s[:%s]; uint(%s) < uint(len(%[1]s)); %[3]s++", over, stop, i)
	case is[*types.Basic](region.Core(t)):
		first, end = fmt.Sprintf("%s(%s), %[1]s(0)", s.spell(t), s.text(loop.X)), over
	}
	var targets, values []string
	if !region.IsBlank(loop.Key) {
		targets, values = append(targets, s.text(loop.Key)), append(values, key)
	}
	if !region.IsBlank(loop.Value) {
		targets, values = append(targets, s.text(loop.Value)), append(values, item)
	}
	if targets != nil {
		start += fmt.Sprintf("%s%s %v %s\n", s.mark(loop.Pos()), list(targets), loop.Tok, list(values))
	}
	s.prelude = s.worthACall(i, end)
	vector := s.vectorTurn(debt, func(iterations string) string {
		return fmt.Sprintf("%s = %s(%s, %[1]s, %[4]s)", stop, s.support("Advance"), i, iterations)
	})
	return outerLabel + fmt.Sprintf(`%[1]sfor %[2]s, %[3]s := %[4]s; %[3]s < %[5]s; {
			%[6]s := %[5]s
			%[7]s%[8]s%[1]sfor %[9]s {
				%[10]s%[11]s
			}
			%[12]s
		}`, s.mark(loop.Pos()), over, i, first, end, stop, vector, label, clauses, start, s.mark(loop.Body.Pos())+s.text(loop.Body), finish)
}

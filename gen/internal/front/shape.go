package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A shape is what is known about a function whatever its arguments.
type shape struct {
	order []*ssa.BasicBlock             // reverse postorder
	loops map[*ssa.BasicBlock]token.Pos // by header, the position of each loop's statement

	mentions []types.Object     // the package-level constants and types
	inSingle map[token.Pos]bool // the calls that the word approx has computed in float32

	obstacle   string // why it cannot be translated, if it cannot
	obstacleAt token.Pos
}

func (p *Program) shapeOf(fn *ssa.Function) *shape {
	if s := p.shapes[fn]; s != nil {
		return s
	}
	s := &shape{loops: map[*ssa.BasicBlock]token.Pos{}, inSingle: map[token.Pos]bool{}}
	p.shapes[fn] = s
	statements := p.inspect(fn, s)
	latches := s.visit(fn)
	for _, header := range slices.Backward(s.order) {
		if latches[header] == nil {
			continue
		}
		// Inner loops come first, and each takes the least statement that spans it.
		first, last := span(header, latches[header])
		s.loops[header] = first
		for i, statement := range slices.Backward(statements) {
			if statement.Pos() <= first && last < statement.End() {
				s.loops[header] = statement.Pos()
				statements = slices.Delete(statements, i, i+1)
				break
			}
		}
	}
	return s
}

// inspect looks for what go/ssa does not show, and returns the loop statements of fn.
func (p *Program) inspect(fn *ssa.Function, s *shape) (loops []ast.Node) {
	if fn.Syntax() == nil {
		return nil
	}
	ast.Inspect(fn.Syntax(), func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			loops = append(loops, node)
		case *ast.FuncLit:
			return node == fn.Syntax()
		case *ast.Ident:
			switch object := p.pkg.Info.Uses[node].(type) {
			case *types.Const, *types.TypeName:
				if p.pkg.Declaration(object) != nil && !slices.Contains(s.mentions, object) {
					s.mentions = append(s.mentions, object)
				}
			}
		case *ast.CallExpr:
			if call := InSingle(p.pkg.Info, node); call != nil {
				s.inSingle[call.Lparen] = true
			}
		}
		return true
	})
	return loops
}

// visit sets the order of the blocks, and returns the blocks that repeat each loop.
func (s *shape) visit(fn *ssa.Function) map[*ssa.BasicBlock][]*ssa.BasicBlock {
	latches := map[*ssa.BasicBlock][]*ssa.BasicBlock{}
	seen, done := make([]bool, len(fn.Blocks)), make([]bool, len(fn.Blocks))
	var visit func(b *ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b.Index] = true
		for _, succ := range slices.Backward(b.Succs) {
			switch {
			case !seen[succ.Index]:
				visit(succ)
			case done[succ.Index]:
			case succ.Dominates(b):
				latches[succ] = append(latches[succ], b)
			default:
				s.obstacle, s.obstacleAt = "a goto jumps into the middle of a loop", fn.Pos()
			}
		}
		done[b.Index] = true
		s.order = append(s.order, b)
	}
	visit(fn.Blocks[0])
	slices.Reverse(s.order)
	return latches
}

// positionOf is where an instruction runs, if that is known. go/ssa gives a Phi,
// and the element of a range loop, the position of a declaration.
func positionOf(instr ssa.Instruction) token.Pos {
	var declared token.Pos
	switch instr := instr.(type) {
	case *ssa.Phi:
		declared = instr.Pos()
	case *ssa.Index:
		declared = instr.X.Pos()
	case *ssa.IndexAddr:
		declared = instr.X.Pos()
	}
	if instr.Pos() == declared {
		return token.NoPos
	}
	return instr.Pos()
}

// span returns the first and last position of the instructions in a loop.
func span(header *ssa.BasicBlock, latches []*ssa.BasicBlock) (first, last token.Pos) {
	blocks := map[*ssa.BasicBlock]bool{header: true}
	for work := slices.Clone(latches); len(work) > 0; work = work[1:] {
		if b := work[0]; !blocks[b] {
			blocks[b] = true
			work = append(work, b.Preds...)
		}
	}
	for b := range blocks {
		for _, instr := range b.Instrs {
			if pos := positionOf(instr); pos.IsValid() {
				if last = max(last, pos); !first.IsValid() || pos < first {
					first = pos
				}
			}
		}
	}
	return first, last
}

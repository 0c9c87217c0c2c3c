package source

import "go/ast"

// The limits on the syntax of a declaration. Past them, go/types and go/ssa slow down more than in proportion.
const (
	maxNodes   = 200_000 // of a function
	maxNesting = 5_000   // of nodes, as in a sum of so many terms
	maxBlocks  = 500     // within one another
)

// withinLimits reports whether a declaration may be type-checked, and records an error if not.
func (p *Package) withinLimits(decl ast.Decl) bool {
	before, nodes := len(p.errs), 0
	blocks := []int{0} // around each node on the way to the current one
	ast.Inspect(decl, func(node ast.Node) bool {
		if node == nil {
			blocks = blocks[:len(blocks)-1]
			return true
		}
		around := blocks[len(blocks)-1]
		if _, ok := node.(*ast.BlockStmt); ok {
			around++
		}
		switch fn, isFunction := decl.(*ast.FuncDecl); {
		case len(p.errs) > before:
		case around > maxBlocks:
			p.errorf(node.Pos(), "blocks are nested more than %d deep: move the inner ones to a function", maxBlocks)
		case len(blocks) > maxNesting:
			p.errorf(node.Pos(), "operators or statements are nested more than %d deep: split them up", maxNesting)
		case isFunction && nodes == maxNodes:
			p.errorf(fn.Name.Pos(), "%s has more than %d names, numbers, operators and statements: split it", fn.Name.Name, maxNodes)
		default:
			nodes, blocks = nodes+1, append(blocks, around)
			return true
		}
		return false
	})
	return len(p.errs) == before
}

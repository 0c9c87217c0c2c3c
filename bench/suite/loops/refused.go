package loops

// The compiler refuses these loops. They keep their rows, and count at the speed of plain Go.
var (
	Words    = words
	Assign   = assign
	Drawdown = drawdown
)

package machine

import (
	"errors"

	"github.com/lanes/lanes/gen/internal/ir"
)

type frame struct {
	locals  map[*ir.Symbol]int
	escapes bool
	nest    *ir.Nest
}

// Assemble selects instructions with isa, and returns the function's TEXT block.
func (s *Selector) Assemble(isa ISA) (string, error) {
	s.isa = isa
	return "", errors.ErrUnsupported
}

package legalize_test

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// mock is a target that assembles nothing.
type mock struct {
	traits target.Traits
	has    func(v *ir.Value) bool
}

func (m mock) Traits() target.Traits { return m.traits }

func (m mock) Has(v *ir.Value) bool { return m.has(v) }

func (mock) Assemble(*ir.Func, target.File) (string, error) { return "", errors.ErrUnsupported }

var (
	narrow = target.Traits{Name: "narrow", VectorBytes: 16}
	blocks = target.Traits{Name: "blocks", VectorBytes: 32, BlockBytes: 16}
	masked = target.Traits{Name: "masked", VectorBytes: 64, MaskRegisters: true}
)

func coreOnly(traits target.Traits) mock { return mock{traits, func(*ir.Value) bool { return false }} }

// patchy has about half of the operations, as the seed picks them, so expansions meet in every combination.
func patchy(traits target.Traits, seed string) mock {
	return mock{traits, func(v *ir.Value) bool {
		key := fmt.Sprint(seed, v.Op)
		switch v.Op {
		case ir.Count, ir.First, ir.FromBits, ir.Fence, ir.MulHalves:
		case ir.StoreMasked, ir.StoreCompress, ir.StorePart, ir.StoreStream, ir.Scatter:
			key += v.Args[1].Kind().String()
		default:
			key += fmt.Sprint(v.Args[0].Kind(), v.Type.IsVector())
			if !v.Op.Is(ir.Compares) && !v.IsDerived() {
				key += v.Kind().String()
			}
		}
		return crc32.ChecksumIEEE([]byte(key))%5 < 3
	}}
}

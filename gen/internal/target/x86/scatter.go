package x86

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// scatter emits a Scatter. Its mask covers only real lanes, and the instruction clears it.
func (s *selector) scatter(v *ir.Value) {
	x, indices := v.Args[1], v.Args[2]
	mnemonic := "VPSCATTER" + laneSuffix(indices.Kind().Size()) + laneSuffix(x.Kind().Size())
	base, offset := s.Displace(v.Args[0])
	to := s.newAddress(base, nil, terse.Log2(v.Int), offset)
	to.index = s.val(indices).low(indices.Type.Size())

	in := &instruction{selector: s}
	in.add(machine.Early(s.New(machine.Mask, 8)), 8)
	in.add(machine.Use(s.reg(s.val(x))), x.Type.Size())
	place := in.locate(to)
	in.lines = append(in.lines, func(at []machine.Place) string {
		return s.setConstant(at[0], word(machine.Mask, lowBits(x.Type.Lanes)).data) + "\n" +
			fmt.Sprintf("%s %s, %s, %s", mnemonic, name(at[1], x.Type.Size()), name(at[0], 8), place(at))
	})
	in.emit()
}

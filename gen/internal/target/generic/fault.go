package generic

import (
	"fmt"
	"strconv"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
)

// faultErrors names the function of package support that makes each fault's
// error, and says whether it takes x and y.
var faultErrors = map[ir.FaultKind]struct {
	name    string
	numbers bool
}{
	ir.BadIndex: {"IndexError", true}, ir.BadLow: {"LowError", true}, ir.ShortSlice: {"ConversionError", true},
	ir.BadHighLen: {"HighLenError", true}, ir.BadHighCap: {"HighCapError", true},
	ir.BadMaxLen: {"MaxLenError", true}, ir.BadMaxCap: {"MaxCapError", true},
	ir.BadHighOfMax: {"HighOfMaxError", true}, ir.BadLowOfMax: {"LowOfMaxError", true},
	ir.BadSliceView: {"SliceViewError", true}, ir.BadStringView: {"StringViewError", true},
	ir.BadArgument: {"ArgumentError", true},
	ir.ZeroDivisor: {"DivisionError", false}, ir.NegativeShift: {"ShiftError", false}, ir.NilPointer: {"NilError", false},
}

// Panic returns the statement that raises a fault. x and y are int64 expressions.
func Panic(pkg *gofile.Package, fault *ir.Fault, x, y string) string {
	if fault.Kind == ir.Explicit {
		return fmt.Sprintf("panic(%q)", fault.Message)
	}
	maker, args := faultErrors[fault.Kind], ""
	if fault.Unsigned {
		x = "uint64(" + x + ")"
	}
	if maker.numbers {
		args = x + ", " + y
	}
	if fault.Kind == ir.BadArgument {
		args = strconv.Quote(fault.Message) + ", " + args
	}
	return fmt.Sprintf("panic(%s(%s))", pkg.Qualify(gofile.Support, maker.name), args)
}

// failure is the statement that runs when the Check v fails.
func (fn *function) failure(v *ir.Value) string {
	numbers := [2]string{"int64(0)", "0"}
	for i, arg := range v.Args[1:] {
		e := fn.use(arg)
		if n, known := arg.ConstInt(); known && n < 0 {
			e = fn.opaque(e)
		}
		numbers[i] = fn.bitcast(ir.Int64, arg.Kind(), e).text
	}
	return Panic(fn.pkg, v.Fault, numbers[0], numbers[1])
}

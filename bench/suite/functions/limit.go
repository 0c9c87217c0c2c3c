package functions

import (
	_ "embed"
	"fmt"
	"strings"
	"unsafe"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/bench/internal/trial"
)

//go:embed c/limit.c
var limitSource string

const (
	// Below shortestLimit elements, the call costs more than the loads and stores.
	shortestLimit = 256
	// Below shortestStream elements, the result would have stayed in a cache.
	shortestStream = 1 << 19
)

var cTypes = map[string]string{"float32": "float", "float64": "double"}

// Limits returns entrants that do only the loads and stores of c, and its float
// divisions or roots. They must come after an entrant that fetches the operands.
func Limits(c trial.Case) []trial.Entrant {
	if c.Is(trial.Irregular) {
		return nil
	}
	name, work := "load, store", []string(nil)
	switch float := cTypes[c.Type]; {
	case float != "" && strings.Contains(c.Op, "Div"):
		name, work = "divide", []string{"-DDIVIDE=" + float}
	case float != "" && c.Op == "Sqrt":
		name, work = "divide", []string{"-DROOT=" + float}
	}
	limit := func(name string, stream, shortest int) trial.Entrant {
		return trial.Entrant{Role: trial.Limit, Name: name, Bind: func(x *trial.Operands) trial.Run {
			if x.N < shortest {
				return nil
			}
			flags, args := traffic(x)
			flags = append(flags, fmt.Sprint("-DSTREAM=", stream))
			return clang.Source{Text: limitSource, Flags: append(flags, work...)}.Bind(x, "limit", nil, append(args, x.N)...)
		}}
	}
	return []trial.Entrant{limit(name, 0, shortestLimit), limit("stream", 1, shortestStream)}
}

// traffic describes the operands to limit.c.
func traffic(x *trial.Operands) (flags []string, addresses []any) {
	least := 64
	describe := func(macros string, wanted func(*trial.Buffer) bool) {
		buffers := x.Buffers()
		for _, macro := range macros {
			size, address := 0, uintptr(0)
			for ; size == 0 && len(buffers) > 0; buffers = buffers[1:] {
				if b := buffers[0]; wanted(b) && len(b.Bytes) >= x.N {
					size, address = len(b.Bytes)/x.N, uintptr(unsafe.Pointer(&b.Bytes[0]))&^63
					least = min(least, size)
				}
			}
			flags, addresses = append(flags, fmt.Sprintf("-D%c=%d", macro, size)), append(addresses, address)
		}
	}
	describe("ABC", func(b *trial.Buffer) bool { return b.Read })
	describe("DE", func(b *trial.Buffer) bool { return b.Written })
	return append(flags, fmt.Sprint("-DLEAST=", least)), addresses
}

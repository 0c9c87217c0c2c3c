package trial

// Program makes a case of entrants that fetch their operands together, for length n.
func Program(name string, n int, traits Traits, build func(*Operands) []Entrant) Case {
	c := Case{Op: name, Length: n, Traits: traits}
	for i, e := range build(&Operands{Setting{N: n}, new(store)}) {
		e.Bind = func(x *Operands) Run { return build(x)[i].Bind(x) }
		c.Entrants = append(c.Entrants, e)
	}
	return c
}

// Calls makes an entrant of work that is long enough to hide an indirect call.
func Calls(role Role, name string, work func()) Entrant {
	return Entrant{role, name, func(*Operands) Run {
		return func(reps int) {
			for range reps {
				work()
			}
		}
	}}
}

// Kernel returns the entrants for a kernel and for its source, which call invokes alike.
func Kernel[F any](kernel, source F, call func(F)) []Entrant {
	return []Entrant{Calls(Ours, "", func() { call(kernel) }), Calls(Plain, "", func() { call(source) })}
}

// Text returns n bytes that are drawn from an alphabet.
func Text(x *Operands, name string, n int, alphabet string) []byte {
	picks := pool[uint16](name, Domain{Hi: float64(len(alphabet))})
	return Filled(x, name, n, func(s []byte) {
		for i := range s {
			s[i] = alphabet[picks[i%len(picks)]]
		}
	})
}

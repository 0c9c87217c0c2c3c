package unseen

// Gen refuses these kernels, so each is its plain function, and its row counts as no gain.
// To try one again, delete its line here and give the function its directive,
// with the word reorder if its twin reassociates.
var (
	Kmers = kmers
	Align = align
)

package machine

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/regalloc"
)

// maxCopiedReturn is the most lines of a return that replace a jump to it.
const maxCopiedReturn = 8

// node is a run of printed lines that has one way in.
type node struct {
	lines  []string
	tail   []string // a copy of the return that it would jump to
	branch func(when bool, label string) string
	taken  *node // when the branch's condition holds
	next   *node // otherwise; nil after a return

	name    string // for its label, if it has a special one
	loop    *regalloc.Loop
	cold    bool
	heads   bool // its loop
	aligned bool
	isEdge  bool // it holds only the moves between two blocks
}

func (n *node) add(text string) {
	if text != "" {
		n.lines = append(n.lines, strings.Split(text, "\n")...)
	}
}

func (n *node) isEmpty() bool {
	return n.branch == nil && n.next != nil && !n.heads &&
		!slices.ContainsFunc(n.lines, func(line string) bool { return !strings.HasPrefix(line, "//") })
}

func (n *node) isShortReturn() bool {
	return n.next == nil && len(n.lines) <= maxCopiedReturn &&
		!slices.ContainsFunc(n.lines, func(line string) bool { return strings.HasSuffix(line, ":") })
}

// kind is the stem of a label.
func (n *node) kind() string {
	switch {
	case n.heads:
		return "loop"
	case n.next == nil:
		return "done"
	case n.cold:
		return "rare"
	}
	return "block"
}

// rank is higher the likelier it is that from goes on to n.
func (n *node) rank(from *node) int {
	switch {
	case n.cold && !from.cold:
		return 0
	case !n.within(from.loop):
		return 1
	}
	return 2
}

func (n *node) within(l *regalloc.Loop) bool {
	return l == nil || n.loop != nil && l.Contains(n.loop.First)
}

// arrange drops the nodes that only jump, and orders the rest: the hot ones as
// they come, with each loop's test at its end, and then the cold ones.
func arrange(nodes []*node) []*node {
	skip := func(n *node) *node {
		for n != nil && n.isEmpty() {
			n = n.next
		}
		return n
	}
	for _, n := range slices.Backward(nodes) {
		if n.taken != nil && skip(n.taken) == skip(n.next) {
			n.taken, n.branch = nil, nil
		}
	}
	// The entry stays, even when it is empty, so that it is first.
	nodes = slices.Concat(nodes[:1], slices.DeleteFunc(slices.Clone(nodes[1:]), (*node).isEmpty))
	entries := map[*node]int{}
	for _, n := range nodes {
		n.taken, n.next = skip(n.taken), skip(n.next)
		entries[n.taken]++
		entries[n.next]++
	}
	nodes = placeEdges(nodes, entries)
	var hot, cold []*node
	for _, n := range nodes {
		if n.cold {
			cold = append(cold, n)
		} else {
			hot = append(hot, n)
		}
	}
	for _, header := range slices.Backward(slices.Clone(hot)) {
		if header.heads {
			rotate(hot, header)
		}
	}
	return append(hot, cold...)
}

// placeEdges moves each edge node to where it costs the fewest jumps.
func placeEdges(nodes []*node, entries map[*node]int) []*node {
	var blocks, outOfLine []*node
	for _, n := range nodes {
		if !n.isEdge {
			blocks = append(blocks, n)
		}
	}
	before, after := map[*node]*node{}, map[*node]*node{}
	for i, n := range blocks {
		var following *node
		if j := slices.IndexFunc(blocks[i+1:], func(b *node) bool { return b.cold == n.cold }); j >= 0 {
			following = blocks[i+1+j]
		}
		edges := []*node{n.taken, n.next}
		if n.taken != nil && n.next.rank(n) > n.taken.rank(n) {
			slices.Reverse(edges)
		}
		fallsOn := following != nil && slices.Contains(edges, following) && following.within(n.loop)
		for _, e := range edges {
			if e == nil || !e.isEdge {
				continue
			}
			goesBack := e.next.heads && e.within(e.next.loop)
			switch {
			case after[n] == nil && e.cold == n.cold && !fallsOn && (goesBack || e.next == following):
				after[n] = e
			case before[e.next] == nil && e.cold == e.next.cold && !goesBack && (entries[e.next] == 1 || e.next == following):
				before[e.next] = e
			default:
				outOfLine = append(outOfLine, e)
			}
		}
	}
	var order []*node
	for _, n := range blocks {
		order = append(order, before[n], n, after[n])
	}
	return append(slices.DeleteFunc(order, func(n *node) bool { return n == nil }), outOfLine...)
}

// rotate turns a loop that ends with a jump back, so that it ends with a way out instead.
func rotate(order []*node, header *node) {
	first := slices.IndexFunc(order, func(n *node) bool { return n.within(header.loop) })
	end := first
	for end < len(order) && order[end].within(header.loop) {
		end++
	}
	body := order[first:end]
	if last := body[len(body)-1]; last.taken != nil || last.next != header {
		return
	}
	for i, n := range slices.Backward(body) {
		if n.taken != nil && n.loop == header.loop && (n.taken.rank(n) == 1 || n.next.rank(n) == 1) {
			copy(body, slices.Concat(body[i+1:], body[:i+1]))
			body[0].aligned, header.aligned = header.aligned, false
			return
		}
	}
}

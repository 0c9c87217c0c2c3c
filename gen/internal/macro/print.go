package macro

import "strings"

// A printer writes routines, with each macro defined in the first that needs it.
type printer struct {
	strings.Builder
	defined map[*macro]bool
}

// routine puts the definitions first, so that they do not break up the code.
func (p *printer) routine(header string, b *body) {
	p.WriteString(header)
	p.defineUsed(b)
	for _, l := range b.lines {
		p.WriteString(indented(l) + "\n")
	}
	p.WriteString("\n")
}

func (p *printer) defineUsed(b *body) {
	for _, l := range b.lines {
		if m := l.uses; m != nil && !p.defined[m] {
			p.defined[m] = true
			p.defineUsed(&m.body)
			p.define(m)
		}
	}
}

func (p *printer) define(m *macro) {
	p.WriteString("#define " + m.name)
	if len(m.params) > 0 {
		p.WriteString("(" + strings.Join(m.params, ", ") + ")")
	}
	for _, l := range m.lines {
		p.WriteString(" \\\n" + indented(l))
	}
	p.WriteString("\n\n")
}

func indented(l line) string {
	if l.role == target {
		return l.String()
	}
	return "\t" + l.String()
}

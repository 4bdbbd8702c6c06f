package pov

// A macro is spliced in without brackets, so its body may be any fragment.
type macro struct {
	params []*symbol
	src    *source
	body   []lexeme
}

func (p *parser) defineMacro(pos position) {
	sym, m := p.name(), &macro{}
	p.expectMark('(')
	for !p.followedBy(')') {
		m.params = append(m.params, p.name())
		if p.followedBy(',') {
			p.skip()
		}
	}
	p.skip()
	m.src, m.body = p.top.src, p.record(pos)
	m.body = m.body[:len(m.body)-1]
	p.global(sym).own = value{kind: macroValue, data: m}
}

// global returns the outermost variable of that name, creating it beneath any locals.
func (p *parser) global(sym *symbol) *variable {
	link := &sym.variable
	for *link != nil && (*link).depth > 0 {
		link = &(*link).outer
	}
	if *link == nil {
		*link = new(variable)
		(*link).cell = &(*link).own
	}
	return *link
}

// An argument is a value, or the cell of a name that is passed by reference.
type argument struct {
	value value
	cell  *value
}

func (p *parser) callMacro(sym *symbol, m *macro, pos position) {
	last, first := p.last, len(p.arguments)
	p.last = pos
	p.enter()
	if !p.acceptMark('(') {
		p.unexpected("'(' to call the macro " + sym.name)
	}
	for depth := p.depth(); !p.acceptMark(')'); p.optionalComma() {
		arg := p.argument(depth)
		p.arguments = append(p.arguments, arg)
	}
	p.leave()
	args := p.arguments[first:]
	if len(args) != len(m.params) {
		p.fail(pos, "got %d arguments, want %d for the macro %s", len(args), len(m.params), sym.name)
	}
	p.push(frame{kind: macroFrame, src: m.src, recorded: m.body, from: pos, macro: sym})
	for i, param := range m.params {
		if v := p.local(param); args[i].cell != nil {
			v.cell = args[i].cell
		} else {
			v.own = args[i].value
		}
	}
	p.arguments, p.last = p.arguments[:first], last
}

// argument reads one argument. A lone name is passed by reference, unless it
// is local to a macro that was called within the list, which starts at depth.
func (p *parser) argument(depth int) argument {
	wait := p.patient()
	t := p.peek()
	if t.kind != nameToken || t.depth > depth || p.startsCall() {
		return argument{value: p.value(wait, nil)}
	}
	cell, pos := t.cell, t.pos
	if t.value.kind != numericValue {
		p.skip()
		return argument{cell: cell}
	}
	v := p.value(wait, nil)
	if p.last == pos {
		return argument{cell: cell}
	}
	return argument{value: v}
}

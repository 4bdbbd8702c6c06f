package pov

import (
	"io"
	"strings"
)

type directive uint8

const (
	noDirective directive = iota

	// These are closed by #end.
	ifDirective
	ifdefDirective
	ifndefDirective
	switchDirective
	whileDirective
	forDirective
	macroDirective

	// These end a branch.
	elseDirective
	elseifDirective
	caseDirective
	rangeDirective
	endDirective

	breakDirective
	declareDirective
	localDirective
	otherDirective
)

func (d directive) opens() bool      { return d >= ifDirective && d <= macroDirective }
func (d directive) endsBranch() bool { return d >= elseDirective && d <= endDirective }
func (d directive) closes() bool     { return d.endsBranch() || d == breakDirective }

var directives = map[string]directive{
	"if": ifDirective, "ifdef": ifdefDirective, "ifndef": ifndefDirective, "switch": switchDirective,
	"while": whileDirective, "for": forDirective, "macro": macroDirective,
	"else": elseDirective, "elseif": elseifDirective, "case": caseDirective, "range": rangeDirective,
	"end": endDirective, "break": breakDirective, "declare": declareDirective, "local": localDirective,
	"undef": otherDirective, "include": otherDirective, "version": otherDirective, "default": otherDirective,
	"debug": otherDirective, "render": otherDirective, "statistics": otherDirective,
	"warning": otherDirective, "error": otherDirective,
	"fopen": otherDirective, "fclose": otherDirective, "read": otherDirective, "write": otherDirective,
}

func (p *parser) runDirective(sym *symbol, pos position) {
	if p.transcript != nil {
		defer p.transcript.directive(sym.name)()
	}
	last := p.last
	p.last = pos
	p.variations++
	p.enter()
	switch d := sym.directive; d {
	case declareDirective, localDirective:
		p.declare(d == localDirective)
	case ifDirective:
		p.beginIf(pos, p.condition())
	case ifdefDirective, ifndefDirective:
		p.beginIf(pos, p.isDefined() == (d == ifdefDirective))
	case switchDirective:
		p.beginSwitch(pos)
	case whileDirective:
		p.beginWhile(pos)
	case forDirective:
		p.beginFor(pos)
	case elseDirective, elseifDirective, caseDirective, rangeDirective:
		p.endBranch(sym, pos)
	case endDirective:
		p.end(pos)
	case breakDirective:
		p.breakOut(pos)
	case macroDirective:
		p.defineMacro(pos)
	default:
		p.runOtherDirective(sym.name, pos)
	}
	p.leave()
	p.last = last
}

func (p *parser) runOtherDirective(name string, pos position) {
	switch name {
	case "undef":
		p.undefine()
	case "include":
		p.include(pos, p.fileName())
	case "version":
		p.versionDirective()
	case "debug", "render", "statistics":
		if text := p.string(); p.options.Debug != nil {
			_, _ = io.WriteString(p.options.Debug, text) // a closed stream does not spoil the picture
		}
	case "warning":
		text := strings.TrimSpace(p.string())
		if len(p.report.Notes) <= maxNotes {
			p.addNote(Note{Pos: pos.resolve(), Msg: text})
		}
	case "error":
		p.fail(pos, "the scene stops with #error: %s", strings.TrimSpace(p.string()))
	case "fopen":
		p.openFile()
	case "fclose":
		p.closeFile()
	case "read":
		p.readFile()
	case "write":
		p.writeFile()
	case "default":
		grammar.statements[name](p)
	}
}

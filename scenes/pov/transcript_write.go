package pov

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
)

// Write writes the scene as one file, without the declarations that it does
// not use. The name that each file is to have there comes from rename.
func (t *Transcript) Write(w io.Writer, rename func(NamedFile) (string, error)) error {
	t.markUsed()
	page := &page{Writer: bufio.NewWriter(w)}
	// POV-Ray wants a version before all else, if there is any.
	version, written := "", ""
	for token := range t.wanted() {
		if strings.HasPrefix(token, versionPrefix) {
			version = token
			break
		}
	}
	settle := func() {
		if version != written {
			page.add(version)
		}
		written = version
	}
	settle()
	for token := range t.wanted() {
		if strings.HasPrefix(token, versionPrefix) {
			version = token
			continue
		}
		if settle(); token[0] == fileToken {
			number, _ := strconv.Atoi(token[1:]) // as transcribeString wrote it
			name, err := rename(t.files[number])
			if err != nil {
				return err
			}
			if strings.ContainsAny(name, "\"\r\n") || strings.HasSuffix(name, `\`) {
				return fmt.Errorf("a scene cannot hold the file name %q", name)
			}
			token = `"` + name + `"`
		}
		page.add(token)
	}
	settle()
	page.breakLine()
	return page.Flush()
}

func (t *Transcript) markUsed() {
	for open := []*declaration{&t.scene}; len(open) > 0; {
		d := open[len(open)-1]
		if open = open[:len(open)-1]; !d.used {
			d.used, open = true, append(open, d.uses...)
		}
	}
}

func (t *Transcript) wanted() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i, r := range t.runs {
			end := len(t.tokens)
			if i+1 < len(t.runs) {
				end = t.runs[i+1].start
			}
			for line := range bytes.Lines(t.tokens[r.start:end]) {
				if r.owner.used && !yield(string(line[:len(line)-1])) {
					return
				}
			}
		}
	}
}

// A page lays tokens out. A block's keyword starts a line, and a block with none in it takes one line.
type page struct {
	*bufio.Writer // which keeps the first error for Flush

	held   string // the last token, which may turn out to lead a block
	kind   byte   // of that token, if it is a value
	before string // the last token written
	column int
	depth  int
	nested bool // the open block holds another
}

func (p *page) add(token string) {
	kind := byte(0)
	if len(token) > 1 && (token[0] == valueToken || token[0] == openToken) {
		kind, token = token[0], token[1:]
		if p.kind != 0 && token[0] == '-' || p.kind == openToken && token[0] == '<' { // it would go on from the value before
			token = "(" + token + ")"
		}
	}
	if token == "{" && p.held != "{" && !strings.HasPrefix(p.before, "#declare") {
		p.newLine()
	}
	p.release()
	p.held, p.kind = token, kind
}

func (p *page) release() {
	const width, deepest = 110, 20
	token := p.held
	if p.held = ""; token == "" {
		return
	}
	attached := strings.Contains(",;).]", token) || token == "(" && p.before != "," || strings.Contains("([.", cmp.Or(p.before, " "))
	if token[0] == '#' || token == "}" && p.nested || token == "[" || !attached && (p.before == "}" || p.column+len(token) > width) || p.before == ";" {
		p.newLine()
	}
	if token == "}" {
		p.depth--
	}
	space := " "
	if p.column == 0 {
		space = strings.Repeat("  ", min(p.depth, deepest))
	} else if attached {
		space = ""
	}
	n, _ := p.WriteString(space + token)
	p.column, p.before = p.column+n, token
	switch {
	case token == "{":
		p.depth, p.nested = p.depth+1, false
	case token == "}", token == "]":
		p.nested = true
	case strings.HasPrefix(token, versionPrefix):
		p.newLine()
	}
}

func (p *page) newLine() {
	if p.column > 0 {
		_ = p.WriteByte('\n')
	}
	p.column = 0
}

func (p *page) breakLine() {
	p.release()
	p.newLine()
}

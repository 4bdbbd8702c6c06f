// Package text turns a file's bytes into text, for every reader of text files.
//
// A byte order mark is dropped, and UTF-16 that starts with one becomes UTF-8.
// All other bytes pass unchanged, so a name in an older encoding still finds its file.
package text

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Reader decodes a file as it is read.
func Reader(file io.Reader) io.Reader { return transform.NewReader(file, decoder()) }

// Decode returns a decoded copy of a file's bytes, or of its first bytes.
func Decode(file []byte) []byte {
	decoded, _, _ := transform.Bytes(decoder(), file) // broken UTF-16 becomes U+FFFD, never an error
	return decoded
}

// Lines returns a file's decoded lines, whichever of LF, CRLF and CR ends them.
func Lines(file []byte) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(Decode(file))), "\n")
}

package font

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

// tables holds the tables of a font file by their tags.
type tables map[string][]byte

// wanted lists the tables that outlines and their spacing need.
var wanted = []string{"CFF ", "cmap", "glyf", "head", "hhea", "hmtx", "kern", "loca", "maxp"}

const headerSize, entrySize = 12, 16

var errDamaged = errors.New("not a TrueType or OpenType font, or a damaged one")

func readTables(data []byte) (tables, error) {
	part := func(offset, length uint32) []byte {
		if uint64(offset)+uint64(length) > uint64(len(data)) {
			return nil
		}
		return data[offset:][:length]
	}
	var start uint32
	if collection := part(0, 16); bytes.HasPrefix(collection, []byte("ttcf")) {
		start = binary.BigEndian.Uint32(collection[12:])
	}
	header := part(start, headerSize)
	if header == nil {
		return nil, errDamaged
	}
	found := tables{}
	for entry := range slices.Chunk(part(start+headerSize, entrySize*uint32(binary.BigEndian.Uint16(header[4:]))), entrySize) {
		if tag := string(entry[:4]); slices.Contains(wanted, tag) {
			if found[tag] = part(binary.BigEndian.Uint32(entry[8:]), binary.BigEndian.Uint32(entry[12:])); found[tag] == nil {
				return nil, errDamaged
			}
		}
	}
	if found["head"] == nil {
		return nil, errDamaged
	}
	found.tidy()
	return found, nil
}

// number returns a 16-bit field of a table, or 0 if it is missing.
func (t tables) number(tag string, offset int) int {
	if offset+2 > len(t[tag]) {
		return 0
	}
	return int(binary.BigEndian.Uint16(t[tag][offset:]))
}

// fullMetrics returns how many glyphs have an advance in the hmtx table. The rest have only a bearing.
func (t tables) fullMetrics() int { return t.number("hhea", 34) }

// tidy mends what old fonts get wrong: spare bytes after some tables, and kerning
// pairs out of order. It adds the empty post table that sfnt insists on.
func (t tables) tidy() {
	glyphs, longOffsets := t.number("maxp", 4), t.number("head", 50) != 0
	lengths := map[string]int{"hmtx": 2 * (t.fullMetrics() + glyphs), "loca": 2 * (glyphs + 1)}
	if longOffsets {
		lengths["loca"] *= 2
	}
	for tag, length := range lengths {
		if len(t[tag]) > length {
			t[tag] = t[tag][:length]
		}
	}
	const pairsAt, pairSize = 18, 6
	if kern, end := t["kern"], pairsAt+pairSize*t.number("kern", 10); t.number("kern", 0) == 0 && end <= len(kern) {
		pairs := slices.SortedFunc(slices.Chunk(kern[pairsAt:end], pairSize), bytes.Compare)
		t["kern"] = slices.Concat(kern[:pairsAt], slices.Concat(pairs...), kern[end:])
	}
	t["post"] = append([]byte{0, 3}, make([]byte, 30)...)
}

// pack writes the tables as a file, sorted and aligned. Many old fonts, two of
// POV-Ray's among them, are neither, and sfnt refuses those.
func (t tables) pack() []byte {
	file := make([]byte, headerSize+entrySize*len(t))
	copy(file, "true")
	if t["glyf"] == nil {
		copy(file, "OTTO")
	}
	binary.BigEndian.PutUint16(file[4:], uint16(len(t)))
	for i, tag := range slices.Sorted(maps.Keys(t)) {
		entry := file[headerSize+entrySize*i:]
		copy(entry, tag)
		binary.BigEndian.PutUint32(entry[8:], uint32(len(file)))
		binary.BigEndian.PutUint32(entry[12:], uint32(len(t[tag])))
		file = append(file, t[tag]...)
		file = append(file, make([]byte, -len(file)&3)...)
	}
	return file
}

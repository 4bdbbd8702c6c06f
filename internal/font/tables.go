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

// wanted lists the tables that outlines and their spacing need, or that sfnt insists on.
var wanted = []string{"CFF ", "OS/2", "cmap", "glyf", "head", "hhea", "hmtx", "kern", "loca", "maxp", "post"}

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
	return found, nil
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

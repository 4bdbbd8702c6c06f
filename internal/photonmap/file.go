package photonmap

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"irradia/internal/geom"
)

type header struct {
	Origin geom.Vec
	Count  uint64
}

// Photons go to and from a file in runs, since package binary buffers all that it is given.
const run = 1 << 14

// Write writes m, for [Read].
func (m *Map) Write(w io.Writer) error {
	if err := binary.Write(w, binary.LittleEndian, header{m.origin, uint64(len(m.photons))}); err != nil {
		return err
	}
	for part := range slices.Chunk(m.photons, run) {
		if err := binary.Write(w, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}

// Read reads a map that gives the same answers as the one written, bit for bit.
func Read(ctx context.Context, r *bytes.Reader, threads int) (*Map, error) {
	var h header
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return nil, err
	}
	if h.Count > uint64(r.Len()/binary.Size(packed{})) {
		return nil, errors.New("photons are missing at its end")
	}
	m := &Map{origin: h.Origin, photons: make([]packed, h.Count)}
	for part := range slices.Chunk(m.photons, run) {
		if err := binary.Read(r, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return m, m.index(ctx, threads, false)
}

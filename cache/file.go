package cache

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"irradia/internal/geom"
)

// An Origin holds the fingerprints of all that the light in a record depends on.
type Origin struct{ Lights, Geometry, Materials, Settings uint64 }

// A Section is the last generation of one still, or of a run of frames in which only the camera moves.
type Section struct {
	Origin  Origin
	View    uint64 // fingerprint of the cameras and the picture's size
	Quality uint64 // fingerprint of the settings that placed the records
	Records []Record

	// Version is that of the file that the section was read from, or the lowest that it needs. Version 1 differs in
	// how it makes fingerprints and names surfaces, and is never written.
	Version int
}

// The format is described in docs/animation.md.
const (
	magic = "irradia cache\r\n\x1a"

	// VersionWithSkies is the first whose records may hold the direct light of skies.
	VersionWithSkies = 2
	// VersionWithEmitters adds that of large emitters, in the same layout.
	VersionWithEmitters = 3

	version = VersionWithEmitters

	// MaxFileSize is the most bytes that [Read] accepts: twenty million records.
	MaxFileSize = 8 << 30
)

type fileHeader struct {
	Magic    [len(magic)]byte
	Version  uint32
	Sections uint32
	Size     uint64 // of the whole file
}

type sectionHeader struct {
	Origin                 Origin
	View, Quality, Records uint64
}

// recordNumbers is the number of float64 values that stand for a record. Version 1 lacks the last three, its sky.
const recordNumbers, recordNumbersV1 = 53, 50

// numbers lists a record's fields in the order of the file, but for its polygon's vertices, its surface's ID and its sky.
func (r *Record) numbers() (fields [recordNumbersV1 - PolygonVertices - 1]*float64) {
	list := append(fields[:0], &r.Reach, &r.Harmonic)
	for _, v := range []*geom.Vec{&r.Point, &r.Normal, &r.Geometric, &r.Nearest, &r.Visible.U, &r.Visible.V, &r.Light.U, &r.Light.V} {
		list = append(list, &v.X, &v.Y, &v.Z)
	}
	for _, c := range []*geom.RGB{&r.Light.Mean, &r.Light.Translational[0], &r.Light.Translational[1], &r.Light.Rotational[0], &r.Light.Rotational[1]} {
		list = append(list, &c.R, &c.G, &c.B)
	}
	return [len(fields)]*float64(list)
}

var order = binary.LittleEndian

// Write stores sections.
func Write(w io.Writer, sections []Section) error {
	size, needed := binary.Size(fileHeader{})+crc32.Size, VersionWithSkies
	for _, s := range sections {
		needed = max(needed, s.Version)
		size += binary.Size(sectionHeader{}) + 8*recordNumbers*len(s.Records)
	}
	if uint64(size) > MaxFileSize {
		return fmt.Errorf("the records take more than the %d GiB that a cache file holds; store fewer frames", MaxFileSize>>30)
	}
	header := fileHeader{[len(magic)]byte([]byte(magic)), uint32(needed), uint32(len(sections)), uint64(size)}
	data, err := binary.Append(make([]byte, 0, size), order, header)
	for i := 0; i < len(sections) && err == nil; i++ {
		s := &sections[i]
		data, err = binary.Append(data, order, sectionHeader{s.Origin, s.View, s.Quality, uint64(len(s.Records))})
		for j := range s.Records {
			data = appendRecord(data, &s.Records[j])
		}
	}
	if err == nil {
		_, err = w.Write(order.AppendUint32(data, crc32.ChecksumIEEE(data)))
	}
	return err
}

func appendRecord(data []byte, r *Record) []byte {
	for _, field := range r.numbers() {
		data = order.AppendUint64(data, math.Float64bits(*field))
	}
	for _, inverse := range r.Visible.InverseDistance {
		data = order.AppendUint64(data, math.Float64bits(float64(inverse)))
	}
	for _, x := range [...]float64{float64(r.SurfaceID), r.Sky.R, r.Sky.G, r.Sky.B} {
		data = order.AppendUint64(data, math.Float64bits(x))
	}
	return data
}

var (
	errCutShort = errors.New("it is cut short")
	errDamaged  = errors.New("it is damaged")
)

// Read loads what [Write] stored. Its errors name the cause, but not the file.
func Read(r io.Reader) ([]Section, error) {
	var whole bytes.Buffer
	header, err := readHeader(r, &whole)
	if err != nil {
		return nil, err
	}
	// One byte more than is due shows whether the file goes on.
	if _, err := whole.ReadFrom(io.LimitReader(r, int64(header.Size)-int64(whole.Len())+1)); err != nil {
		return nil, err
	}
	data := whole.Bytes()
	if uint64(len(data)) < header.Size {
		return nil, fmt.Errorf("%w: it has %d of %d bytes", errCutShort, len(data), header.Size)
	}
	data, checksum := data[:len(data)-crc32.Size], order.Uint32(data[len(data)-crc32.Size:])
	if crc32.ChecksumIEEE(data) != checksum {
		return nil, fmt.Errorf("%w: its checksum is wrong", errDamaged)
	}
	data = data[binary.Size(header):]
	var sections []Section
	for range header.Sections {
		var s Section
		if s, data, err = readSection(data, header.Version); err != nil {
			return nil, err
		}
		s.Version = int(header.Version)
		sections = append(sections, s)
	}
	if len(data) > 0 || len(sections) == 0 {
		return nil, fmt.Errorf("%w: its sections do not fill it", errDamaged)
	}
	return sections, nil
}

// Version returns the version of a file's format.
func Version(r io.Reader) (int, error) {
	header, err := readHeader(r, new(bytes.Buffer))
	return int(header.Version), err
}

func readHeader(r io.Reader, raw *bytes.Buffer) (header fileHeader, err error) {
	if _, err := raw.ReadFrom(io.LimitReader(r, int64(binary.Size(header)))); err != nil {
		return header, err
	}
	if n := min(raw.Len(), len(magic)); raw.String()[:n] != magic[:n] {
		return header, errors.New("it is not an irradia cache file")
	}
	if _, err := binary.Decode(raw.Bytes(), order, &header); err != nil {
		return header, errCutShort
	}
	switch {
	case header.Version > version:
		return header, fmt.Errorf("it is from a newer irradia: its format is version %d, and this one reads up to %d", header.Version, version)
	case header.Version == 0 || header.Size < uint64(raw.Len()+crc32.Size):
		return header, fmt.Errorf("%w: its header is wrong", errDamaged)
	case header.Size > MaxFileSize:
		return header, fmt.Errorf("%w: it claims to hold more than %d GiB", errDamaged, MaxFileSize>>30)
	}
	return header, nil
}

func readSection(data []byte, version uint32) (s Section, rest []byte, err error) {
	stored := recordNumbers
	if version == 1 {
		stored = recordNumbersV1
	}
	var header sectionHeader
	n, err := binary.Decode(data, order, &header)
	if data = data[n:]; err != nil || header.Records > uint64(len(data)/(8*stored)) {
		return s, nil, fmt.Errorf("%w: a section runs past its end", errDamaged)
	}
	s = Section{Origin: header.Origin, View: header.View, Quality: header.Quality, Records: make([]Record, header.Records)}
	for i := range s.Records {
		var numbers [recordNumbers]float64
		for j := range stored {
			numbers[j], data = math.Float64frombits(order.Uint64(data)), data[8:]
		}
		if slices.ContainsFunc(numbers[:], func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
			return s, nil, fmt.Errorf("%w: record %d holds a number that is not finite", errDamaged, i)
		}
		r := &s.Records[i]
		fields := r.numbers()
		for j, field := range fields {
			*field = numbers[j]
		}
		for vertex, inverse := range numbers[len(fields):][:PolygonVertices] {
			r.Visible.InverseDistance[vertex] = float32(inverse)
		}
		last := numbers[recordNumbersV1-1:]
		r.SurfaceID, r.Sky = uint32(geom.Clamp(last[0], 0, math.MaxUint32)), geom.RGB{R: last[1], G: last[2], B: last[3]}
	}
	return s, data, nil
}

package photon

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"irradia/internal/photonmap"
	"irradia/internal/plumbing/atomicfile"
	"irradia/internal/plumbing/fingerprint"
	"irradia/scenes/world"
)

// A file is this header, the maps of surfaces and of media, and a checksum of all that.
type fileHeader struct {
	Magic [16]byte
	Print uint64

	// What was asked for, so that photons for a changed scene can be shot alike.
	Spacing, Count, MediaFactor float64
	MediaSteps                  uint32
}

// The versions differ only in how Print is made.
var (
	magic   = [16]byte([]byte("irradia photon 2"))
	magicV1 = [16]byte([]byte("irradia photon 1"))
)

// fingerprint hashes all that the photons depend on. Stored files hold the results.
func (c *caustics) fingerprint() {
	scene, omit, paths, options, asked := c.scene.Scene.Scene, c.scene.Omit, c.rules.Paths, *c.options, c.Caustics
	settings := scene.Settings
	settings.Caustics, settings.Radiosity = nil, nil
	parts := []any{scene.Objects, scene.Lights, scene.Groups, scene.Atmosphere, settings, omit, paths, options}
	scenePrint := sync.OnceValue(func() uint64 { return (&fingerprint.Hasher{Stored: true}).Of(parts...) })
	c.scenePrint, c.rules.Print = scenePrint, fingerprint.Of(fingerprint.Of(parts...), asked)
	c.rules.StoredPrint = func() uint64 { return fingerprint.Of(scenePrint(), asked) }

	c.scenePrintV1 = sync.OnceValue(func() uint64 {
		return new(fingerprint.V1).Of("[]*scenes.Object []scenes.Light []scenes.LightGroup scenes.Atmosphere scenes.Settings trace.Features bool photon.Options",
			parts...)
	})
	scenePrintV1 := c.scenePrintV1
	c.rules.PrintV1 = func() uint64 { return new(fingerprint.V1).Of("uint64 scenes.Caustics", scenePrintV1(), asked) }
}

// save writes the photons to the file that the scene names, if it names one.
func (c *caustics) save() error {
	if c.SaveTo == "" {
		return nil
	}
	err := atomicfile.Write(c.SaveTo, func(file io.Writer) error {
		sum := crc32.NewIEEE()
		w := io.MultiWriter(file, sum)
		header := fileHeader{magic, world.Stamped(c.scenePrint(), c.scene.Objects), c.Spacing, c.Count, c.MediaFactor, uint32(c.MediaSteps)}
		if err := cmp.Or(binary.Write(w, binary.LittleEndian, header), c.surfaces.Write(w), c.media.Write(w)); err != nil {
			return err
		}
		return binary.Write(file, binary.LittleEndian, sum.Sum32())
	})
	if err != nil {
		return fmt.Errorf("cannot save photons: %w", err)
	}
	return nil
}

// load takes the photons from the file that the scene names, and reports whether they could be used.
func (c *caustics) load(ctx context.Context) bool {
	if c.Saved == nil {
		return false
	}
	var header fileHeader
	end := max(0, len(c.Saved)-crc32.Size)
	r := bytes.NewReader(c.Saved[:end])
	if binary.Read(r, binary.LittleEndian, &header) != nil || header.Magic != magic && header.Magic != magicV1 ||
		binary.LittleEndian.Uint32(c.Saved[end:]) != crc32.ChecksumIEEE(c.Saved[:end]) {
		c.options.note("the photons' load_file is damaged, or is not one that this version of irradia reads: shooting them anew")
		return false
	}
	if header.Spacing >= 0 && header.Count >= 0 && header.MediaFactor > 0 && header.MediaSteps <= 1e6 {
		c.Spacing, c.Count, c.MediaFactor, c.MediaSteps = header.Spacing, header.Count, header.MediaFactor, int(header.MediaSteps)
	}
	if header.Magic == magic && !world.Fits(header.Print, c.scenePrint(), c.scene.Objects) || header.Magic == magicV1 && header.Print != c.scenePrintV1() {
		c.options.note("the photons' load_file was saved for other objects or lights: shooting them anew")
		return false
	}
	var err error
	if c.surfaces, err = photonmap.Read(ctx, r, c.options.Threads); err == nil {
		c.media, err = photonmap.Read(ctx, r, c.options.Threads)
	}
	return err == nil
}

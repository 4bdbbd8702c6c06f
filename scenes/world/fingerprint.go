package world

import (
	"irradia/internal/plumbing/fingerprint"
	"irradia/internal/sampling"
	"irradia/scenes"
)

// Fingerprints hashes where s is, and what it is made of. Neither depends on
// objects that do not cut s. They tell frames apart, and are not stored.
func (s *Surface) Fingerprints(h *fingerprint.Hasher) (geometry, material uint64) {
	return h.Of(s.Shape, &s.Transform.Forward, s.Flags, s.cuts),
		h.Of(s.Texture, s.TextureSpace, s.InteriorTexture, s.InteriorTextureSpace, s.Body, s.Extras)
}

// FingerprintsV1 returns what cache files of version 1 hold of s.
func (s *Surface) FingerprintsV1(h *fingerprint.V1) (geometry, material uint64) {
	return h.Of(fingerprint.TypeV1(s.Shape)+" *geom.Affine scenes.Flags *scenes.cut", s.Shape, &s.Transform.Forward, s.Flags, s.cuts),
		h.Of("*material.Texture *geom.Transform *material.Texture *geom.Transform *scenes.Body *scenes.Extras",
			s.Texture, s.TextureSpace, s.InteriorTexture, s.InteriorTextureSpace, s.Body, s.Extras)
}

// IDsV1 returns the names that cache files of version 1 give to the surfaces of objects, in the order of [World.Surfaces].
func IDsV1(objects []*scenes.Object) []uint64 { return appendIDsV1(nil, 0, objects) }

func appendIDsV1(ids []uint64, parent sampling.Seed, objects []*scenes.Object) []uint64 {
	seen := map[uint64]uint64{}
	for _, o := range objects {
		id := parent.With(o.SourceV1).With(seen[o.SourceV1])
		seen[o.SourceV1]++
		if o.Shape != nil {
			ids = append(ids, uint64(id))
		} else {
			ids = appendIDsV1(ids, id, o.Children)
		}
	}
	return ids
}

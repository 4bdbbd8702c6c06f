package shot

import (
	"irradia/cache"
	"irradia/internal/plumbing/fingerprint"
	"irradia/pretrace"
)

// A frame has the fingerprints that tell how it differs from others.
type frame struct {
	*pretrace.Frame
	number int
	spots  []spot // nil until they are needed

	// A still that is neither loaded nor saved has no fingerprints.
	origin       cache.Origin // for comparing frames; files hold [frame.storedOrigin]
	view         uint64
	surroundings uint64
	shapes       []uint64 // by surface
}

// fingerprint hashes all that the frame's indirect light depends on.
func (f *frame) fingerprint(h *fingerprint.Hasher) {
	scene, surfaces := f.Scene, f.Scene.World.Surfaces
	f.shapes = make([]uint64, len(surfaces))
	ids, geometry, material := make([]uint64, len(surfaces)), make([]uint64, len(surfaces)), make([]uint64, len(surfaces))
	for i := range surfaces {
		s := &surfaces[i]
		ids[i], f.shapes[i] = s.ID, h.Of(s.Shape)
		geometry[i], material[i] = s.Fingerprints(h)
	}
	f.origin = cache.Origin{Lights: f.lightsPrint(h), Geometry: h.Of(ids, geometry), Materials: h.Of(material), Settings: h.Of(f.lightSettings()...)}
	f.view = h.Of(scene.Camera, scene.Width, scene.Height)
	f.surroundings = f.surroundingsPrint(h)
	h.Age()
}

// litAs reports whether another frame, which may be nil, differs in nothing but its camera.
func (f *frame) litAs(other *frame) bool { return other != nil && f.origin == other.origin }

package direct

import "irradia/internal/geom"

// findPlaces lists the middles of all that shines from nearby.
func (s *Scene) findPlaces() (places []geom.Vec) {
	for _, light := range s.Lights {
		if box := light.Emitter.Bounds().Box; box.Finite() {
			places = append(places, box.Center())
		}
	}
	for i := range s.World.Surfaces {
		if surface := &s.World.Surfaces[i]; s.SampledShare(surface) > 0 {
			places = append(places, surface.Bounds.Center())
		}
	}
	return places
}

// SomePlaces returns the middles of a few lights, towards which physical media are sampled. U, in [0,1), chooses them, since each costs time.
func (s *Scene) SomePlaces(u float64) []geom.Vec {
	const few = 8
	first := int(u*float64(len(s.places))) / few * few
	return s.places[first:min(first+few, len(s.places))]
}

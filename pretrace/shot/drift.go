package shot

import (
	"context"

	"irradia/internal/geom"
	"irradia/internal/plumbing/fingerprint"
	"irradia/lights"
	"irradia/pretrace"
)

// drifts reports whether the frames low to high, around f, differ only in lamps that change steadily and
// move little. Indirect light is linear in direct light, so it then lies between that of the two ends.
func (s *Shot) drifts(ctx context.Context, f *frame, low, high int) (bool, error) {
	// mostBend allows a third of the bright patches to have left their place by the middle.
	const mostBend = pretrace.PatchEdge / 3
	// The nearest frames come first, since they are read in any case.
	for d := 1; f.number-d >= low || f.number+d <= high; d++ {
		for _, n := range []int{max(f.number-d, low), min(f.number+d, high)} {
			if !f.differsInLamps(s.frame(ctx, n)) {
				return false, nil
			}
		}
	}
	first, last := s.frames[low], s.frames[high]
	var frames []*pretrace.Frame
	for n := low; n <= high; n++ {
		if !strengthsLieBetween(first, s.frames[n], last) {
			return false, nil
		}
		frames = append(frames, s.frames[n].Frame)
	}
	for _, end := range []*frame{first, last} {
		if bend, err := end.Bend(ctx, frames); err != nil || !(bend <= mostBend) {
			return false, err
		}
	}
	return true, nil
}

// differsInLamps reports whether another frame, which may be nil, has the same camera, objects and skies.
func (f *frame) differsInLamps(other *frame) bool {
	if other == nil || f.view != other.view {
		return false
	}
	origin := other.origin
	origin.Lights = f.origin.Lights
	return origin == f.origin && f.surroundings == other.surroundings
}

// surroundingsPrint fingerprints the light that comes from no lamp or sun.
func (f *frame) surroundingsPrint(h *fingerprint.Hasher) uint64 {
	parts := []any{f.Scene.Groups, f.Scene.Atmosphere, f.causticsPrint(false)}
	for _, l := range f.Scene.Lights {
		if sky, ok := l.Emitter.(*lights.Sky); ok {
			parts = append(parts, sky)
		}
	}
	return h.Of(parts...)
}

// strengthsLieBetween reports whether each light of a frame has the strength and colour that a steady change from first to last gives.
func strengthsLieBetween(first, f, last *frame) bool {
	const tolerance = 0.003
	if len(first.Scene.Lights) != len(f.Scene.Lights) || len(last.Scene.Lights) != len(f.Scene.Lights) {
		return false
	}
	way := float64(f.number-first.number) / float64(last.number-first.number)
	for i := range f.Scene.Lights {
		strength := func(in *frame) geom.RGB { return in.Scene.Lights[i].Emitter.Bounds().Color }
		if got := strength(f); strength(first).Lerp(strength(last), way).Sub(got).MaxAbs() > tolerance*got.MaxAbs() {
			return false
		}
	}
	return true
}

package trace

import "irradia/scenes"

// Samples reports whether a surface's emission is sampled as a light.
func (s *Stage) Samples(surface *scenes.Surface) bool { return s.unsampled(surface) != 1 }

package shape

import (
	"math"
	"testing"

	"irradia/internal/geom"
)

func TestCommonBounds(t *testing.T) {
	below := func(turn geom.Vec, height float64) geom.Transform {
		return geom.Translation(geom.Vec{Y: height}).Then(geom.EulerRotation(turn))
	}
	type part struct {
		shape    Shape
		place    geom.Transform
		inverted bool
	}
	var octahedron []part
	for i := range 8 {
		tilt := geom.Degrees(math.Atan(math.Sqrt2))
		if i >= 4 {
			tilt = 180 - tilt
		}
		octahedron = append(octahedron, part{Plane{}, below(geom.V(tilt, 45+90*float64(i), 0), 1), false})
	}
	lid, floor := part{Plane{}, below(geom.Vec{}, 4), false}, part{Plane{}, below(geom.Vec{}, 1), true}
	cone := part{&Quadric{Squares: geom.V(1, -1, 1)}, geom.Identity(), false}
	bowl := part{&Quadric{Squares: geom.V(-1, 0, -1), Linear: geom.Vec{Y: 1}}, geom.Identity(), true}

	for name, c := range map[string]struct {
		parts []part
		want  geom.Box
	}{
		"octahedron":        {octahedron, geom.BoxAround(geom.Vec{}, math.Sqrt(3))},
		"with a face twice": {append(octahedron[:8:8], octahedron...), geom.BoxAround(geom.Vec{}, math.Sqrt(3))},
		"open pyramid":      {octahedron[:4], geom.Everywhere()},
		"cut cone":          {[]part{cone, lid, floor}, geom.Box{Min: geom.V(-4, 1, -4), Max: geom.V(4, 4, 4)}},
		"endless cone":      {[]part{cone, lid}, geom.Everywhere()},
		"paraboloid":        {[]part{bowl, lid}, geom.Box{Min: geom.V(-2, 0, -2), Max: geom.V(2, 4, 2)}},
	} {
		for _, scale := range []float64{1e-6, 1, 1e7} {
			whole := geom.Translation(geom.V(50, -20, 3)).Then(geom.Scaling(geom.Splat(scale)))
			var solids []Solid
			for _, p := range c.parts {
				solids = append(solids, Solid{p.shape, p.place.Then(whole).Inverse, p.inverted})
			}
			got := whole.Inverse.Box(CommonBounds(geom.Everywhere(), solids))
			if got.Union(c.want) != got || got.Union(c.want.Pad(1e-4)) != c.want.Pad(1e-4) {
				t.Errorf("%s at scale %g: got %v, want %v", name, scale, got, c.want)
			}
		}
	}
}

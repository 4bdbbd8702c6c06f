package world

import (
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
	"irradia/scenes"
)

// Each pair ends at the same two heights. The counts are those of POV-Ray 3.7.0.10.
func TestFlushFacesAreAsInPOVRay(t *testing.T) {
	block := func(half float64) *scenes.Object {
		return blockFrom(geom.V(-half, 0.1, -half), geom.V(half, 0.7, half))
	}
	round := func(radius float64) *scenes.Object {
		return placed(shape.Cylinder{}, geom.V(radius, 0.3, radius), geom.Vec{Y: 0.4})
	}
	less := func(a, b *scenes.Object) *scenes.Object { return combined(scenes.Intersection, a, inverse(b)) }
	for pair, c := range map[string]struct {
		object *scenes.Object
		faces  int
	}{
		"box less box":           {less(block(1), block(0.5)), 2},
		"box less cylinder":      {less(block(1), round(0.5)), 2},
		"cylinder less cylinder": {less(round(1), round(0.5)), 2},
		"cylinder less box":      {less(round(1), block(0.5)), 0},
		"box less union":         {less(block(1), combined(scenes.Union, block(0.5), ballAt(geom.Vec{X: 1}, 0.2))), 2},
		"union less box":         {less(combined(scenes.Union, block(1), ballAt(geom.Vec{X: 1}, 0.2)), block(0.5)), 2},
		"box less a longer ball": {less(block(1), ballAt(geom.Vec{Y: 0.4}, 0.9)), 0},
	} {
		for name, by := range placings {
			if got := HasFlushFace(carried(c.object, by)); got != (c.faces > 0) {
				t.Errorf("%s, %s: HasFlushFace = %v", pair, name, got)
			}
			flush := *c.object
			flush.Flush, flush.Texture = true, clearGlass
			w, rng := worldOf(carried(&flush, by)), rand.New(rand.NewPCG(3, 4))
			for range 100 {
				r := carriedRay(by, geom.V(0.3*rng.Float64(), 2, 0.3*rng.Float64()), geom.Vec{Y: -1})
				if got := passage(w, r); len(got) != c.faces {
					t.Fatalf("%s, %s: a ray meets %v, want %d faces", pair, name, got, c.faces)
				}
			}
		}
	}
}

func TestTouchingGlassIsLeftAndEntered(t *testing.T) {
	glass := func(low, high float64) *scenes.Object {
		return edited(blockFrom(geom.V(-1, low, -1), geom.V(1, high, 1)), func(o *scenes.Object) {
			o.Texture, o.Interior = clearGlass, new(*material.DefaultInterior())
		})
	}
	for _, top := range []float64{0.7, 0.7 + 1e-8, 0.7 - 1e-8} {
		wantOneSurfaceBetween(t, glass(0.7, 1.3), glass(0.1, top))
	}
	var hit Hit
	if worldOf(glass(0.7, 1.3), glass(0.1, 0.7-1e-5)).Intersect(geom.Ray{Origin: geom.Vec{Y: 1}, Dir: geom.Vec{Y: -1}}, 9, 0, &hit); hit.Beyond != nil {
		t.Error("a thin gap of air is gone")
	}
}

func wantOneSurfaceBetween(t *testing.T, upper, lower *scenes.Object) {
	t.Helper()
	for name, by := range placings {
		for _, order := range [][]*scenes.Object{{upper, lower}, {lower, upper}} {
			w, r := worldOf(carried(combined(scenes.Union, order...), by)), carriedRay(by, geom.V(0.1, 1, 0.2), geom.Vec{Y: -1})
			var hit Hit
			if !w.Intersect(r, 1e30, 0, &hit) || hit.Surface.Body.Interior != upper.Interior || hit.Beyond == nil || hit.Beyond.Body.Interior != lower.Interior {
				t.Fatalf("%s: the hit is on %v, with %v beyond", name, hit.Surface, hit.Beyond)
			}
			if !w.Intersect(hit.Spawn(r.Dir), 1e30, 0, &hit) || hit.Surface.Body.Interior != lower.Interior || hit.Beyond != nil {
				t.Fatalf("%s: the ray does not go on to the far face", name)
			}
		}
	}
}

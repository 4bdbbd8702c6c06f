package world

import (
	"math"
	"math/rand/v2"
	"testing"

	"irradia/internal/geom"
	"irradia/internal/material"
	"irradia/internal/shape"
	"irradia/scenes"
)

func TestCopiesOfAMeshAreHitWhereTheyStand(t *testing.T) {
	var w *World
	mesh, rng := hills(40), rand.New(rand.NewPCG(1, 2))
	for frame := range 2 {
		var objects []*scenes.Object
		for i := range 8 { // half of them mirrored
			objects = append(objects, placed(mesh, geom.V(float64(i%2*2-1), 2, 0.5), geom.V(0, float64(i+frame*(i/7))/4, 0)))
		}
		w = New(objects, w)
		hits := 0
		for range 500 {
			r := geom.Ray{Origin: normalVec(rng), Dir: normalVec(rng).Unit()}
			var got, one Hit
			want := Hit{T: forever}
			for i := range w.Surfaces {
				if w.Surfaces[i].Intersect(r, 0, want.T, &one) {
					want = one
				}
			}
			found := w.Intersect(r, forever, 0, &got)
			if found != (want.Surface != nil) || found && got != want || found != (w.Sight(r, forever, 0) == Blocked) {
				t.Fatalf("frame %d, %v: got %+v, want %+v", frame, r, got, want)
			}
			if found && got.Surface.form == asInstance {
				hits++
			}
		}
		if hits < 20 {
			t.Errorf("frame %d: only %d rays hit an instance", frame, hits)
		}
	}
}

func TestALargeMeshIsHitAloneInAnyFrame(t *testing.T) {
	const strips = copyLimit
	slope := &shape.Mesh{} // y = x, for x and z from 0 to 1
	for i := range int32(strips + 1) {
		x := float32(i) / strips
		slope.Vertices = append(slope.Vertices, [3]float32{x, x, 0}, [3]float32{x, x, 1})
		if i > 0 {
			slope.Faces = append(slope.Faces, [3]int32{2*i - 2, 2*i - 1, 2 * i}, [3]int32{2*i - 1, 2 * i, 2*i + 1})
		}
	}
	var w *World
	for frame := range 3 { // the later ones keep the first one's tree
		w = New([]*scenes.Object{
			{Shape: shape.Sphere{}, Transform: geom.Translation(geom.V(0, 4+float64(frame), 0))},
			{Shape: slope, Transform: geom.Translation(geom.V(0, 1, 0))},
		}, w)
		var hit Hit
		down := geom.Ray{Origin: geom.V(0.3, 9, 0.4), Dir: geom.V(0, -1, 0)}
		if !w.Surfaces[1].Intersect(down, 0, 10, &hit) || math.Abs(hit.T-7.7) > 1e-9 || math.Abs(math.Abs(hit.Normal.Y)-math.Sqrt(0.5)) > 1e-9 {
			t.Errorf("frame %d: got %v away with the normal %v, want 7.7 and a slope of 45°", frame, hit.T, hit.Normal)
		}
		if w.Surfaces[1].Intersect(down, 7.8, 10, &hit) {
			t.Errorf("frame %d: a second hit at %v", frame, hit.T)
		}
	}
}

func TestOnlyAlikeCopiesShareAPrototype(t *testing.T) {
	mesh := hills(2)
	copyWith := func(texture *material.Texture, flags scenes.Flags) *scenes.Object {
		return edited(placed(mesh, geom.Splat(1), geom.Vec{}), func(o *scenes.Object) { o.Texture, o.Flags = texture, flags })
	}
	s := worldOf(copyWith(solidPaint, 0), copyWith(clearGlass, 0), copyWith(solidPaint, 0), copyWith(solidPaint, scenes.NoShadow)).Surfaces
	if s[0].Prototype != s[2].Prototype {
		t.Error("two copies that are alike have a prototype each")
	}
	if s[1].Texture != clearGlass || s[2].Flags != 0 || s[3].Flags != scenes.NoShadow {
		t.Error("a copy has taken another's texture or flags")
	}
}

// A frame that keeps the tree of the one before must have the pixels that it has alone.
func TestIteratedHitsDoNotDependOnTheTree(t *testing.T) {
	objects := func(lift float64) []*scenes.Object {
		return []*scenes.Object{
			placed(hills(50), geom.Splat(1), geom.Vec{}),
			placed(shape.Torus{Major: 1, Minor: 0.3}, geom.Splat(0.5), geom.Vec{Y: lift}),
			placed(shape.Superellipsoid{EastWest: 0.4, NorthSouth: 0.7}, geom.Splat(0.3), geom.V(0.5, lift, 0.5)),
		}
	}
	kept, fresh, rng := New(objects(0), New(objects(1), nil)), New(objects(0), nil), rand.New(rand.NewPCG(3, 4))
	if !kept.SharesTree() {
		t.Fatal("the tree is not kept")
	}
	for range 5000 {
		var got, want Hit
		from := normalVec(rng)
		r := geom.Ray{Origin: from, Dir: normalVec(rng).Scale(0.3).Sub(from).Unit()}
		kept.Intersect(r, forever, 0, &got)
		if fresh.Intersect(r, forever, 0, &want); got.Local != want.Local {
			t.Fatalf("%v:\ngot  %+v\nwant %+v", r, got.Local, want.Local)
		}
	}
}

package model

import (
	"math"
	"sort"

	"irradia/internal/geom"
)

// A Pose scales, then turns, then moves.
type Pose struct {
	Translation geom.Vec
	Rotation    [4]float64 // a quaternion: x, y, z, w
	Scale       geom.Vec
}

// Affine returns the pose as a matrix.
func (p Pose) Affine() geom.Affine {
	axis, w := vector(p.Rotation), p.Rotation[3]
	size := max(axis.Len2()+geom.Square(w), math.SmallestNonzeroFloat32)
	turn := func(v geom.Vec) geom.Vec { return v.AddScaled(axis.Cross(axis.Cross(v).AddScaled(v, w)), 2/size) }
	return geom.Affine{X: turn(geom.Vec{X: p.Scale.X}), Y: turn(geom.Vec{Y: p.Scale.Y}), Z: turn(geom.Vec{Z: p.Scale.Z}), Offset: p.Translation}
}

func vector(v [4]float64) geom.Vec { return geom.V(v[0], v[1], v[2]) }

// A Motion is a pose that changes. Each track has a key at least.
type Motion struct{ Translation, Rotation, Scale Track }

// A Track is keys in order of time. It runs evenly between them, and steps where two share a time.
type Track []Key

// A Key is a vector or a quaternion at a time in seconds.
type Key struct {
	Time  float64
	Value [4]float64
}

// At returns the pose at a time in seconds.
func (m *Motion) At(time float64) Pose {
	straight := func(a, b [4]float64, share float64) geom.Vec { return vector(a).Lerp(vector(b), share) }
	return Pose{straight(m.Translation.around(time)), slerp(m.Rotation.around(time)), straight(m.Scale.around(time))}
}

func (t Track) around(time float64) (before, after [4]float64, share float64) {
	next := sort.Search(len(t), func(i int) bool { return t[i].Time > time })
	a, b := t[max(next-1, 0)], t[min(next, len(t)-1)]
	if b.Time > a.Time {
		share = (time - a.Time) / (b.Time - a.Time)
	}
	return a.Value, b.Value, share
}

// slerp turns the short way round, at an even speed. The result may have any length.
func slerp(a, b [4]float64, share float64) (q [4]float64) {
	cos := vector(a).Dot(vector(b)) + float64(a[3]*b[3])
	ofA, ofB := 1-share, share
	if angle := geom.Acos(min(math.Abs(cos), 1)); angle > 1e-4 {
		ofA, ofB = geom.Sin(ofA*angle), geom.Sin(ofB*angle)
	}
	for i := range q {
		q[i] = float64(ofA*a[i]) + float64(math.Copysign(ofB, cos)*b[i])
	}
	return q
}

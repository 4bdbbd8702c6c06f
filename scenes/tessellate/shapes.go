package tessellate

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

// The finest tolerances, as shares of a shape's size.
const (
	finestChosen = 2e-5
	finestAsked  = 1e-6
)

// toleranceFor returns the tolerance in a shape's own space.
func (b *builder) toleranceFor(s shape.Shape, toPiece geom.Transform) float64 {
	tolerance, size := b.tolerance/stretch(s, &toPiece.Forward), s.Bounds().Size().MaxAbs()
	switch {
	case !s.Bounds().Finite():
		return tolerance
	case b.chosen:
		return geom.Clamp(tolerance, finestChosen*size, defaultTolerance*size)
	case tolerance < finestAsked*size:
		b.note("approximated: the tolerance, by a millionth of a shape's size where it is less")
	}
	return max(tolerance, finestAsked*size)
}

func isSheet(s shape.Shape) bool {
	switch s.(type) {
	case *shape.Triangle, *shape.SmoothTriangle, *shape.Mesh, *shape.Curves, shape.Polygon, shape.Square, shape.Disc:
		return true
	}
	return false
}

// skinOf works in the shape's own space. Only the infinite shapes heed region and inverted.
func (b *builder) skinOf(s shape.Shape, toPiece geom.Transform, region geom.Box, inverted bool) *skin {
	tolerance := b.toleranceFor(s, toPiece)
	if corners, ok := triangleOf(s); ok {
		return &skin{corners[:], []facet{{corners: [3]int32{0, 1, 2}}}}
	}
	if ring, profile := outlinesOf(s, tolerance); profile != nil {
		made := revolve(ring, profile)
		if made.volume() < 0 {
			for i := range profile {
				profile[i] = profile[i].reversed()
			}
			made = revolve(ring, profile)
		}
		return made
	}
	switch s := s.(type) {
	case shape.Box:
		return cuboid(s.Bounds())
	case shape.Square:
		square := cuboid(s.Bounds())
		square.facets = square.facets[len(square.facets)-2:]
		return square
	case shape.Plane:
		return halfSpace(region, inverted)
	case shape.Disc:
		return revolve(circle(tolerance), []strand{line(xy(1, 0), xy(s.Hole, 0), false)})
	case shape.Superellipsoid:
		return superellipsoid(s, tolerance/2)
	case shape.Polygon:
		flat := &skin{}
		flat.fill(borderOf(s.Outline, tolerance), 0, 1, true, false)
		return flat
	case *shape.Prism:
		return prism(s, tolerance)
	case *shape.HeightField:
		return terrain(s, min(region.Min.Y, -1))
	case *shape.Mesh:
		return meshSkin(s)
	case *shape.Curves:
		b.note("approximated: hair, by tubes of three sides")
		return strandsSkin(s)
	case *shape.Isosurface:
		open := *s
		open.Container, open.Round, open.Open = padded(padded(padded(s.Container))), false, true
		margin := s.Container.Size().Scale(0.02) // by axis, or a long thin container would be lost in its margin
		return b.contour(&open, geom.Box{Min: s.Container.Min.Sub(margin), Max: s.Container.Max.Add(margin)}.Overlap(region), tolerance, false)
	case *shape.Blob:
		return b.blobSkin(s, region, tolerance)
	case *shape.Bounded:
		return b.skinOf(s.Shape, toPiece, region, inverted)
	case *shape.Quadric:
		if round, ok := spindleOf(s); ok {
			return b.spindleSkin(round, padded(region), tolerance)
		}
		return b.contour(s, region, tolerance, inverted)
	case *shape.Polynomial:
		return b.contour(s, region, tolerance, inverted)
	}
	return b.contour(s, padded(s.Bounds()).Overlap(region), tolerance, false)
}

func triangleOf(s shape.Shape) (t triangle, ok bool) {
	switch s := s.(type) {
	case *shape.Triangle:
		return triangle{{at: s.A}, {at: s.C}, {at: s.B}}, true
	case *shape.SmoothTriangle:
		return triangle{{at: s.A, normal: s.Normals[0]}, {at: s.C, normal: s.Normals[2]}, {at: s.B, normal: s.Normals[1]}}.facing(), true
	}
	return t, false
}

// outlinesOf returns what [revolve] needs, if s is round. Where both are curved, each gets half the tolerance.
func outlinesOf(s shape.Shape, tolerance float64) (ring, profile []strand) {
	half := tolerance / 2
	switch s := s.(type) {
	case shape.Sphere:
		return circle(half), []strand{arc(geom.Vec2{}, 1, -0.25, 0.25, half)}
	case shape.Cylinder:
		return circle(tolerance), capped([]strand{line(xy(1, -1), xy(1, 1), false)}, s.Open)
	case shape.Cone:
		if s.Top >= 0 {
			return circle(tolerance), capped([]strand{line(xy(1, -1), xy(s.Top, 1), false)}, s.Open)
		}
		tip := xy(0, 2/(1-s.Top)-1)
		return circle(tolerance), capped([]strand{line(xy(1, -1), tip, false), line(tip, xy(-s.Top, 1), false)}, s.Open)
	case shape.Torus:
		profile = torusProfile(s, min(half, 10*defaultTolerance*s.Minor))
	case shape.Ovus:
		profile = ovusProfile(s, half)
	case shape.Lemon:
		profile = capped(lemonProfile(s, half), s.Open)
	case *shape.Sor:
		profile = capped(sorProfile(s, half), s.Open)
	case *shape.Lathe:
		profile = latheProfile(s, half)
	default:
		return nil, nil
	}
	return circle(half / s.Bounds().Max.X), profile
}

// torusProfile leaves out the spindle within a torus that is thicker than its hole.
func torusProfile(s shape.Torus, tolerance float64) []strand {
	if s.Minor < s.Major {
		return []strand{arc(xy(s.Major, 0), s.Minor, 0, 1, tolerance)}
	}
	end := math.Acos(-s.Major/s.Minor) / (2 * math.Pi)
	outer := arc(xy(s.Major, 0), s.Minor, -end, end, tolerance)
	outer.knots[0].at.X, outer.knots[len(outer.knots)-1].at.X = 0, 0
	return []strand{outer}
}

// ovusProfile casts rays from a point inside, since an egg is convex.
func ovusProfile(s shape.Ovus, tolerance float64) []strand {
	return []strand{follow(func(t float64) geom.Vec2 {
		var hit shape.Hit
		ray := geom.Ray{Origin: geom.Vec{Y: s.Top / 2}, Dir: lift(onCircle(t/2 - 0.25))}
		s.Intersect(ray, 0, math.Inf(1), &hit)
		return xy(ray.At(hit.T).X, ray.At(hit.T).Y)
	}, tolerance)}
}

func lemonProfile(s shape.Lemon, tolerance float64) []strand {
	turns := func(y float64) float64 { return math.Asin(geom.Clamp((y-s.Center.Y)/s.Radius, -1, 1)) / (2 * math.Pi) }
	side := arc(s.Center, s.Radius, turns(-1), turns(1), tolerance)
	for _, end := range []*geom.Vec2{&side.knots[0].at, &side.knots[len(side.knots)-1].at} {
		if end.X < 1e-9*s.Radius { // a tip lies on the axis
			end.X = 0
		}
	}
	return []strand{side}
}

func sorProfile(s *shape.Sor, tolerance float64) (profile []strand) {
	for i, radius2 := range s.Radii2 {
		profile = append(profile, follow(func(t float64) geom.Vec2 {
			return xy(math.Sqrt(max(valueOf(&radius2, t), 0)), geom.Lerp(s.Heights[i], s.Heights[i+1], t))
		}, tolerance))
	}
	return linked(profile...)
}

// valueOf is exact at the end too.
func valueOf(b *shape.Bezier, t float64) float64 {
	if t == 1 {
		return b.Controls[b.Degree]
	}
	return b.At(t)
}

func followSegment(s shape.Segment, tolerance float64) strand {
	return follow(func(t float64) geom.Vec2 { return xy(valueOf(&s.X, t), valueOf(&s.Y, t)) }, tolerance)
}

// latheProfile closes the profile with hidden lines, around what counts as inside.
func latheProfile(s *shape.Lathe, tolerance float64) (profile []strand) {
	inner := math.Inf(1)
	for _, segment := range s.Profile {
		side := followSegment(segment, tolerance)
		for i, k := range side.knots {
			side.knots[i].at.X, inner = math.Abs(k.at.X), min(inner, 0.999*math.Abs(k.at.X))
		}
		if n := len(profile); n > 0 && profile[n-1].end() != side.start() {
			profile = append(profile, line(profile[n-1].end(), side.start(), true))
		}
		profile = append(profile, side)
	}
	start, end := profile[0].start(), profile[len(profile)-1].end()
	if start == end {
		return profile
	}
	return append(profile, line(end, xy(inner, end.Y), true), line(xy(inner, end.Y), xy(inner, start.Y), true), line(xy(inner, start.Y), start, true))
}

func superellipsoid(s shape.Superellipsoid, tolerance float64) *skin {
	quarters := func(exponent float64, from, to int) (strands []strand) {
		for quarter := from; quarter < to; quarter++ {
			strands = append(strands, follow(func(t float64) geom.Vec2 {
				d := onCircle((float64(quarter) + t) / 4)
				long, short := max(math.Abs(d.X), math.Abs(d.Y)), min(math.Abs(d.X), math.Abs(d.Y))
				length := long * math.Pow(1+math.Pow(short/long, 2/exponent), exponent/2)
				return xy(d.X/length, d.Y/length)
			}, tolerance))
		}
		return strands
	}
	made := revolve(quarters(s.EastWest, 0, 4), quarters(s.NorthSouth, -1, 1))
	yToZ, _ := geom.NewTransform(geom.Affine{X: geom.Vec{X: 1}, Y: geom.Vec{Z: 1}, Z: geom.Vec{Y: 1}})
	made.move(yToZ)
	return made
}

// cuboid ends with the two facets of its top.
func cuboid(box geom.Box) *skin {
	s := &skin{}
	ends := [2]geom.Vec{box.Min, box.Max}
	for _, axis := range [3]int{2, 0, 1} {
		for side, end := range ends {
			u, v := (axis+2-side)%3, (axis+1+side)%3
			s.lattice(2, 2, false, func(row, column int) vertex {
				return vertex{at: end.WithAxis(u, ends[column].Axis(u)).WithAxis(v, ends[row].Axis(v)), normal: geom.Vec{}.WithAxis(axis, float64(2*side-1))}
			})
		}
	}
	return s
}

// halfSpace covers the part of a region that is below the plane y = 0, or above it.
func halfSpace(region geom.Box, above bool) *skin {
	if above {
		region.Min.Y, region.Max.Y = -region.Max.Y, -region.Min.Y
	}
	if region.Min.Y >= 0 {
		return &skin{}
	}
	region.Max.Y = min(region.Max.Y, 0)
	s := cuboid(region)
	for i := range s.facets {
		s.facets[i].hidden = i < len(s.facets)-2 || region.Max.Y < 0
	}
	if above {
		s.move(geom.Scaling(geom.V(1, -1, 1)))
	}
	return s
}

func container(s *shape.Isosurface, tolerance float64) *skin {
	if !s.Round {
		return cuboid(s.Container)
	}
	radius := s.Container.Size().X / 2
	ball := revolve(outlinesOf(shape.Sphere{}, tolerance/radius))
	ball.move(geom.Scaling(geom.Splat(radius)).Then(geom.Translation(s.Container.Center())))
	return ball
}

package pov

import (
	"math"

	"irradia/internal/geom"
	"irradia/internal/shape"
)

func init() {
	registerShapes(map[string]func(*parser) *object{
		"lathe":        (*parser).lathe,
		"sor":          (*parser).sor,
		"prism":        (*parser).prism,
		"polygon":      (*parser).polygon,
		"sphere_sweep": (*parser).sphereSweep,
	})
}

// A curveKind says how points make the pieces of a curve.
type curveKind struct {
	points, stride int // that make a piece, and from one piece to the next
	lead, trail    int // points that only steer, before and after those of the curve
	piece          func(v []float64) shape.Bezier
}

var (
	linearCurve    = &curveKind{2, 1, 0, 0, func(v []float64) shape.Bezier { return shape.NewBezier(v...) }}
	quadraticCurve = &curveKind{3, 1, 1, 0, func(v []float64) shape.Bezier { return shape.Parabola(v[0], v[1], v[2]) }}
	cubicCurve     = &curveKind{4, 1, 1, 1, func(v []float64) shape.Bezier { return shape.CatmullRom(v[0], v[1], v[2], v[3]) }}
	bezierCurve    = &curveKind{4, 4, 0, 0, func(v []float64) shape.Bezier { return shape.NewBezier(v...) }}
	bSplineCurve   = &curveKind{4, 1, 1, 1, func(v []float64) shape.Bezier { return shape.BSpline(v[0], v[1], v[2], v[3]) }}

	planeCurves = map[string]*curveKind{
		"linear_spline": linearCurve, "quadratic_spline": quadraticCurve, "cubic_spline": cubicCurve, "bezier_spline": bezierCurve,
	}
	sweepCurves = map[string]*curveKind{"linear_spline": linearCurve, "cubic_spline": cubicCurve, "b_spline": bSplineCurve}
)

// curvePieces returns one coordinate of the curve through points.
func curvePieces[T any](k *curveKind, points []T, coordinate func(T) float64) (pieces []shape.Bezier) {
	values := make([]float64, len(points))
	for i, point := range points {
		values[i] = coordinate(point)
	}
	for i := 0; i+k.points <= len(values); i += k.stride {
		pieces = append(pieces, k.piece(values[i:i+k.points]))
	}
	return pieces
}

func (k *curveKind) segments(points []geom.Vec2) []shape.Segment {
	xs := curvePieces(k, points, func(p geom.Vec2) float64 { return p.X })
	ys := curvePieces(k, points, func(p geom.Vec2) float64 { return p.Y })
	segments := make([]shape.Segment, len(xs))
	for i := range segments {
		segments[i] = shape.Segment{X: xs[i], Y: ys[i]}
	}
	return segments
}

// outline returns closed curves. Each ends where it returns to its first point,
// and a straight line closes what is left open.
func (k *curveKind) outline(points []geom.Vec2) *shape.Outline {
	tolerance := 1e-9 * planeBounds(points).Size().MaxAbs()
	var segments []shape.Segment
	for len(points) >= k.points {
		start, end := points[k.lead], k.points-1-k.trail
		for end+k.stride+k.trail < len(points) && max(math.Abs(points[end].X-start.X), math.Abs(points[end].Y-start.Y)) > tolerance {
			end += k.stride
		}
		loop := k.segments(points[:end+1+k.trail])
		for i := range loop {
			next := &loop[(i+1)%len(loop)]
			if from, to := loop[i].End(), next.Start(); from != to {
				segments = append(segments, shape.Line(from, to))
			}
		}
		segments, points = append(segments, loop...), points[end+1+k.trail:]
	}
	return shape.NewOutline(segments)
}

// planeBounds returns the box of the points (X, 0, Y).
func planeBounds(points []geom.Vec2) geom.Box {
	box := geom.EmptyBox()
	for _, p := range points {
		box = box.Extend(geom.V(p.X, 0, p.Y))
	}
	return box
}

func (p *parser) curvePoints(k *curveKind) []geom.Vec2 {
	at := p.pos()
	points := countedItems(p, "points", k.points, p.planePoint)
	if len(points)%k.stride != 0 {
		p.fail(at, "got %d points, want %d for each segment", len(points), k.stride)
	}
	p.requireFinite(at, planeBounds(points))
	return points
}

func (p *parser) requireFinite(at position, bounds geom.Box) {
	if !bounds.Finite() {
		p.fail(at, "got a point that is infinite or not a number, want finite ones")
	}
}

func (p *parser) lathe() *object {
	kind := linearCurve
	for next, ok := choice(p, planeCurves); ok; next, ok = choice(p, planeCurves) {
		kind = next
	}
	points := p.curvePoints(kind)
	o := newUnplaced(shape.NewLathe(kind.segments(points)))
	if kind == bezierCurve {
		hull := planeBounds(points)
		radius := max(hull.Max.X, -hull.Min.X)
		o.extent.box = geom.Box{Min: geom.V(-radius, hull.Min.Z, -radius), Max: geom.V(radius, hull.Max.Z, radius)}
	}
	return o
}

func (p *parser) sor() *object {
	at := p.pos()
	points := p.curvePoints(cubicCurve)
	for i := 1; i < len(points)-1; i++ {
		if points[i+1].Y == points[i-1].Y || i > 1 && points[i].Y <= points[i-1].Y {
			p.fail(at, "got point %d at height %g, want heights that rise from the second point to the last but one", i+1, points[i].Y)
		}
	}
	sor := shape.NewSor(points)
	o := newUnplaced(sor)
	sor.Open = p.openModifiers(o)
	return o
}

func (p *parser) prism() *object {
	prism, kind := &shape.Prism{}, linearCurve
	p.modifiers(func(word string) bool {
		switch next, ok := planeCurves[word]; {
		case ok:
			kind = next
		case word == "linear_sweep" || word == "conic_sweep":
			prism.Conic = word == "conic_sweep"
		default:
			return false
		}
		return true
	})
	a, b := p.floatItem("the height of the base"), p.floatItem("the height of the top")
	points := p.curvePoints(kind)
	prism.Bottom, prism.Top, prism.Outline = min(a, b), max(a, b), kind.outline(points)
	o := newUnplaced(prism)
	if kind == bezierCurve {
		o.extent.box = (&shape.Prism{Outline: linearCurve.outline(points), Bottom: prism.Bottom, Top: prism.Top, Conic: prism.Conic}).Bounds()
	}
	prism.Open = p.openModifiers(o)
	return o
}

func (p *parser) polygon() *object {
	const warp = 1e-4 // of its size, by which the points may leave their plane
	at := p.pos()
	points := countedItems(p, "points", 3, func() geom.Vec { return p.meshVector("a point") })
	origin := points[0]
	var longest, normal, area geom.Vec
	for i, point := range points {
		if edge := point.Sub(origin); edge.Len2() > longest.Len2() {
			longest = edge
		}
		area = area.Add(point.Sub(origin).Cross(points[(i+1)%len(points)].Sub(origin)))
	}
	for _, point := range points {
		if n := longest.Cross(point.Sub(origin)); n.Len2() > normal.Len2() {
			normal = n
		}
	}
	if normal.Dot(area) < 0 {
		normal = normal.Neg()
	}
	place, ok := geom.NewTransform(uprightAt(origin, normal.Unit(), 1, 1))
	flat := make([]geom.Vec2, len(points))
	for i, point := range points {
		local := place.Inverse.Point(point)
		flat[i], ok = geom.Vec2{X: local.X, Y: local.Z}, ok && math.Abs(local.Y) <= warp*longest.Len()
	}
	if !ok {
		p.warn(at, "this polygon is left out: its points do not span one plane")
		return newNothing()
	}
	o := newShape(shape.Polygon{Outline: linearCurve.outline(flat)}, place.Forward)
	o.extent = pointsExtent(mapEach(points, place.Inverse.Point)...)
	return o
}

func (p *parser) sphereSweep() *object {
	kind, ok := choice(p, sweepCurves)
	if !ok {
		p.unexpected("linear_spline, b_spline or cubic_spline")
	}
	p.optionalComma()
	at := p.pos()
	balls := countedItems(p, "spheres", kind.points, func() ball { return ball{p.meshVector("a centre"), p.floatItem("a radius")} })
	if p.accept("tolerance") {
		p.float()
	}
	xs, ys := curvePieces(kind, balls, func(b ball) float64 { return b.center.X }), curvePieces(kind, balls, func(b ball) float64 { return b.center.Y })
	zs, radii := curvePieces(kind, balls, func(b ball) float64 { return b.center.Z }), curvePieces(kind, balls, func(b ball) float64 { return b.radius })
	pieces := make([]shape.Sweep, len(xs))
	for i := range pieces {
		pieces[i] = shape.Sweep{X: xs[i], Y: ys[i], Z: zs[i], Radius: radii[i]}
	}
	o := newNothing()
	o.extent = extent{rule: round, balls: mapEach(balls, func(b ball) ball {
		if b.radius = math.Abs(b.radius); kind == cubicCurve {
			b.radius *= 2
		}
		return b
	})}
	p.requireFinite(at, o.extent.at(&o.Transform))
	o.Shape = shape.NewSphereSweep(pieces)
	return o
}

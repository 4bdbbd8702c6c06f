package lights

import (
	"math"
	"sync"

	"irradia/internal/geom"
)

// An oval is integrated as the polygon of equal area with this many corners, or a share of them.
const ovalCorners = 64

var unitCircle = sync.OnceValue(func() *[ovalCorners]geom.Vec2 {
	var circle [ovalCorners]geom.Vec2
	for i := range circle {
		circle[i].Y, circle[i].X = geom.Sincos(2 * math.Pi * float64(i) / ovalCorners)
	}
	return &circle
})

// Irradiance implements [Lamp]. It integrates round the panel's outline, cut by the receiver's horizon.
func (p *Panel) Irradiance(at *Receiver) geom.RGB {
	from, normal := p.local(at.Point.Sub(p.Center)), p.local(at.Normal)
	if p.reach == 0 && from.Z > 0 && p.covers(from.X, from.Y) {
		return p.exitance().Scale(max(0, -normal.Z))
	}
	if _, lit := p.partSeenFrom(from); !lit {
		return geom.RGB{}
	}
	var whole, cut [ovalCorners + 2]geom.Vec
	outline := aboveHorizon(p.outline(from, whole[:0]), normal, cut[:0])
	var sum geom.Vec
	if math.IsInf(p.reach, 1) {
		sum = lambert(outline).Neg()
	} else {
		sum = p.spreadIntegral(outline)
	}
	return p.exitance().Scale(p.gain * max(0, sum.Dot(normal)))
}

// outline appends the panel's corners as seen from a point, projected to z = -1.
// They run anticlockwise in x and y.
func (p *Panel) outline(from geom.Vec, corners []geom.Vec) []geom.Vec {
	add := func(u, v float64) {
		x, y := float64(u*p.half.X), float64(v*p.half.Y)
		corners = append(corners, geom.V((x+float64(p.skew*y)-from.X)/from.Z, (y-from.Y)/from.Z, -1))
	}
	if !p.Oval {
		add(-1, -1)
		add(1, -1)
		add(1, 1)
		add(-1, 1)
		return corners
	}
	step := 4
	if p.reach < 0.2 { // a narrow beam draws the outline on what it lights
		step = 1
	}
	circle := unitCircle()
	grow := math.Sqrt(2 * math.Pi * float64(step) / (ovalCorners * circle[step].Y))
	for i := 0; i < ovalCorners; i += step {
		add(grow*circle[i].X, grow*circle[i].Y)
	}
	return corners
}

// aboveHorizon appends the part of a convex polygon that lies to normal's side of the origin.
func aboveHorizon(polygon []geom.Vec, normal geom.Vec, kept []geom.Vec) []geom.Vec {
	last := polygon[len(polygon)-1]
	for _, corner := range polygon {
		before, now := last.Dot(normal), corner.Dot(normal)
		if before > 0 != (now > 0) {
			kept = append(kept, last.Lerp(corner, before/(before-now)))
		}
		if now > 0 {
			kept = append(kept, corner)
		}
		last = corner
	}
	return kept
}

// lambert integrates the direction over the solid angle of a polygon about the
// origin. The sign depends on the way round that it runs.
func lambert(polygon []geom.Vec) (sum geom.Vec) {
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		across := a.Cross(b)
		if sin := across.Len(); sin > 0 {
			sum = sum.AddScaled(across, geom.Atan2(sin, a.Dot(b))/(2*sin))
		}
	}
	return sum
}

// spreadIntegral integrates the direction times the panel's profile over a
// polygon at z = -1. The integral outwards from the foot has a closed form,
// which leaves one round the outline. Beyond the beam's circle it is constant.
func (p *Panel) spreadIntegral(polygon []geom.Vec) (sum geom.Vec) {
	rimSide, rimDown := p.radialIntegral(p.reach)
	beyond := func(a, b geom.Vec) {
		turn := geom.Atan2(float64(a.X*b.Y)-float64(a.Y*b.X), float64(a.X*b.X)+float64(a.Y*b.Y))
		chord := b.Unit().Sub(a.Unit())
		sum = sum.Add(geom.V(float64(rimSide*chord.Y), float64(-rimSide*chord.X), float64(-rimDown*turn)))
	}
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		a.Z, b.Z = 0, 0
		along := b.Sub(a).Unit()
		start, end := a.Dot(along), b.Dot(along)
		nearest := a.AddScaled(along, -start)
		half := math.Sqrt(max(0, geom.Square(p.reach)-nearest.Len2()))
		enter, leave := max(start, -half), min(end, half)
		if enter >= leave {
			beyond(a, b)
			continue
		}
		if start < enter {
			beyond(a, nearest.AddScaled(along, enter))
		}
		if leave < end {
			beyond(nearest.AddScaled(along, leave), b)
		}
		middle := geom.Clamp(0, enter, leave) // the integrand has a kink there
		sum = sum.Add(p.edgeIntegral(nearest, along, enter, middle)).Add(p.edgeIntegral(nearest, along, middle, leave))
	}
	return sum
}

// edgeIntegral covers nearest + t·along, from start to end, within the beam. Its
// variable is the tangent of half the angle at the receiver, in which the integrand is nearly flat.
func (p *Panel) edgeIntegral(nearest, along geom.Vec, start, end float64) (sum geom.Vec) {
	arm := float64(nearest.X*along.Y) - float64(nearest.Y*along.X)
	if start == end || arm == 0 {
		return sum
	}
	slant := length(arm, 1)
	low, high := start/(slant+length(slant, start)), end/(slant+length(slant, end))
	for _, node := range gauss {
		w := geom.Lerp(low, high, node.at)
		shrink := 1 / (1 - geom.Square(w))
		spot := nearest.AddScaled(along, 2*slant*w*shrink)
		radius := spot.Len()
		turn := float64(node.weight*(high-low)) * 2 * slant * (1 + geom.Square(w)) * geom.Square(shrink) * arm / spot.Len2()
		side, down := p.radialIntegral(radius)
		sum = sum.AddScaled(geom.V(spot.X*side/radius, spot.Y*side/radius, -down), turn)
	}
	return sum
}

// radialIntegral returns, for each radian of azimuth, the sideways and the
// downward part of the integral from the foot out to radius.
func (p *Panel) radialIntegral(radius float64) (side, down float64) {
	slant2 := 1 + geom.Square(radius)
	first := float64(geom.Square(radius) / (2 * slant2))
	second := float64((geom.Atan(radius) - radius/slant2) / 2)
	third := float64(geom.Log(slant2)/2) - first
	return second - third/p.reach, first - second/p.reach
}

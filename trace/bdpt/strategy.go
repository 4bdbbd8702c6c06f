package bdpt

import (
	"image"

	"irradia/internal/film"
	"irradia/internal/geom"
)

// This file serves methods that choose among the strategies themselves.

// A Strategy is one way to find a path: the numbers of vertices that its halves have.
//
// The camera does not count, but the point on the light does. So with a Light of 0 the camera's
// half meets the light, with 1 it samples the light, and with a Camera of 0 the light's half reaches the lens.
type Strategy struct{ Camera, Light int }

// A Contribution is the weighted light of one path.
type Contribution struct {
	film.Splat
	By Strategy
}

// Sample appends what every strategy makes of one path from the camera, through any pixel, and one from a light.
// As many samples as the picture has pixels sum to its indirect light.
func (w *Walker) Sample(camera, light Numbers, all []Contribution) []Contribution {
	add := func(splat film.Splat, camera, light int) {
		if !splat.Light.IsBlack() {
			all = append(all, Contribution{splat, Strategy{camera, light}})
		}
	}
	w.Reset()
	w.vertices = w.vertices[:0]
	for lit := w.startLight(&w.light, light); lit && w.advance(&w.light); {
		w.vertices = append(w.vertices, w.light.at)
		add(w.joinCamera(&w.light), 0, len(w.vertices)+1)
	}
	p := &w.camera
	for length, alive := 1, w.startAnywhere(p, camera); alive; length++ {
		p.seen = geom.RGB{}
		alive = w.advance(p)
		add(p.splat(p.seen), length, 0)
		if !alive {
			break
		}
		add(p.reflected(w.sampleLights(p)), length, 1)
		for i := range w.vertices {
			add(p.reflected(w.join(p, &w.vertices[i])), length, i+2)
		}
	}
	return all
}

// startAnywhere starts a path at the camera, through the place on the picture that its numbers choose.
func (w *Walker) startAnywhere(p *subpath, numbers Numbers) bool {
	s, u := w.scene, numbers.Pair(0, placePair)
	place := geom.Vec2{X: float64(u.X * float64(s.Width)), Y: float64(u.Y * float64(s.Height))}
	return w.startCamera(p, s.LensSample(place, numbers.Pair(0, aimPair)), numbers)
}

// splat returns some light in the pixel of a camera's path.
func (p *subpath) splat(light geom.RGB) film.Splat {
	return film.Splat{Pixel: image.Pt(int(p.sample.Pixel.X), int(p.sample.Pixel.Y)), Light: light}
}

// reflected returns the splat of the light that a camera's path reflects at its latest vertex.
func (p *subpath) reflected(light geom.RGB) film.Splat { return p.splat(p.at.throughput.Mul(light)) }

// Favour makes w leave more of each path to the light's half: every vertex there counts for so many times its density.
func (w *Walker) Favour(factor float64) { w.favour = factor }

// A Leg is one half of a path up to some vertex, without roulette. It may be joined and extended any number
// of times, while it and the legs before it stay as they are.
type Leg struct {
	path    subpath
	Arrived bool // at a vertex; if not, the half ends here
}

// NewLeg returns an empty leg.
func (w *Walker) NewLeg() *Leg {
	l := &Leg{path: w.scene.newSubpath()}
	l.path.immortal = true
	return l
}

// FromCamera makes l the first leg of the camera's half.
func (w *Walker) FromCamera(l *Leg, numbers Numbers) {
	l.Arrived = w.startAnywhere(&l.path, numbers) && w.travel(&l.path)
}

// FromLight makes l the first leg of the light's half.
func (w *Walker) FromLight(l *Leg, numbers Numbers) {
	l.path.shader.Reset()
	l.Arrived = w.startLight(&l.path, numbers) && w.travel(&l.path)
}

// Extend makes l the leg that follows another, which has arrived.
func (w *Walker) Extend(l, before *Leg, numbers Numbers) {
	p := &l.path
	shader, interaction, branches := p.shader, p.interaction, p.branches
	shader.Reset()
	*p = before.path
	p.shader, p.numbers, p.seen = shader, numbers, geom.RGB{}
	alive := w.depart(p)
	p.interaction, p.branches = interaction, branches
	l.Arrived = alive && w.travel(p)
}

// Join returns the light that [Walker.Sample] would list for a strategy, but for roulette. The legs are the last of their halves, or nil if those have none.
func (w *Walker) Join(by Strategy, camera, light *Leg) (black film.Splat) {
	switch {
	case by.Light > 1 && !light.Arrived:
	case by.Camera == 0:
		if by.Light > 1 {
			return w.joinCamera(&light.path)
		}
	case by.Light == 0:
		return camera.path.splat(camera.path.seen)
	case !camera.Arrived:
	case by.Light == 1:
		return camera.path.reflected(w.sampleLights(&camera.path))
	default:
		return camera.path.reflected(w.join(&camera.path, &light.path.at))
	}
	return black
}

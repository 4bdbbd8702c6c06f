// Package scout traces from every light, to find where light gets in and where it lands.
//
// Rays from the camera's side cannot find a narrow beam or a pinhole. The
// pre-trace aims at the landings, and the photon methods use the same [Aim].
package scout

import (
	"context"
	"slices"

	"irradia/internal/geom"
	"irradia/internal/plumbing/parallel"
	"irradia/internal/sampling"
	"irradia/lights"
	"irradia/scenes"
	"irradia/trace"
	"irradia/trace/direct"
)

// A Landing is where a ray of light meets an opaque surface: at first, or after bounces within a shaft or a blind.
type Landing struct {
	trace.Vertex
	From   geom.Vec // back towards the light
	Power  float64  // as luminance
	Length float64  // from the light; infinite for a distant one
	Sky    float64  // the luminance of a sky or an emitter that gather rays see for themselves; else 0
	Shown  float64  // about the luminance of the surface, if that is not from sampled lights; else 0
	Seen   bool     // from a place that matters to the picture

	aim    geom.Vec2
	passed bool // it is not seen, but lies on a shade or a glass whose light is
}

// matters reports whether the light of a landing gets to the picture.
func (l Landing) matters() bool { return l.Seen || l.passed }

// A Report is what the scout has found.
type Report struct {
	Ball     lights.Ball // holds what the camera's surroundings hold
	Landings []Landing
	Aims     map[lights.Light]*Aim // of the lights that mostly shine in vain
	Rays     int
}

const (
	firstRays = 4096    // for all lights together
	mostRays  = 1 << 21 // for one: it finds a hole of a millionth of the ball's outline
	allRays   = 1 << 22

	// enough is the number of seen landings that outline what a light brings in.
	enough = 128
	// negligible is the share of the light found that may hide between the rays.
	negligible = 0.002
)

// A source is a light, and the rays that it has had.
type source struct {
	*direct.Light
	painted  bool // it stands for the background
	gathered bool
	seed     sampling.Seed

	rays     int
	sent     float64   // the sum of their powers
	landings []Landing // with the power of a single ray
	seen     int
	passed   int
	aim      *Aim
}

type scout struct {
	scene   *direct.Scene
	threads int
	ball    lights.Ball
	world   lights.Ball
	viewers []trace.Vertex
	rays    int
}

// Lights scouts a scene. The report is the same on any number of threads.
func Lights(ctx context.Context, scene *direct.Scene, threads int) (*Report, error) {
	s := &scout{scene: scene, threads: threads}
	s.viewers, s.ball = surroundings(scene)
	if box := scene.World.Bounds(); !box.Empty() {
		s.world = lights.BallAround(box)
	}
	report, sources := &Report{Ball: s.ball, Aims: map[lights.Light]*Aim{}}, sourcesOf(scene)
	if s.ball.Radius == 0 || len(sources) == 0 {
		return report, nil
	}
	for wanting := sources; len(wanting) > 0 && s.rays < allRays; wanting = wantingMore(sources) {
		for _, l := range wanting {
			if err := s.send(ctx, l, max(l.rays, firstRays/len(sources), 4)); err != nil {
				return nil, err
			}
		}
	}
	for _, l := range sources {
		// Steering fails for a sky, whose rays come through one hole from all sides.
		if aim := newAim(l); aim != nil {
			steered := &source{Light: l.Light, painted: l.painted, gathered: l.gathered, seed: l.seed, aim: aim}
			if err := s.send(ctx, steered, firstRays); err != nil {
				return nil, err
			}
			if steered.seen > min(l.seen, enough/2) {
				l, report.Aims[l.Emitter] = steered, steered.aim
			}
		}
		for _, landing := range l.landings {
			landing.Power /= float64(l.rays)
			report.Landings = append(report.Landings, landing)
		}
	}
	report.Rays = s.rays
	return report, nil
}

func sourcesOf(scene *direct.Scene) (all []*source) {
	for _, l := range scene.SampledLights() {
		if l.Source == nil || l.Source.Kind != lights.Fill {
			all = append(all, &source{Light: l})
		}
	}
	for _, l := range scene.GatheredLights() {
		all = append(all, &source{Light: &l, gathered: true})
	}
	if scene.Atmosphere.Sky != nil || !scene.Sky(geom.Vec{Y: 1}).IsBlack() {
		white := lights.NewSky(&lights.Panorama{Width: 1, Height: 1, Pix: []float32{1, 1, 1}}, geom.Grey(1))
		all = append(all, &source{Light: new(direct.NewLight(scenes.Light{Emitter: white})), painted: true, gathered: true})
	}
	for i, l := range all {
		l.seed = sampling.Seed(0).With(uint64(i))
	}
	return all
}

// wantingMore returns the sources of which a part that matters may yet lie between their rays.
func wantingMore(sources []*source) []*source {
	found := 0.0
	for _, l := range sources {
		for i := range l.landings {
			if l.landings[i].matters() {
				found += l.landings[i].Power / float64(l.rays)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(sources), func(l *source) bool {
		return l.seen+l.passed >= enough || l.rays >= mostRays || !(l.sent/geom.Square(float64(l.rays)) > negligible*found)
	})
}

// send traces the next n rays of a source. Beyond its first, only the paths that matter are kept.
func (s *scout) send(ctx context.Context, l *source, n int) error {
	const chunk = 512
	chunks := (n + chunk - 1) / chunk
	landed, sent := make([][]Landing, chunks), make([]float64, chunks)
	err := parallel.For(ctx, s.threads, chunks, func(_, c int) {
		w := walker{scout: s, source: l, sampler: s.scene.NewSampler(), shader: s.scene.NewShader()}
		for i := l.rays + c*chunk; i < l.rays+min((c+1)*chunk, n); i++ {
			sent[c] += w.follow(uint32(i))
			if l.rays == 0 || slices.ContainsFunc(w.landings, Landing.matters) {
				landed[c] = append(landed[c], w.landings...)
			}
		}
	})
	for _, landing := range slices.Concat(landed...) {
		l.landings = append(l.landings, landing)
		if landing.Seen {
			l.seen++
		} else if landing.passed {
			l.passed++
		}
	}
	for _, power := range sent {
		l.sent += power
	}
	l.rays, s.rays = l.rays+n, s.rays+n
	return err
}

package shot

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"irradia/pretrace"
	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/trace/whitted"
)

func newShot(source string, last int) *Shot {
	return New(Options{Last: last, Scene: Scenes(Bouncing(2) + source), Settings: pretrace.Preset(pretrace.Draft), Threads: 1})
}

// keysOf names the keys that light a frame by their first and last frames. A thin one is in brackets.
func keysOf(t *testing.T, s *Shot, number int) string {
	f, err := s.visit(t.Context(), number)
	Check(t, err)
	filter, err := s.newFilter(t.Context(), f)
	Check(t, err)
	var names []string
	for _, k := range filter.keys() {
		name := fmt.Sprint(k.frames[0].number)
		if len(k.frames) > 1 {
			name += fmt.Sprint("-", k.frames[len(k.frames)-1].number)
		}
		if k.thin {
			name = "(" + name + ")"
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

func TestTheKeysOfAFrame(t *testing.T) {
	const (
		dolly    = Lamp + "camera { location <frame_number/99,1.4,-1.8> look_at <0,.8,1> angle 80 }"
		rolling  = Lamp + Camera + "sphere { <frame_number/30,.5,0>, .5 }"
		everyKey = "(5) (4) (6) (3) (7)"
	)
	turning := func(degrees string) string {
		return Lamp + "camera { angle 60 rotate y*(" + degrees + ") translate y }"
	}
	lamp := func(rest string) string { return Camera + "light_source { " + rest + " }" }
	for name, c := range map[string]struct {
		source string
		frame  int
		want   string
	}{
		"a held picture, where spans meet": {Lamp + Camera, 12, "10"},
		"a slow camera":                    {dolly, 5, "0-13"},
		"a slow camera, where spans meet":  {dolly, 12, "10-25 0-13"},
		"a short rest joins the last span": {dolly, 25, "10-25"},
		"a pan halves its runs":            {turning("3*frame_number"), 2, "0-7"},
		"a whip pan shares nothing":        {turning("20*frame_number"), 5, everyKey},
		"a cut":                            {turning("frame_number > 5 ? 180 : 0"), 5, "0"},
		"a moving object":                  {rolling, 5, everyKey},
		"the first frame is its still":     {rolling, 0, "0"},
		"an object appears":                {Lamp + Camera + "#if (frame_number > 5) sphere { y, .5 } #end", 5, "0"},
		"a lamp drifts and brightens":      {lamp("<frame_number/99,2,0>, 1 + frame_number/50"), 5, "0 (12)"},
		"a lamp flickers":                  {lamp("2*y, 1 + mod(frame_number, 2)/50 + frame_number/999"), 5, everyKey},
		"a beam sweeps":                    {lamp("1.5*y, 1 spotlight point_at <frame_number/14,2.5,0> radius 2 falloff 2.1"), 5, everyKey},
		"the sky changes":                  {Lamp + Camera + "background { rgb frame_number/30 }", 5, everyKey},
	} {
		if got := keysOf(t, newShot(Room+c.source, 25), c.frame); got != c.want {
			t.Errorf("%s: frame %d has the keys %s, want %s", name, c.frame, got, c.want)
		}
	}
}

func TestNoFrameReadsBeyondItsWindow(t *testing.T) {
	for last := range 2*SpanStep + longRun {
		for frame := 0; frame <= last; frame++ {
			low, high := SpansOf(frame, 0, last)
			s := New(Options{Last: last})
			start, _ := s.span(low)
			if _, end := s.span(high); start > max(frame-filterRadius, 0) || end < min(frame+filterRadius, last) || frame-start > Window || end-frame > Window {
				t.Fatalf("frame %d of %d has the spans from frame %d to %d", frame, last, start, end)
			}
		}
	}
}

func TestAPointFollowsItsSurface(t *testing.T) {
	// In frame 1 each is the ball of radius 1.1 around x = 0.3, or a mesh in the plane z = 0.05 x.
	onBall := func(x, y, z float64) float64 { return math.Sqrt((x-0.3)*(x-0.3)+y*y+z*z) - 1.1 }
	for name, c := range map[string]struct {
		source string
		off    func(x, y, z float64) float64
	}{
		"moved":      {"sphere { 0, 1 scale 1 + frame_number/10 translate .3*x*frame_number }", onBall},
		"built anew": {"sphere { .3*x*frame_number, 1 + frame_number/10 }", onBall},
		"skinned": {`#declare D = frame_number/10;
			mesh { triangle { <-2,-2,-D>, <2,-2,D>, <0,2,0> } triangle { <3,0,-1>, <3,1,1>, <4,0,0> } }`,
			func(x, _, z float64) float64 { return z - 0.05*x }},
	} {
		s := newShot("camera { location -5*z }"+c.source, 1)
		from, to := s.frame(t.Context(), 0), s.frame(t.Context(), 1)
		seen := whitted.NewTracer(from.Scene).Probe(Width/2+4, Height/2).Receivers
		at, ok := motionBetween(from, to).carry(&seen[0].Vertex)
		if off := c.off(at.Point.X, at.Point.Y, at.Point.Z); !ok || math.Abs(off) > 1e-6 || at.Normal.Dot(seen[0].Normal) < 0.99 {
			t.Errorf("%s: the point is %g off its surface, and faces %v (found: %t)", name, off, at.Normal, ok)
		}
	}
}

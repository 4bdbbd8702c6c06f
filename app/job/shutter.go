package job

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"irradia/app/ledger"
	"irradia/internal/plumbing/fingerprint"
	"irradia/trace"
	"irradia/trace/direct"
	"irradia/trace/layers"
)

// A moment is one state of the scene while the shutter is open. Surfaces and the camera move on from each
// to the next, so a few will do. They are tripled, which keeps those already read, where that is not enough.
const (
	usualMoments = 5
	litMoments   = 15 // where lights change, since they do so in steps
	turnMoments  = 45 // at most, where things spin
)

var errLightsComeAndGo = errors.New("lights come or go while the shutter is open, so they can have no layers")

// expose renders a frame, over all the time that its shutter is open.
func (e *rendering) expose(ctx context.Context, t *snapshot, receipt *ledger.Receipt) (*Picture, error) {
	if e.job.Frames.Shutter == 0 {
		return e.render(ctx, t.prepared)
	}
	moments, err := e.readMoments(ctx, t, receipt)
	if err != nil {
		return nil, err
	}
	if e.job.Lighting.Method == Cache {
		if len(e.job.Output.expressions()) > 0 && slices.ContainsFunc(moments, func(s *direct.Scene) bool {
			return !slices.Equal(layers.OfLights(s), layers.OfLights(t.prepared))
		}) {
			return nil, errLightsComeAndGo
		}
		e.moments = moments
		return e.render(ctx, t.prepared)
	}
	var mean *Picture
	for i, moment := range moments {
		one := e.newRendering(e.frame, t.Scene)
		one.display = e.display
		p, err := one.render(ctx, moment)
		if err != nil {
			return nil, err
		}
		if mean = cmp.Or(mean, p); !slices.Equal(p.Passes, mean.Passes) {
			return nil, errLightsComeAndGo
		} else if i > 0 {
			blend(mean, p, i+1, len(moments))
		}
	}
	return mean, nil
}

// readMoments returns the moments of a frame, each with its motion.
func (e *rendering) readMoments(ctx context.Context, t *snapshot, receipt *ledger.Receipt) ([]*direct.Scene, error) {
	frames := e.job.Frames
	read := map[float64]*direct.Scene{0: t.prepared}
	for count := cmp.Or(frames.ShutterSamples, usualMoments); ; count *= 3 {
		moments, scenes := make([]*direct.Scene, count), make([]*trace.Scene, count)
		for i := range moments {
			offset := float64(frames.Shutter * (float64(2*i+1-count) / float64(2*count)))
			if read[offset] == nil {
				var err error
				if read[offset], err = e.readBeside(ctx, offset, receipt); err != nil {
					return nil, err
				}
			}
			moments[i], scenes[i] = read[offset], read[offset].Scene
		}
		if m := e.job.Lighting.Method; m == BDPT || m == VCM || m == MLT { // paths from the lights have no time
			return moments, e.checkLoaded(e.frame)
		}
		motions := trace.Follow(scenes)
		turns := slices.ContainsFunc(motions, func(m *trace.Motion) bool { return m.Turns })
		mayRefine := frames.ShutterSamples == 0 && e.job.Lighting.Method == Cache
		tooFew := mayRefine && (turns && count < turnMoments || count < litMoments && lightsChange(scenes))
		if !tooFew {
			for i := range moments {
				moments[i] = moments[i].Moving(motions[i])
			}
			return moments, e.checkLoaded(e.frame)
		}
	}
}

func lightsChange(moments []*trace.Scene) bool {
	var h fingerprint.Hasher
	first := h.Of(moments[0].Lights, moments[0].Atmosphere)
	return slices.ContainsFunc(moments[1:], func(s *trace.Scene) bool { return h.Of(s.Lights, s.Atmosphere) != first })
}

// readBeside returns the scene some frames' time from the one in hand. What it writes and prints is dropped: the frame itself has done that.
func (e *rendering) readBeside(ctx context.Context, offset float64, receipt *ledger.Receipt) (*direct.Scene, error) {
	l, s := e.loader, &snapshot{}
	request := e.job.Request(e.frame)
	whole := int(offset) // frame_number holds while a shutter is open
	request.Time, request.Debug = e.job.Frames.at(e.frame+whole, offset-float64(whole)), &s.debug
	leave := e.stats.enter("reading")
	s.Result, s.err = l.source.Read(ctx, request)
	leave()
	l.noteFiles(s)
	if s.err != nil {
		return nil, s.err
	}
	for _, note := range s.Notes {
		e.console.note("%v", note)
	}
	receipt.Inputs, receipt.Lookups = append(receipt.Inputs, s.inputs...), append(receipt.Lookups, s.Lookups...)
	return l.build(ctx, s)
}

// blend makes sum the mean of count moments, of which next is the last. A pass
// that cannot be averaged shows the middle of their total.
func blend(sum, next *Picture, count, total int) {
	for i, name := range sum.Passes {
		mean, pixels := sum.Images[i].Pix, next.Images[i].Pix
		if tracedPass(name).Blends() {
			for k := range mean {
				mean[k] += (pixels[k] - mean[k]) / float32(count)
			}
		} else if count == total/2+1 {
			copy(mean, pixels)
		}
	}
}

package pretrace

import (
	"context"

	"github.com/lucasb-eyer/go-colorful"

	"irradia/internal/geom"
	"irradia/internal/imageio"
	"irradia/internal/plumbing/parallel"
	"irradia/pretrace/gather"
	"irradia/trace/whitted"
)

// DrawRecords shows where the records lie, on a picture of the whole frame. It
// dims the picture, and marks each record with a disc: red if it reaches only a few
// pixels, through yellow and green, to blue if it reaches far.
func (l *Light) DrawRecords(picture *imageio.Image) {
	const (
		dimming    = 0.25
		discRadius = 0.9   // dots
		narrowest  = 4     // dots, drawn red
		octaves    = 4     // from there to blue
		blue       = 240.0 // hue
	)
	records := l.layer.Records
	perDot := pixelsPerDot(l.scene)
	// Nothing can cancel the context, so the loop cannot fail.
	_ = parallel.Chunks(context.Background(), 0, picture.Height, 16, func(_, low, high int) {
		tracer := whitted.NewTracer(l.scene)
		for y := low; y < high; y++ {
			for x := range picture.Width {
				color, _ := picture.At(x, y)
				color = geom.Grey(min(color.Luminance(), 1) * dimming)
				if receivers := tracer.Probe(float64(x)+0.5, float64(y)+0.5).Receivers; len(receivers) > 0 {
					at, dot := gather.PointOf(&receivers[0].Vertex), dotAt(l.scene, &receivers[0])*perDot
					for number := range records.Serving(&at) {
						if r := &records.Records[number]; r.Point.Sub(at.Point).Len() < discRadius*dot {
							hue := blue * geom.Clamp(geom.Log2(r.Reach/(narrowest*dot))/octaves, 0, 1)
							c := colorful.Hsv(hue, 0.9, 1)
							color = geom.RGB{R: c.R, G: c.G, B: c.B}
						}
					}
				}
				picture.Set(x, y, color, 1)
			}
		}
	})
}

package direct

import (
	"cmp"
	"math"
	"slices"

	"irradia/internal/geom"
	"irradia/lights"
)

// A softLight has a size. It gets its shadow once it is known how much it matters.
type softLight struct {
	*Light
	unshadowed geom.RGB // what a white matte surface would show
}

func (s *Sampler) deferSoft(l *Light, unshadowed geom.RGB) {
	if !unshadowed.IsBlack() {
		s.soft = append(s.soft, softLight{l, unshadowed})
	}
}

// lightSoft finds the soft shadows, brightest light first: one that turns
// out to be hidden then takes no care away from the others.
func (s *Sampler) lightSoft() {
	slices.SortStableFunc(s.soft, func(a, b softLight) int { return cmp.Compare(b.unshadowed.MaxAbs(), a.unshadowed.MaxAbs()) })
	toCome := 0.0
	for _, l := range s.soft {
		toCome += l.unshadowed.MaxAbs()
	}
	for _, l := range s.soft {
		own := l.unshadowed.MaxAbs()
		toCome, s.shining = max(0, toCome-own), l.Light
		if _, sky := l.lamp.(*lights.Sky); sky && s.glossy && !s.matte {
			s.highlight(l.Light, &skyShade)
			continue
		}
		found := s.softShadow(l.Light, own/(own+s.sum.MaxAbs()+float64(toCome/2)))
		through := found.through
		if s.probing != nil {
			s.probing.keep(l.Light, &found)
		}
		if s.glossy && l.lamp != nil && (!found.uniform || !through.IsBlack()) {
			found.unshadowed = own
			s.highlight(l.Light, &found)
		}
		switch source := l.Source; {
		case through.IsBlack():
		case !s.listing:
			s.sum = s.sum.Add(l.unshadowed.Mul(through))
			s.witness(s.receiver.Normal, l.unshadowed.Mul(through), true)
		case source == nil:
			s.spreadLamp(l.Light, l.unshadowed.Mul(through), found.width)
		case source.Area.Illumination:
			s.spreadSource(l.Light, through.Mul(l.unshadowed.Over(s.spreadSource(l.Light, geom.Grey(1), false))), true)
		default:
			dir, _ := source.Toward(s.Point)
			s.add(dir, l.unshadowed.Mul(through).Scale(1/s.receiver.Cosine(dir)), source.Kind == lights.Fill)
		}
	}
}

// spreadSource returns what a white matte surface shows of a source that shades from its
// whole area, times gain. It also counts that light if asked to.
func (s *Sampler) spreadSource(l *Light, gain geom.RGB, count bool) (sum geom.RGB) {
	const most = 12 // more points along an edge would not show
	moved := *l.Source
	dir, _ := moved.Toward(s.Point)
	area := moved.Area.Facing(dir)
	columns, rows := min(area.Columns, most), min(area.Rows, most)
	gain = gain.Mul(moved.Color).Scale(1 / float64(columns*rows))
	for i := range columns * rows {
		column := (float64(i%columns)+0.5)*float64(area.Columns)/float64(columns) - 0.5
		row := (float64(i/columns)+0.5)*float64(area.Rows)/float64(rows) - 0.5
		moved.Position = l.Source.Position.Add(area.Offset(column, row))
		dir, dist := moved.Toward(s.Point)
		if cos := s.receiver.Cosine(dir); cos > 0 {
			color := gain.Scale(moved.Strength(s.Point, dist))
			sum = sum.AddScaled(color, cos)
			if count {
				s.add(dir, color, moved.Kind == lights.Fill)
			}
		}
	}
	return sum
}

// spreadLamp shares what a white matte surface shows of a lamp among a fixed
// pattern of directions, for lobes that are not quite Lambert's. It makes no highlight.
func (s *Sampler) spreadLamp(l *Light, shown geom.RGB, width float64) {
	const spacing = 0.5 // radians
	n := s.spreadPoints(int(min(math.Ceil(width/spacing), 6)))
	var sum geom.RGB
	for _, sample := range s.aim(l, n) {
		sum = sum.AddScaled(sample.Weight, s.receiver.Cosine(sample.Dir))
	}
	if sum.IsBlack() { // only a sliver shines on the vertex
		s.add(s.receiver.Normal, shown, true)
		return
	}
	scale := shown.Over(sum)
	for _, sample := range s.samples[:n] {
		if s.receiver.Cosine(sample.Dir) > 0 {
			s.add(sample.Dir, sample.Weight.Mul(scale), true)
		}
	}
}

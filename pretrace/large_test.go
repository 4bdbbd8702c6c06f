package pretrace_test

import (
	"fmt"
	"testing"

	. "irradia/pretrace/internal/testscene" //nolint:revive,staticcheck // scenes read best without a prefix
	"irradia/trace/direct"
)

// The room is 4 by 2.6 by 4, around the origin. Each panel faces along x.
func TestOnlyWhatShinesWidelyAcrossARoomIsGathered(t *testing.T) {
	panel := func(side, x float64, inside string) string {
		return fmt.Sprintf(`<shape type="rectangle"><transform name="to_world"><scale value="%g"/><rotate y="1" angle="90"/><translate x="%g"/></transform>%s</shape>`, side/2, x, inside)
	}
	const (
		room = `<integrator type="path"/><sensor type="perspective"/><shape type="cube"><transform name="to_world"><scale x="2" y="1.3" z="2"/></transform></shape>`
		glow = `<emitter type="area"><rgb name="radiance" value="20"/></emitter>`
	)
	for name, test := range map[string]struct {
		shapes   string
		gathered bool
	}{
		"a window":                       {panel(1.5, -1.99, glow), true},
		"a window on wide ground":        {panel(1.5, -1.99, glow) + panel(100, 3, ""), true},
		"a panel that looks small":       {panel(0.35, -1.99, glow), false},
		"a large one that faces a wall":  {panel(1.5, 1.6, glow), false},
		"a small one behind its own lid": {panel(0.2, 0, glow) + panel(0.6, 0.1, ""), false},
	} {
		if got := Mitsuba(t, room+test.shapes, direct.Options{GatherLarge: true}).GathersLarge(); got != test.gathered {
			t.Errorf("%s: gathered is %v", name, got)
		}
	}
}

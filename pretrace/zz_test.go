package pretrace_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	. "irradia/pretrace/internal/testscene"
	"irradia/trace"
	"irradia/trace/final"
)

func TestZ(t *testing.T) {
	g := good
	if k, _ := strconv.Atoi(os.Getenv("TR")); k > 0 {
		g.Rays = k
	}
	if k, _ := strconv.Atoi(os.Getenv("DR")); k > 0 {
		g.DeepRays = k
	}
	for _, f := range strings.Fields(os.Getenv("SEEDS")) {
		seed, _ := strconv.Atoi(f)
		room := newHardRoom(uint64(seed))
		scene, light := preTrace(t, room.source, 0, g)
		pass := trace.PassIndirect
		if room.sky {
			pass = trace.PassBeauty
		}
		got := Total(Greens(t, final.New(scene, final.Options{Indirect: light}), pass)) / (Width * Height)
		s := light.Stats()
		fmt.Printf("%d[%d%d]:%+.1f(%d,%d,%dk) ", seed, seed%3, seed/3%3, 100*(got/room.tally(scene.World, 200_000)-1), s.Records[0], s.Records[len(s.Records)-1], s.Rays/1000)
	}
	fmt.Println()
}

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkRender is the work whose profile guides the compiler: see make profile.
func BenchmarkRender(b *testing.B) {
	for _, job := range []string{
		"scenes/examples/tearoom.pov --size 480x270",
		"scenes/examples/tearoom.pov --size 160x90 --method path --spp 64",
		"scenes/examples/pottery.pov --size 480x270",
		"scenes/examples/lake.pov --size 480x270",
		"bench/stills/scenes/sunroom.pov --size 640x360",
		"bench/stills/scenes/arcade.pov --size 640x360",
		"bench/stills/scenes/arcade.pov --size 160x90 --method path --spp 64",
	} {
		b.Run(filepath.Base(job), func(b *testing.B) {
			args := strings.Fields("render --quiet ../../" + job)
			for b.Loop() {
				if run(append(args, "-o", filepath.Join(b.TempDir(), "picture.png"))) != exitDone {
					b.Fatal("the render failed")
				}
			}
		})
	}
}

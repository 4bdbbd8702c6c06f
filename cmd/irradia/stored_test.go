package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"irradia/internal/imageio"
)

// The files of version 1 in testdata/stored were written by the release, at commit 751c08e.
const staleAdvice = `users' stored files no longer fit their scenes. A field that this scene sets was added, lost its tag, or
changed its value: see the rule in internal/plumbing/fingerprint. Mend the code, and never write these files anew`

const allFlags = "--size 16x12 --antialias=false --rays 16 --deep-rays 8 --min-reach 200 --max-reach 300"

// storedFolder returns a copy of testdata/stored.
func storedFolder(t *testing.T) string {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/stored")); err != nil {
		t.Fatal(err)
	}
	return folder
}

// renderStored returns what irradia says, and the picture, which is nil if it failed.
func renderStored(folder, format string, args ...any) (said string, picture []byte) {
	cmd := exec.Command("irradia", strings.Fields("render --stats -o out.exr "+fmt.Sprintf(format, args...))...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err == nil {
		picture, _ = os.ReadFile(filepath.Join(folder, "out.exr"))
	}
	return string(output), picture
}

var unused = regexp.MustCompile(`is not used|anew`)

func TestStoredFilesStillFit(t *testing.T) {
	folder := storedFolder(t)
	// Both versions hold the same light, so they must lead to the same work and the same picture.
	both := func(flags string) {
		var rays [2]string
		var pictures [2][]byte
		for i := range 2 {
			said, picture := renderStored(folder, flags, i+1)
			if picture == nil || unused.MatchString(said) {
				t.Fatalf("version %d: %s\n%s", i+1, said, staleAdvice)
			}
			rays[i], pictures[i] = regexp.MustCompile(`pre-trace rays +\d+`).FindString(said), picture
		}
		if rays[0] != rays[1] || !bytes.Equal(pictures[0], pictures[1]) {
			t.Errorf("%s: the versions give different pictures, or take %q: one no longer knows the camera or the surfaces", flags, rays)
		}
	}
	both("all.pov " + allFlags + " --declare Format=%[1]d --cache format%[1]d.irc")
	for _, quality := range []string{"draft", "good", "best"} {
		both("plain.pov --size 8x6 --quality " + quality + " --cache " + quality + "%d.irc")
	}
}

func TestStaleFilesAreRefused(t *testing.T) {
	folder := storedFolder(t)
	for version := 1; version <= 2; version++ {
		for change, want := range map[int]string{
			1: "global settings", 2: "global settings", 3: "lights", 4: "lights", 5: "materials", 6: "geometry", 7: "geometry", 8: "geometry", 9: "materials",
		} {
			said, picture := renderStored(folder, "all.pov %s --declare Format=%d --cache format%[2]d.irc --declare Change=%d", allFlags, version, change)
			if picture != nil || !regexp.MustCompile(want+".* changed since").MatchString(said) {
				t.Errorf("version %d, change %d: want the cache refused for its %s, got\n%s", version, change, want, said)
			}
			if shot := strings.Contains(said, "saved for other objects"); shot != (change != 2) {
				t.Errorf("version %d, change %d: photons shot anew: %t", version, change, shot)
			}
		}
		if said, _ := renderStored(folder, "plain.pov --size 8x6 --cache draft%d.irc", version); !strings.Contains(said, "at another quality") {
			t.Errorf("version %d: a draft served the default quality:\n%s", version, said)
		}
	}
}

func TestStoredFilesOutlastCommentsAndLayout(t *testing.T) {
	const flags = "all.pov " + allFlags + " --cache format2.irc"
	folder := storedFolder(t)
	_, want := renderStored(folder, flags)
	path := filepath.Join(folder, "all.pov")
	text, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, []byte(strings.NewReplacer("\n", " // a remark\r\n\n", "} ", "}\n/* { */").Replace(string(text))), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if said, got := renderStored(folder, flags); want == nil || !bytes.Equal(got, want) || unused.MatchString(said) {
		t.Errorf("the files were not used, or the picture has changed:\n%s", said)
	}
}

// Records of version 1 lack the light of a sky, which today's hold.
func TestAnOldCacheStillGetsItsSky(t *testing.T) {
	folder := storedFolder(t)
	said, _ := renderStored(folder, "sky.pov --size 8x6 --cache sky1.irc")
	picture, err := os.ReadFile(filepath.Join(folder, "out.exr"))
	if err != nil || unused.MatchString(said) {
		t.Fatalf("%v\n%s", err, said)
	}
	image, err := imageio.Decode(picture)
	if err != nil {
		t.Fatal(err)
	}
	if color, _ := image.At(4, 3); math.Abs(color.G-0.5) > 0.005 {
		t.Errorf("a floor of albedo 0.5 under a sky of 1 shows %.3f", color.G)
	}
}

// Records of version 2 lack the light of a large emitter, which those of version 3 hold.
func TestCachesWithAndWithoutAGlowingCeiling(t *testing.T) {
	folder := storedFolder(t)
	for _, version := range []int{2, 3} {
		said, picture := renderStored(folder, "ceiling.xml --size 4x4 --cache ceiling%d.irc", version)
		if picture == nil || unused.MatchString(said) {
			t.Fatalf("version %d:\n%s", version, said)
		}
		written, err := os.ReadFile(filepath.Join(folder, "out.exr"))
		if err != nil {
			t.Fatal(err)
		}
		image, err := imageio.Decode(written)
		if err != nil {
			t.Fatal(err)
		}
		// A square at a height of half its side has a form factor of 0.554.
		if color, _ := image.At(2, 2); math.Abs(color.G/(0.5*0.554)-1) > 0.05 {
			t.Errorf("version %d: the floor shows %.3f", version, color.G)
		}
	}
}

// The two command lines differ on a cut that ends flush, and so may share their files only where there is none.
func TestStoredFilesKnowHowFlushCutsWereMade(t *testing.T) {
	const scene = `#version 3.7; global_settings { assumed_gamma 1 radiosity { recursion_limit 1 } photons { count 500 %s "a.ph" } }
		camera { location <0, 4, -4> look_at 0 } light_source { 9*y, 1 } #default { pigment { rgb 1 } } plane { y, -2 }
		sphere { 2*x, .5 pigment { rgbf 1 } interior { ior 1.5 } photons { target refraction on } }
		difference { box { -1, 1 } box { <-.5, -.5, -.5>, <.5, %g, .5> } }`
	const own, povray = "render a.pov --size 8x6 --quality draft -o a.png ", "a.pov +W8 +H6 --quality draft "
	folder := t.TempDir()
	run := func(photons string, top float64, args string) string {
		if err := os.WriteFile(filepath.Join(folder, "a.pov"), fmt.Appendf(nil, scene, photons, top), 0o666); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("irradia", strings.Fields(args)...)
		cmd.Dir = folder
		said, err := cmd.CombinedOutput()
		return fmt.Sprint(string(said), err)
	}
	for _, top := range []float64{1, 1.5} {
		run("save_file", top, povray+"+RFa.irc +RFO")
		if said := run("load_file", top, povray+"+RFa.irc +RFI"); !strings.HasSuffix(said, "<nil>") || unused.MatchString(said) {
			t.Errorf("cut to %g: the same command line refuses its files:\n%s", top, said)
		}
		said, flush := run("load_file", top, own+"--cache a.irc"), top == 1
		if strings.Contains(said, "the geometry changed") != flush || strings.Contains(said, "shooting them anew") != flush || strings.HasSuffix(said, "<nil>") == flush {
			t.Errorf("cut to %g: the other command line says\n%s", top, said)
		}
	}
}

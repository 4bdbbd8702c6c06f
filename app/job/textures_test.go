package job

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irradia/scenes"
)

// posterJob has a poster at a place, whose picture shows no damage until it is decoded.
func posterJob(t *testing.T, place string) *Job {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 512, 512)), nil); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "poster.jpg"), append(photo.Bytes()[:photo.Len()-200], "\xff\xd9"...), 0o666); err != nil {
		t.Fatal(err)
	}
	j := newJob(fmt.Sprintf(header+`camera { location <clock/9, 0, -4> } light_source { -4*z, 1 } plane { -z, -2 }
		sphere { -x, .3 pigment { rgbt 1 } finish { principled { transmission 1 roughness 0 } } }
		box { 0, 1 pigment { image_map { jpeg "poster.jpg" } } %s }`, place), 8, 6)
	j.Input.Path, j.Lighting.Quality, j.Lighting.Photons.Count = filepath.Join(folder, "test.pov"), Draft, 100
	return j
}

func TestAnImageThatNoRayMeetsIsNotDecoded(t *testing.T) {
	j := posterJob(t, "translate 9*z")
	j.Frames = Shot(1, 2)
	if _, err := Render(t.Context(), j, Console{}, func(*Picture) error { return nil }); err != nil {
		t.Error(err)
	}
	err := Read(t.Context(), j, Console{}, func(int, *scenes.Scene) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "poster.jpg") {
		t.Errorf("checking the scene gives %v, want the damage named", err)
	}
}

func TestADamagedImageStopsTheRenderAtItsLine(t *testing.T) {
	// The paths that look ahead meet the large poster. Only the ray through one pixel's centre meets the small one.
	for _, place := range []string{"", "translate -.5 scale .001 translate <1.33/4, 1/3, 0>"} {
		j := posterJob(t, place).writing(filepath.Join(t.TempDir(), "out.exr"))
		_, err := Run(t.Context(), j, Console{})
		if err == nil || !strings.Contains(err.Error(), "test.pov:4:41: cannot read poster.jpg: unreadable JPEG") {
			t.Errorf("%s: got %v, want the damage and its place", place, err)
		}
		if _, err := os.Stat(j.Output.Path); err == nil {
			t.Errorf("%s: a picture was written", place)
		}
	}
}

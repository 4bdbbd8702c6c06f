package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"irradia/scenes/examples"
)

// Compilers fuse multiplications and additions for arm64 and for GOAMD64=v3, unless the source forbids it.
func TestOtherCPUsGiveTheSamePixels(t *testing.T) {
	if os.Getenv("IRRADIA_TEST_OTHER_CPUS") == "" || runtime.GOARCH != "amd64" {
		t.Skip("make test-cpus runs this, on amd64")
	}
	room := absolute(t, "testdata/scenes/room.pov")
	renders := [][]string{
		{room, "--method", "path", "--spp", "8"},
		{room, "--frames", "1-20", "--only", "10", "--declare", "Roll=1", "--shutter", "0.5", "--shutter-samples", "2"},
	}
	for _, name := range examples.Names() {
		renders = append(renders, []string{absolute(t, "../../scenes/examples/"+name+".pov")})
	}
	others := map[string][]string{"GOARCH=arm64": {"qemu-aarch64"}, "GOAMD64=v3": nil}
	for setting, emulator := range others {
		program := filepath.Join(t.TempDir(), "irradia")
		build := exec.Command("go", "build", "-o", program, ".")
		build.Env = append(os.Environ(), "CGO_ENABLED=0", setting)
		mustRun(t, build)
		others[setting] = append(emulator, program)
	}
	for _, flags := range renders {
		t.Run(filepath.Base(flags[0]), func(t *testing.T) {
			t.Parallel()
			want := renderTiny(t, []string{"irradia"}, flags)
			for setting, program := range others {
				if !bytes.Equal(renderTiny(t, program, flags), want) {
					t.Errorf("%s changes the pixels of %v", setting, flags)
				}
			}
		})
	}
}

// renderTiny asks for little, since emulated arithmetic is slow.
func renderTiny(t *testing.T, program, flags []string) []byte {
	args := slices.Concat(program, strings.Fields("render --size=24x18 --quality=draft --photons=5000 --format=exr -o -"), flags)
	picture, err := exec.Command(args[0], args[1:]...).Output()
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return picture
}

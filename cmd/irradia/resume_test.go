package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestKilledRenderResumesToTheSameBits(t *testing.T) {
	scene := absolute(t, "testdata/scenes/room.pov")
	for name, flags := range map[string]string{
		"still": "--size 320x400 --pass depth,indirect",
		"path":  "--size 48x36 --method path --spp 128",
		"shot":  "--size 40x30 --frames 1-16 --declare Roll=1 --quality draft",
	} {
		t.Run(name, func(t *testing.T) {
			render := func(folder string, more ...string) *exec.Cmd {
				args := []string{"render", scene, "--threads", "1", "-o", filepath.Join(folder, "a.exr")}
				return exec.Command("irradia", slices.Concat(args, strings.Fields(flags), more)...)
			}
			unbroken, broken := t.TempDir(), t.TempDir()
			mustRun(t, render(unbroken))
			for range 3 {
				killAtNextCheckpoint(t, render(broken, "--resume", "--checkpoint-every", "1ns"), filepath.Join(broken, ".a.exr.resume"))
			}
			if said := mustRun(t, render(broken, "--resume")); !strings.Contains(said, "resuming from") && !strings.Contains(said, "skipped") {
				t.Errorf("the last run took up no earlier work:\n%s", said)
			}
			pictures, _ := filepath.Glob(filepath.Join(unbroken, "*.exr"))
			for _, path := range pictures {
				want, _ := os.ReadFile(path)
				if got, err := os.ReadFile(filepath.Join(broken, filepath.Base(path))); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s differs from an unbroken run's (%v)", filepath.Base(path), err)
				}
			}
		})
	}
}

func mustRun(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	said, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, said)
	}
	return string(said)
}

// killAtNextCheckpoint lets a command run until it has changed what its state folder holds.
func killAtNextCheckpoint(t *testing.T, command *exec.Cmd, folder string) {
	state := func() (text string) {
		paths, _ := filepath.Glob(filepath.Join(folder, "[0-9]*"))
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				text += fmt.Sprint(path, info.Size(), info.ModTime())
			}
		}
		return text
	}
	before := state()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for state() == before {
		select {
		case err := <-ended:
			t.Fatalf("the render ended (%v) before it saved a checkpoint", err)
		case <-time.After(200 * time.Microsecond):
		}
	}
	_ = command.Process.Kill()
	t.Log("the render ended with", <-ended)
}

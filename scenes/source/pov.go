package source

import (
	"context"
	"io"

	"irradia/internal/imageio"
	"irradia/scenes"
	"irradia/scenes/pov"
)

// A povSource runs a file in POV-Ray's language once for each time.
type povSource struct {
	*pov.Reader
	images *imageio.Album
	input  *Input
	sky    func() (userSky, error)

	keeps bool // the last scene
	kept  povScene
}

// A povScene is a scene as its file has it.
type povScene struct {
	asked  povRequest
	scene  *scenes.Scene
	report *pov.Report
}

type povRequest struct {
	time          Time
	width, height int
	camera        string
}

func (s *povSource) parse(ctx context.Context, r Request) (*scenes.Scene, *pov.Report, error) {
	asked := povRequest{r.Time, r.Width, r.Height, s.input.Overrides.Camera}
	if s.kept.scene != nil && s.kept.asked == asked {
		return s.kept.scene, s.kept.report, nil
	}
	options := s.input.POVOptions(r)
	options.Images = s.images
	scene, report, err := s.Reader.Read(ctx, s.input.Path, options)
	if s.keeps {
		s.kept = povScene{asked, scene, report}
	}
	return scene, report, err
}

func (s *povSource) Read(ctx context.Context, r Request) (*Result, error) {
	scene, report, err := s.parse(ctx, r)
	var sky userSky
	if err == nil {
		sky, err = s.sky()
	}
	if err == nil {
		scene, err = s.input.strengthened(s.input.Overrides.Apply(scene, sky.picture, float64(r.Width)/float64(r.Height)))
	}
	commit := func(again bool) error {
		if again {
			return report.CommitAgain()
		}
		return report.Commit()
	}
	return &Result{
		Scene: scene, Notes: report.Notes, Files: append(report.Files, sky.files...), Lookups: append(report.Lookups, sky.lookups...),
		Effects: Effects{Written: report.Written, State: report.State, Carried: report.Carried, Commit: commit},
	}, err
}

// POVOptions returns what a [pov.Reader] needs to answer a request.
func (in *Input) POVOptions(r Request) pov.Options {
	if r.Debug == nil {
		r.Debug = io.Discard
	}
	return pov.Options{
		Source: in.Source, LibraryPaths: in.LibraryPaths, Declare: in.Declare,
		Header: in.Header, Camera: in.Overrides.Camera, Version: in.Version, FlushFaces: in.FlushFaces,
		Access: in.Access, Borrowed: in.Borrowed,
		OutputDir: r.OutputDir, Width: r.Width, Height: r.Height, Animation: r.Time,
		Debug: r.Debug, OnNote: r.OnNote, Progress: r.Progress,
	}
}

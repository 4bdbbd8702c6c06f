package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"irradia/app/job"
	"irradia/internal/geom"
	"irradia/internal/tone"
	"irradia/lights"
	"irradia/scenes"
	"irradia/scenes/model"
)

// mostLights get a control each.
const mostLights = 64

// A state is all that a page shows but the pixels. Its slices and maps are replaced, never changed.
type state struct {
	Scene    string              `json:"scene"`
	Choices  map[string][]string `json:"choices"` // by flag
	Settings settings            `json:"settings"`
	Command  string              `json:"command"`

	// What is in force, whether the page, the command line or the scene chose it.
	Pass         string  `json:"pass"`
	Quality      string  `json:"quality"`
	Method       string  `json:"method"`
	Auto         bool    `json:"auto"`
	Stops        float64 `json:"stops"`
	WhiteBalance float64 `json:"whiteBalance"` // 0 for none
	Tonemap      string  `json:"tonemap"`
	Frame        int     `json:"frame"`
	Frames       [2]int  `json:"frames"`

	Size      [2]int          `json:"size"`
	Camera    camera          `json:"camera"`
	Lights    []string        `json:"lights"`    // their kinds
	Strengths map[int]float64 `json:"strengths"` // by a light's number

	Picture int       `json:"picture"` // rises whenever there is a new one
	Grade   job.Grade `json:"grade"`   // 0 while the picture is of earlier settings
	Stage   string    `json:"stage"`   // empty when idle
	Share   float64   `json:"share"`
	Mistake string    `json:"mistake"`
	Notes   []string  `json:"notes"`
}

// A camera is in the coordinates of the scene's file, as --camera takes them.
type camera struct {
	From  [3]float64 `json:"from"`
	To    [3]float64 `json:"to"`
	Right [3]float64 `json:"right"`
	Up    [3]float64 `json:"up"`    // the scene's vertical
	Angle float64    `json:"angle"` // in degrees across the width
}

func choices(j *job.Job) map[string][]string {
	return map[string][]string{"pass": j.SinglePasses(), "quality": job.QualityNames, "method": job.MethodNames, "tonemap": slices.Sorted(maps.Keys(tone.Maps))}
}

func (s *state) describeJob(j *job.Job) {
	s.Pass, s.Quality, s.Method = slices.Concat(j.Output.Passes, job.PassNames())[0], job.QualityNames[j.Lighting.Quality], j.Lighting.Method.String()
	s.Frame, s.Frames, s.Auto = j.Frames.From, [2]int{j.Frames.First, j.Frames.Last}, j.Output.Film.Exposure == tone.Auto
	s.Choices, s.Strengths = choices(j), map[int]float64{}
	for _, strength := range j.Input.Strengths {
		s.Strengths[strength.Light] = strength.Factor
	}
}

func (s *state) describeFilm(film tone.Film) {
	s.Stops, s.WhiteBalance, s.Tonemap = film.Stops, max(film.WhiteBalance, 0), "none"
	for name, m := range tone.Maps {
		if m == film.Map {
			s.Tonemap = name
		}
	}
}

func (s *state) describeScene(subject job.Subject) {
	s.Size, s.Camera, s.Lights = [2]int{subject.Size.X, subject.Size.Y}, cameraOf(subject), nil
	for _, light := range subject.Scene.Lights[:min(len(subject.Scene.Lights), mostLights)] {
		s.Lights = append(s.Lights, kindOf(light.Emitter))
	}
}

func kindOf(light lights.Light) string {
	return strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", light), "*lights."))
}

// cameraOf returns the perspective camera that is nearest to a scene's.
func cameraOf(subject job.Subject) camera {
	c, angle := &subject.Scene.Camera, 50.0
	if c.Projection == scenes.Perspective {
		angle = 2 * geom.Atan2(c.Right.Len()/2, c.Direction.Len()) / geom.Radians(1)
	}
	inFile := func(v geom.Vec) [3]float64 {
		if !v.Finite() {
			return [3]float64{} // JSON has no other numbers
		} else if subject.Mirrored {
			v.Z = -v.Z
		}
		return [3]float64{v.X, v.Y, v.Z}
	}
	return camera{
		From: inFile(c.Location), To: inFile(c.Location.AddScaled(c.Direction.Unit(), subject.Distance)),
		Right: inFile(c.Right.Unit()), Up: inFile(model.UpOf(c.Right.Unit(), c.Up.Unit())), Angle: angle,
	}
}

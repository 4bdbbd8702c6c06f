package convert

import (
	"fmt"

	"irradia/app/job"
	"irradia/internal/imageio"
	"irradia/internal/tone"
)

// Picture writes a job's input, which is an image file, to its output. A displayed format gets the job's film.
func Picture(j *job.Job, console job.Console) error {
	console = console.Filled()
	o := j.Output
	if err := j.CheckOutput(o.Path); err != nil {
		return err
	}
	b, err := imageio.ReadFile(j.Input.Path)
	if err != nil {
		return err
	}
	m := b.Linear(b.Curve)
	if o.Image.Alpha = b.HasAlpha && o.Image.Format.HasAlpha(); b.HasAlpha && !o.Image.Alpha {
		console.Note(fmt.Sprintf("%v cannot hold transparency, so the picture is laid over black", o.Image.Format))
	}
	switch film := o.Film; {
	case film.IsPlain():
	case o.Image.Format.IsFloat():
		console.Note(fmt.Sprintf("%v holds linear light, so exposure, white balance and tone map are not applied", o.Image.Format))
	default:
		if film.Exposure == tone.Auto {
			var meter tone.Meter
			meter.Add(m, imageio.Linear)
			film.Stops = meter.Stops()
			console.Done(fmt.Sprintf("the exposure is %+.1f stops", film.Stops))
		}
		m = film.Develop(m, imageio.Linear, o.Image.Alpha)
	}
	if err := imageio.WriteFile(o.Path, m, o.Image); err != nil {
		return err
	}
	console.Done("wrote " + o.Path)
	return nil
}

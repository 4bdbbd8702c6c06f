package compare

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irradia/app/web/webtest"
	"irradia/internal/geom"
	"irradia/internal/plumbing/atomicfile"
)

func TestPageInChromium(t *testing.T) {
	const markup = `</script><img src=x onerror="window.ran=1">&amp;.exr`
	const long = "renders/of/the/second/week/with/a/long/name/steady.exr"
	var frames []Frame
	for n, level := range []float64{0.05, 0.05, 0.05, 0.2, 0.05, 0.05} {
		steady := paint(long, func(x, y int) geom.RGB {
			if x == 5 && y == 9 {
				return geom.Grey(-0.2)
			}
			return geom.Grey(2)
		})
		flickering := grey(level)
		flickering.Name = markup
		frames = append(frames, Frame{Number: 11 + n, Tests: []Picture{steady, flickering}, Reference: grey(2)})
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := atomicfile.Write(path, reportOf(t, frames...).WriteHTML); err != nil {
		t.Fatal(err)
	}
	b := webtest.Start(t)
	b.Open("file://" + path)

	// It opens on what flickers. 0.2 is level 124 in sRGB, 0.05 is 63, and 0.5 is 188.
	b.Expect(`[$("leftChoice").selectedIndex, text("number"), red("left", 1, 1), red("right", 1, 1)].join()`, "1,frame 14,124,255")
	b.Run(`set("exposure", -2)`)
	b.Expect(`[red("left", 1, 1), red("right", 1, 1)].join()`, "63,188")
	b.Run(`set("exposure", 0), $("play").click()`)
	b.Expect(`text("number") == "frame 12" && red("left", 1, 1)`, 63)
	b.Run(`$("play").click(), set("frame", 0)`)
	b.Expect(`text("number")`, "frame 11")

	// Names stay text, and keep their ends.
	b.Expect(`document.querySelector("tr:nth-child(3) td").textContent`, markup)
	b.Expect(`$("plot").querySelectorAll("g text")[1].textContent`, markup)
	b.Expect(`"ran" in window`, false)
	b.Expect(`document.querySelectorAll("dd").length == document.querySelectorAll("th").length - 1 && !document.querySelector("dd:empty")`, true)
	b.Run(`$("leftChoice").selectedIndex = 0, set("leftChoice", $("leftChoice").value)`)
	b.Expect(`text("leftLabel") + "|" + text("rightLabel")`, "steady.exr|grey 2 (reference)")

	// The error of the odd pixel is 2.2 / 2.01.
	b.Run(`$("worst").click(), $("stage").focus()`)
	b.Expect(`text("readout").replace(/109\.\d/, "109")`, "5, 9: left -0.200 -0.200 -0.200, error 109%; right 2.00 2.00 2.00")
	b.Expect(`box("line").x > box("stage").x && box("line").x < box("stage").right`, true)
	b.Press("ArrowRight")
	b.Expect(`text("readout")`, "6, 9: left 2.00 2.00 2.00, error 0.0%; right 2.00 2.00 2.00")
	b.Run(`set("rightChoice", $("rightChoice").options[1].value)`)
	b.Expect(`text("readout").split("; ")[1].slice(0, 12)`, "right 0.0500")

	b.Run(`$("errors").click()`)
	b.Expect(`red("left", 5, 9) > 240 && red("left", 6, 9) == 0 && !$("legend").hidden && box("legend").bottom <= innerHeight`, true)
	b.Run(`for (const id of ["leftChoice", "rightChoice"]) set(id, "grey 2")`)
	b.Expect(`$("errors").disabled && !$("errors").checked && $("legend").hidden`, true)

	b.Resize(390, 800, true)
	b.Expect(`document.documentElement.scrollWidth`, 390)
	b.Expect(`document.querySelector("td").offsetWidth > 300 && $("measures").scrollWidth == $("measures").clientWidth`, true)
	b.Press("0")
	b.Touch("stage", webtest.Stroke{FromX: 0.6, FromY: 0.5, ToX: 0.1, ToY: 0.5})
	b.Expect(`Math.round($("wipe").value)`, 10)
	b.Run(`var whole = box("left").width`)
	b.Touch("stage", webtest.Stroke{FromX: 0.4, FromY: 0.5, ToX: 0.1, ToY: 0.5}, webtest.Stroke{FromX: 0.6, FromY: 0.5, ToX: 0.9, ToY: 0.5})
	b.Expect(`Math.round(box("left").width / whole)`, 4)
	b.Run(`var before = box("left").x`)
	b.Touch("stage", webtest.Stroke{FromX: 0.7, FromY: 0.5, ToX: 0.5, ToY: 0.5})
	b.Expect(`Math.round(10 * (box("left").x - before) / box("stage").width)`, -2)
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		result     Metrics
		word, says string
	}{
		{Metrics{Error: 0.02, ErrorIsBound: true}, "good", "under 2.00%"},
		{Metrics{Error: 0.05, Bias: -0.04}, "fair", "4.00% too dark"},
		{Metrics{Error: 0.2, Bias: 0.1}, "poor", "10.00% too bright"},
		{Metrics{Error: 0.2, ErrorIsBound: true}, "unknown", "too noisy"},
	} {
		if got := (Result{Metrics: c.result}).verdict(); got.Word != c.word || !strings.Contains(got.Reason, c.says) {
			t.Errorf("%+v is judged %+v, want %s and %q", c.result, got, c.word, c.says)
		}
	}
	for noise, says := range map[float64]string{0: "taken as exact", 0.01: "clean enough", 0.03: "is noisy"} {
		r := Report{Reference: Reference{Noise: noise}, Results: []Result{{Metrics: Metrics{Error: 0.02}}}}
		if !strings.Contains(r.caveat(), says) {
			t.Errorf("a noise of %v gives %q, want %q", noise, r.caveat(), says)
		}
	}
}

func TestAFullPageKeepsTheFramesRoundTheWorst(t *testing.T) {
	var frames []packedFrame
	for n := 1; n <= 20; n++ {
		frames = trimmed(append(frames, packedFrame{n, [][]byte{make([]byte, 10)}}), min(max(n-1, 1), 8), 50)
	}
	var got []int
	for _, f := range frames {
		got = append(got, f.Number)
	}
	if want := []int{7, 8, 9, 19, 20}; !slices.Equal(got, want) {
		t.Errorf("kept frames %v, want %v", got, want)
	}
}

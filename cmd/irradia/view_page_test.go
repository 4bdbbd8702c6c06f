package main

import (
	"testing"

	"irradia/app/web/webtest"
)

// In sRGB, 0.05 is level 63, 0.2 is 124, and 0.5 is 188.
func TestViewerInChromium(t *testing.T) {
	b := webtest.Start(t)
	v := startViewing(t, glowing, "size=40x30", "frames=1-3", "clock=0:0.3")
	const shown = `text("status") == "finished" && red("picture", 1, 1)`
	b.Open(v.address)
	b.Expect(shown, 124)

	v.setLevel(0.05)
	b.Expect(shown, 63)
	v.save("level.inc", "\n#error \"<img src=x onerror='window.ran=1'>\"")
	b.Expect(`!$("mistake").hidden && /level\.inc:2:.*<img src=x/.test(text("mistake"))`, true)
	b.Expect(`red("picture", 1, 1) == 63 && !("ran" in window) && !$("mistake").children.length`, true)
	v.setLevel(0.2)
	b.Expect(`$("mistake").hidden && `+shown, 124)

	b.Run(`set("exposure", -2)`)
	b.Expect(shown, 63)
	b.Expect(`text("command").endsWith(" --exposure=-2")`, true)
	b.Run(`$("resetFilm").click(), $("stage").focus()`)
	b.Press("ArrowRight", "ArrowUp", "+")
	b.Expect(`text("readout")`, "21, 14: R 0.200  G 0.200  B 0.200")
	b.Expect(`box("picture").width > 1.5 * box("stage").width`, true)
	b.Press("1")
	b.Expect(`text("zoom") + " " + Math.round(box("picture").width)`, "100% 40")
	b.Press("0")

	b.Run(`set("pass", "luminance")`)
	b.Expect(`text("status") == "finished" && text("readout")`, "21, 14: 137 cd/m²")
	b.Run(`Object.assign($("scale"), { value: "100:500" }).dispatchEvent(new Event("change"))`)
	b.Expect(`$("picture").width + " " + text("legend")`, "40 cd/m²500200100")
	b.Expect(`$("legend").children[2].style.borderColor.startsWith("rgb(" + red("picture", 1, 1) + ",")`, true)
	b.Run(`set("pass", "beauty")`)
	b.Expect(`$("legend").hidden && `+shown, 124)

	b.Run(`var seen = new Set(); setInterval(() => seen.add(red("picture", 1, 1)), 4); $("play").click()`)
	b.Expect(`[124, 160, 188].every((level) => seen.has(level))`, true)
	b.Run(`$("play").click(), set("frame", 3)`)
	b.Expect(shown, 188)
	b.Expect(`text("readout")`, "21, 14: R 0.500  G 0.500  B 0.500")

	b.Run(`set("frame", 1), document.querySelector("[value=region]").click()`)
	b.Drag("picture", webtest.Stroke{FromX: 0.25, FromY: 0.2, ToX: 0.75, ToY: 0.8})
	b.Expect(`Math.round(100 * box("focus").width / box("picture").width)`, 50)
	b.Run(`Object.assign($("lights").querySelector("input"), { value: -1 }).dispatchEvent(new Event("input", { bubbles: true }))`)
	b.Expect(`text("command").endsWith(" --strength=1=0.5")`, true)

	// The wall is 5 ahead, and a step is a twentieth of that.
	b.Run(`document.querySelector("[value=walk]").click(), $("stage").focus()`)
	b.Press("w", "d")
	b.Expect(`text("camera").includes("location <0.25, 0, 0.25>\n  right x*") && text("command").includes("--camera=0.25,0,0.25:0.25,0,5.25:")`, true)
	b.Run(`$("resetCamera").click()`)
	b.Expect(`$("moved").hidden && `+shown, 124)

	// A quarter of the width is an eighth of a turn, about the middle of the wall.
	b.Resize(390, 800, true)
	b.Expect(`document.documentElement.scrollWidth == 390 && box("picture").width > 380 && box("tools").top >= box("stage").bottom`, true)
	b.Run(`document.querySelector("[value=orbit]").click()`)
	b.Touch("stage", webtest.Stroke{FromX: 0.25, FromY: 0.5, ToX: 0.5, ToY: 0.5})
	b.Expect(`/--camera=-3\.5\d*,0,1\.4\d*:0,0,5:/.test(text("command")) || text("command")`, true)
}

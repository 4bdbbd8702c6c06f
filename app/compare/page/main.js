import { clamp, element, oneAtATime, setText, short, signed } from "dom.js";
import { shorten } from "names.js";
import { Picture, data } from "picture.js";
import { Player } from "player.js";
import { Stage } from "stage.js";

const sides = ["left", "right"], names = shorten(data.names), reference = names.length - 1;
const gripWidth = 16; // CSS pixels to either side of the wipe's line
const closeUp = 64; // pixels across the stage at the worst place

/** @type {Object<string, {frame: number, choice: number, picture: Picture}>} what each side shows */
const shown = {};
let drawing = false;

/** @param {string} side @returns {number} */
const choiceOf = (side) => element(`${side}Choice`).selectedIndex;

/** @returns {string|undefined} the first side that shows a result, and so has errors */
const resultSide = () => sides.find((side) => choiceOf(side) !== reference);

const draw = oneAtATime(async () => {
  drawing = true;
  const frame = element("frame").valueAsNumber, stops = element("exposure").valueAsNumber;
  element("errors").disabled = element("worst").disabled = !resultSide();
  const mapped = (element("errors").checked &&= Boolean(resultSide()));
  await Promise.all(sides.map(async (side) => {
    const choice = choiceOf(side);
    if (shown[side]?.frame === frame && shown[side].choice === choice) return;
    shown[side] = { frame, choice, picture: await Picture.unpack(data.frames[frame].pictures[choice]) };
  }));
  for (const side of sides) {
    const { choice, picture } = shown[side], isMap = mapped && choice !== reference;
    element(side).getContext("2d").putImageData(isMap ? picture.errorMap() : picture.exposed(stops), 0, 0);
    setText(`${side}Label`, names[choice] + (choice === reference ? " (reference)" : "") + (isMap ? ": error" : ""));
  }
  element("legend").hidden = !mapped;
  setText("stops", signed(stops));
  setText("number", `frame ${data.frames[frame].number}`);
  readPixel();
  drawing = false;
});

function readPixel() {
  const { cursor } = stage;
  if (!cursor || !shown.left || !shown.right) return;
  const parts = sides.map((side) => {
    const { choice, picture } = shown[side];
    const error = choice === reference ? "" : `, error ${(100 * picture.error(cursor)).toFixed(1)}%`;
    return `${side} ${picture.color(cursor).map(short).join(" ")}${error}`;
  });
  setText("readout", `${cursor.x}, ${cursor.y}: ${parts.join("; ")}`);
}

/** The wipe belongs to the stage and not to the picture, so no zoom takes it out of sight. @param {number} percent */
function wipeTo(percent) {
  element("wipe").value = percent;
  stage.root.style.setProperty("--wipe", `${element("wipe").value}%`);
}

function showWorstPlace() {
  const side = resultSide();
  stage.zoomBy(Math.max(stage.root.clientWidth / closeUp / stage.scale, 1));
  stage.goTo(shown[side].picture.worstPlace());
  const x = parseFloat(stage.root.style.getPropertyValue("--left")) + stage.cursor.x * stage.scale;
  const percent = 100 * x / stage.root.clientWidth;
  wipeTo(side === "left" ? Math.max(percent + 15, 50) : Math.min(percent - 15, 50));
}

const stage = new Stage(element("stage"), () => {
  setText("zoom", `${Math.round(100 * stage.scale)}%`);
  readPixel();
});
let wiping = null; // unknown until a drag begins
stage.tool = {
  drag(at, by, start) {
    const width = stage.root.clientWidth;
    wiping ??= stage.zoom < 1.001 || Math.abs(start.x - element("wipe").value / 100 * width) <= gripWidth;
    if (wiping) wipeTo(clamp(100 * at.x / width, 0, 100));
    else stage.pan(by);
  },
  drop: () => (wiping = null),
};
stage.resize(data.width, data.height);

new Player(draw, () => !drawing).setRange(0, data.frames.length - 1);
element("frame").value = data.first.frame;
for (const side of sides) {
  Object.assign(element(side), { width: data.width, height: data.height });
  element(`${side}Choice`).append(...names.map((name, i) => Object.assign(new Option(name), { title: data.names[i] })));
}
element("leftChoice").selectedIndex = data.first.result;
element("rightChoice").selectedIndex = reference;

const ramp = new Uint8ClampedArray(data.scale.ramp.flatMap((color) => [...color, 255]));
element("ramp").width = data.scale.ramp.length;
element("ramp").getContext("2d").putImageData(new ImageData(ramp, data.scale.ramp.length), 0, 0);

for (const id of ["leftChoice", "rightChoice", "exposure", "errors"]) element(id).addEventListener("input", draw);
element("wipe").addEventListener("input", ({ target }) => wipeTo(target.value));
element("worst").addEventListener("click", showWorstPlace);
stage.useZoomButtons();
wipeTo(50);
draw();

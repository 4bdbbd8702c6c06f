import { setUpControls } from "controls.js";
import { element, oneAtATime, setText, short } from "dom.js";
import { legendOf, showLegend } from "legend.js";
import { Player } from "player.js";
import { Server } from "server.js";
import { Stage } from "stage.js";
import { setUpTools } from "tools.js";

const finished = 5; // job.Finished
let drawn = 0; // the number of the picture on the canvas
let legend = null; // of that picture

/** @param {number[]} values @returns {string} */
const describe = (values) => (legend ? `${Number(short(values[0]))} ${legend.unit}` : values.map((value, i) => `${"RGB"[i]} ${short(value)}`).join("  "));

const readPixel = oneAtATime(async () => {
  const { cursor } = stage;
  if (!cursor || !drawn || !server.connected) return;
  const answer = await fetch(`pixel?x=${cursor.x}&y=${cursor.y}`);
  if (answer.ok) setText("readout", `${cursor.x}, ${cursor.y}: ${describe((await answer.text()).split(" ").map(Number))}`);
});

const draw = oneAtATime(async () => {
  const { picture, size } = server.state, canvas = element("picture");
  if (picture === drawn) return;
  const answer = await fetch("canvas.png");
  const bitmap = await createImageBitmap(await answer.blob(), { colorSpaceConversion: "none" });
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height }).getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  canvas.classList.toggle("sketch", canvas.width < size[0]);
  showLegend(legend = legendOf(answer));
  drawn = picture;
  stage.resize(...size);
  element("screen").style.setProperty("--aspect", size[0] / size[1]);
  showStatus();
  readPixel();
});

function showStatus() {
  const { state, connected } = server, busy = Boolean(state.stage) || !server.current || drawn !== state.picture;
  let text = state.mistake ? "stopped by a mistake" : "finished";
  if (busy) text = state.stage || "drawing";
  setText("status", connected ? text : "irradia has ended");
  element("status").classList.toggle("alarm", !connected || (!busy && Boolean(state.mistake)));
  element("panel").inert = element("player").inert = !connected;
  Object.assign(element("progress"), { hidden: !busy || !connected, value: state.share });
}

function show() {
  const { state, refusal } = server;
  if (!state) return;
  const name = state.scene.split(/[/\\]/).pop();
  document.title = `${name} – irradia`;
  setText("scene", name);
  for (const format of ["png", "exr"]) element(format).download = name.replace(/(\.\w+)?$/, `.${format}`);
  setText("mistake", refusal || state.mistake);
  element("mistake").hidden = !(refusal || state.mistake);
  setText("notes", (state.notes ?? []).join("\n"));
  element("noted").hidden = element("noteCount").hidden = !state.notes?.length;
  setText("noteCount", state.notes?.length === 1 ? "1 note" : `${state.notes?.length} notes`);
  player.setRange(...state.frames);
  if (server.current) element("frame").value = state.frame;
  setText("number", `${state.frame} of ${state.frames[1]}`);
  showControls();
  showTools();
  showStatus();
  if (server.connected) draw();
}

/** Playback waits for a picture of each frame, so a slow scene plays slowly and skips nothing. */
function frameSeen() {
  const { grade, picture } = server.state;
  return server.current && drawn === picture && grade >= (element("patient").checked ? finished : 1);
}

const server = new Server(show);
const stage = new Stage(element("stage"), () => {
  setText("zoom", drawn ? `${Math.round(100 * stage.scale)}%` : "");
  readPixel();
});
const player = new Player((frame) => server.set({ only: [frame] }), frameSeen);
const showControls = setUpControls(server);
const showTools = setUpTools(stage, server);
stage.useZoomButtons();

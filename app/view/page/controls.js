import { create, element, setText, signed } from "dom.js";

const daylight = 6500; // kelvins; where the slider rests while there is no white balance
const lightStops = 4; // either way; at the lower end a light is off

/**
 * Ties the film, the render's settings and the lights to their flags.
 * @param {import("server.js").Server} server
 * @returns {() => void} shows the server's state
 */
export function setUpControls(server) {
  for (const name of ["exposure", "white-balance", "tonemap", "quality", "method"]) {
    element(name).addEventListener("input", ({ target }) => server.set({ [name]: [target.value] }));
  }
  element("pass").addEventListener("input", ({ target }) => server.set({ pass: [target.value], scale: [] }));
  element("scale").addEventListener("change", ({ target }) => server.set({ scale: target.value.trim() ? [target.value] : [] }));
  element("auto").addEventListener("input", ({ target }) => server.set({ exposure: [target.checked ? "auto" : server.state.stops] }));
  element("resetFilm").addEventListener("click", () => server.set({ exposure: [], "white-balance": [], tonemap: [] }));
  element("lights").addEventListener("input", () => {
    const factors = [...element("lights").querySelectorAll("input")].map((slider, i) => [i + 1, factorOf(slider.valueAsNumber)]);
    server.set({ strength: factors.filter(([, factor]) => factor !== 1).map((pair) => pair.join("=")) });
  });
  for (const button of document.querySelectorAll("[data-copy]")) {
    button.addEventListener("click", () => {
      getSelection().selectAllChildren(element(button.dataset.copy)); // a page from another machine has no clipboard
      navigator.clipboard?.writeText(element(button.dataset.copy).textContent);
    });
  }

  return () => {
    const { state } = server;
    if (!server.current) return; // the controls are ahead of the state
    for (const [name, choices] of Object.entries(state.choices)) {
      if (!element(name).length) element(name).append(...choices.map((choice) => new Option(choice)));
      if (element(name).value !== state[name]) element(name).value = state[name];
    }
    if (document.activeElement !== element("scale")) element("scale").value = server.flag("scale") ?? "";
    element("auto").checked = state.auto;
    element("exposure").value = state.stops;
    element("white-balance").value = state.whiteBalance || daylight;
    setText("stops", signed(state.stops));
    setText("kelvins", state.whiteBalance ? `${state.whiteBalance} K` : "as is");
    showCommand(state.command);
    showLights(state.lights ?? [], state.strengths);
  };
}

/** Keeps lines from breaking at a flag's dashes. @param {string} command */
function showCommand(command) {
  if (element("command").textContent === command) return;
  element("command").replaceChildren(...command.split(/(?<= )/).map((word) => create("span", {}, word)));
}

/** @param {number} stops @returns {number} */
const factorOf = (stops) => (stops > -lightStops ? Number((2 ** stops).toPrecision(3)) : 0);

/** @param {string[]} kinds @param {Object<number, number>} strengths by number, from 1 */
function showLights(kinds, strengths) {
  const list = element("lights");
  element("lighting").hidden = !kinds.length;
  if (list.dataset.kinds !== kinds.join()) {
    list.dataset.kinds = kinds.join();
    list.replaceChildren(...kinds.map((kind, i) => create("label", {},
      create("span", {}, `${i + 1} ${kind}`),
      create("input", { type: "range", min: -lightStops, max: lightStops, step: 0.25 }),
      create("output", {}))));
  }
  [...list.children].forEach(({ children: [, slider, output] }, i) => {
    const factor = strengths[i + 1] ?? 1;
    slider.value = Math.max(Math.log2(factor), -lightStops);
    output.value = factor ? `×${factor}` : "off";
  });
}

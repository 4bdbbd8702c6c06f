import { create, element } from "dom.js";

/** @typedef {{unit: string, labels: string[], colors: {R: number, G: number, B: number}[]}} Legend as server.go has it */

/** @param {Response} answer @returns {?Legend} that of a picture in false colour */
export const legendOf = (answer) => JSON.parse(decodeURIComponent(answer.headers.get("Legend") ?? "null"));

/** Each label stands at the upper edge of its band. @param {?Legend} legend */
export function showLegend(legend) {
  element("legend").hidden = element("scaling").hidden = !legend;
  if (!legend) return;
  const bands = legend.colors.map(({ R, G, B }, i) => {
    const band = create("div", {}, create("span", {}, legend.labels[i] ?? ""));
    band.style.borderColor = `rgb(${R} ${G} ${B})`;
    return band;
  });
  element("legend").replaceChildren(legend.unit, ...bands.reverse());
}

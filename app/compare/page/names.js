const longest = 24; // characters

/**
 * Shortens long names to the part in which they differ: all folders go, or else those that all share, and then the start.
 * @param {string[]} names
 * @returns {string[]}
 */
export function shorten(names) {
  let shared = names[0].replace(/[^/\\]*$/, "");
  while (!names.every((name) => name.startsWith(shared))) shared = shared.replace(/[^/\\]*.$/s, "");
  const files = names.map((name) => name.replace(/.*[/\\](?=.)/s, ""));
  const rests = new Set(files).size === names.length ? files : names.map((name) => name.slice(shared.length) || name);
  const cut = rests.map((rest) => (rest.length > longest ? `…${rest.slice(1 - longest)}` : rest));
  return cut.map((name, i) => (cut.indexOf(name) === cut.lastIndexOf(name) ? name : rests[i]));
}

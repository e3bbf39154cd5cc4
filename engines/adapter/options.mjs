// An adapter's key=value arguments.

/** @typedef {{ least: number, most: number, whole?: boolean } | "flag"} Kind */

/**
 * Exits 2, for bad usage.
 * @param {string} reason
 * @returns {never}
 */
export function refuse(reason) {
  console.error(reason);
  process.exit(2);
}

/**
 * Offers the name that shares most of its pairs of letters with `typed`, or else all the names.
 * @param {string} typed
 * @param {string[]} names
 */
function suggest(typed, names) {
  const pairs = Array.from(typed.slice(1), (_, index) => typed.slice(index, index + 2));
  const likeness = (/** @type {string} */ name) =>
    pairs.filter((pair) => name.includes(pair)).length / Math.max(pairs.length, name.length - 1);
  const [closest] = [...names].sort((a, b) => likeness(b) - likeness(a));
  return likeness(closest) >= 0.4 ? `did you mean '${closest}'?` : `expected one of: ${names.join(", ")}`;
}

/**
 * @param {string} key
 * @param {string} text
 * @param {Kind} kind
 */
function parse(key, text, kind) {
  if (kind === "flag") {
    return text === "on" || text === "off" ? Number(text === "on") : refuse(`${key} must be on or off, not '${text}'`);
  }
  const value = text === "" ? NaN : Number(text);
  if (value >= kind.least && value <= kind.most && (!kind.whole || Number.isInteger(value))) return value;
  const number = kind.whole ? "whole number" : "number";
  return refuse(`${key} must be a ${number} from ${kind.least} to ${kind.most}, not '${text}'`);
}

/**
 * The options that were given; a flag is 1 or 0. Exits 2, with the reason, for a bad one.
 * @param {Record<string, Kind>} kinds
 */
export function readOptions(kinds) {
  /** @type {Record<string, number | undefined>} */
  const options = {};
  for (const argument of process.argv.slice(2)) {
    const parts = /^(.*?)=(.*)$/s.exec(argument.toLowerCase()) ?? refuse(`expected key=value, not '${argument}'`);
    const key = parts[1].trim();
    if (!Object.hasOwn(kinds, key)) refuse(`unknown option '${key}'; ${suggest(key, Object.keys(kinds))}`);
    if (key in options) refuse(`option '${key}' is given twice`);
    options[key] = parse(key, parts[2].trim(), kinds[key]);
  }
  return options;
}

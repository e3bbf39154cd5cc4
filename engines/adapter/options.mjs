// An adapter's options, from its key=value arguments and from a request.

/**
 * @typedef {{ least: number, most: number, whole?: boolean } | "flag"} Kind
 * @typedef {Record<string, number | undefined>} Options those that were given; a flag is 1 or 0
 */

/** Bad usage. */
export class BadOption extends Error {}

/**
 * @param {string} reason
 * @returns {never}
 */
function refuse(reason) {
  throw new BadOption(reason);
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
 * @param {[string, string][]} entries each a key and the text of its value
 * @param {Record<string, Kind>} kinds
 */
export function readOptions(entries, kinds) {
  /** @type {Options} */
  const options = {};
  for (const [key, text] of entries) {
    if (!Object.hasOwn(kinds, key)) refuse(`unknown option '${key}'; ${suggest(key, Object.keys(kinds))}`);
    if (key in options) refuse(`option '${key}' is given twice`);
    options[key] = parse(key, text, kinds[key]);
  }
  return options;
}

/**
 * @param {string} argument
 * @returns {[string, string]}
 */
export function splitArgument(argument) {
  const parts = /^(.*?)=(.*)$/s.exec(argument.toLowerCase()) ?? refuse(`expected key=value, not '${argument}'`);
  return [parts[1].trim(), parts[2].trim()];
}

/**
 * `cures` without the values that `given` sets already.
 * @param {Record<string, string[]>} cures
 * @param {Options} given
 * @param {Record<string, Kind>} kinds
 */
export function untried(cures, given, kinds) {
  /** @type {Record<string, string[]>} */
  const left = {};
  for (const [key, values] of Object.entries(cures)) {
    const others = values.filter((text) => parse(key, text, kinds[key]) !== given[key]);
    if (others.length > 0) left[key] = others;
  }
  return left;
}

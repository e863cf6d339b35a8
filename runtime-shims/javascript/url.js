// The strict reading of URLs that all hosts share. A library only ever sees the result, so it cannot
// disagree with the grant check about which host is meant.

/**
 * @typedef {object} HowlUrl
 * @property {string} scheme
 * @property {string} host In lower case; an IPv6 address has its brackets.
 * @property {number} port
 * @property {string} target The path and the query, percent-encoded.
 */

const howlMaxTargetBytes = 32768;

/**
 * The URL, or what is wrong with the text.
 * @param {string} text
 * @returns {HowlUrl | string}
 */
export function howlParseUrl(text) {
  if (/[^ -~\x80-\uffff]|\\/.test(text)) return "it holds a backslash or a control character";
  const parts = /^(https?):\/\/([^/?#]*)([^?#]*)([^#]*)/i.exec(text);
  if (parts === null) return "it must start with http:// or https://";
  const [, written, place, path, query] = parts;
  if (place.includes("@")) return "it holds user-info";
  const authority = howlParseAuthority(place);
  if (authority === null) return "its host or port is malformed";
  const plain = howlWithoutDots(path) + query;
  const target = plain.length > howlMaxTargetBytes ? plain : howlEncodeTarget(plain);
  if (target.length > howlMaxTargetBytes) return "it is too long";
  const scheme = written.toLowerCase();
  return { scheme, host: authority.host, port: authority.port ?? howlOwnPort(scheme), target };
}

/**
 * Where the Location of an answer from `url` leads.
 * @param {HowlUrl} url
 * @param {string} location
 */
export function howlJoinUrl(url, location) {
  if (/^[^/?#]*:/.test(location)) return howlParseUrl(location);
  if (location.startsWith("//")) return howlParseUrl(`${url.scheme}:${location}`);
  const [path] = url.target.split("?");
  const kept = { "": url.target, "#": url.target, "?": path, "/": "" }[location.charAt(0)];
  return howlParseUrl(howlOrigin(url) + (kept ?? path.slice(0, path.lastIndexOf("/") + 1)) + location);
}

/** @param {string} scheme */
export function howlOwnPort(scheme) {
  return scheme === "https" ? 443 : 80;
}

/** @param {HowlUrl} url */
export function howlOrigin({ scheme, host, port }) {
  return port === howlOwnPort(scheme) ? `${scheme}://${host}` : `${scheme}://${host}:${port}`;
}

/**
 * Reads HOST[:PORT].
 * @param {string} text
 */
export function howlParseAuthority(text) {
  const parts = /^(\[[\da-f:]+\]|[\w.-]{1,253})(?::([1-9]\d*))?$/i.exec(text);
  if (parts === null || Number(parts[2]) > 65535) return null;
  const host = parts[1].toLowerCase();
  const isValid = host.startsWith("[") ? howlIsIpv6(host.slice(1, -1)) : howlIsNameOrIpv4(host);
  return isValid ? { host, port: parts[2] === undefined ? undefined : Number(parts[2]) } : null;
}

/** @param {string} host */
function howlIsNameOrIpv4(host) {
  const labels = host.split(".");
  // A resolver would read 127.1 or 0x7f000001 as an address.
  if (/^(0x|\d*$)/.test(labels[labels.length - 1])) {
    return labels.length === 4 && labels.every((label) => /^(0|[1-9]\d*)$/.test(label) && Number(label) <= 255);
  }
  return labels.every((label) => label !== "" && label.length <= 63);
}

/** @param {string} address */
function howlIsIpv6(address) {
  const halves = address.split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  const fits = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return fits && groups.every((group) => group !== "" && group.length <= 4);
}

/**
 * The path with its "." and ".." segments folded.
 * @param {string} path
 */
function howlWithoutDots(path) {
  const kept = [];
  const segments = path.split("/").slice(1);
  for (const [index, segment] of segments.entries()) {
    if (segment === "..") kept.pop();
    if (segment !== "." && segment !== "..") kept.push(segment);
    else if (index === segments.length - 1) kept.push("");
  }
  return `/${kept.join("/")}`;
}

/**
 * Percent-encodes what may not stand in a request line, and leaves escapes as they are.
 * @param {string} target
 */
function howlEncodeTarget(target) {
  return target.replace(/%(?![\da-fA-F]{2})|[^\w.~!$&'()*+,;=:@/?[\]%-]+/g, encodeURIComponent);
}

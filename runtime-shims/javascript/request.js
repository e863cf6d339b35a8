// A request as a program states it, checked, and as a redirect changes it.

import { HowlError, howlMismatch } from "./errors.js";
import { howlAdmitEffect, howlCovered, howlRequire, howlTrimBlanks } from "./grants.js";
import { howlCountBytes, howlText } from "./string.js";
import { howlTextForm } from "./text_form.js";
import { howlJoinUrl, howlOrigin, howlOwnPort, howlParseUrl } from "./url.js";
import { howlContents } from "./utf8.js";
import { HowlDict, howlSortedKeys } from "./value.js";

/** @typedef {import("./string.js").HowlString} HowlString */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * @typedef {object} HowlRequest
 * @property {import("./url.js").HowlUrl} url
 * @property {string} method
 * @property {Uint8Array} body
 * @property {Map<string, string>} headers The program's own, by lower-case name.
 */

/** The most bytes in a method, and in a header's name and value together. */
const howlMaxFieldBytes = 32768;

/** The runtime frames each message itself, so a program neither sets these nor sees them. */
export const howlFramingHeaders = ["connection", "expect", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"];

/**
 * @param {string} operation
 * @param {[url: HowlString, method: HowlString, body: HowlValue, headers: HowlValue]} operands
 * @param {number} at
 * @returns {HowlRequest}
 */
export function howlAllowedRequest(operation, [address, verb, content, fields], at) {
  howlAdmitEffect("network:fetch", at);
  const url = howlLocate(howlText(address));
  howlInsist(typeof url !== "string", `invalid URL: ${url}`, at);
  howlRequireUrl(url, at);
  const method = howlText(verb).toUpperCase();
  howlInsist(howlIsToken(howlText(verb)) && method !== "CONNECT", "invalid request method", at);
  const body = howlContents(operation, content ?? "", at);
  howlInsist(method !== "HEAD" || body.length === 0, "a HEAD request has no body", at);
  const dict = fields ?? new HowlDict();
  if (!(dict instanceof HowlDict)) throw howlMismatch(`${operation} expected dict`, dict, at);
  return { url, method, body, headers: howlCheckedHeaders(dict, at) };
}

/**
 * In a page, an address that starts with `/`, `./` or `../` is taken from the page's own.
 * @param {string} address
 */
function howlLocate(address) {
  const isRelative = typeof document !== "undefined" && /^\.{0,2}\//.test(address);
  const url = howlParseUrl(isRelative ? document.baseURI : address);
  return isRelative && typeof url !== "string" ? howlJoinUrl(url, address) : url;
}

/**
 * @param {boolean} holds
 * @param {string} message
 * @param {number} at
 * @returns {asserts holds}
 */
export function howlInsist(holds, message, at) {
  if (!holds) throw new HowlError("VALUE_ERROR", message, at);
}

/**
 * @param {import("./url.js").HowlUrl} url
 * @param {number} at
 */
function howlRequireUrl({ scheme, host, port }, at) {
  const wanted = { sort: "network:fetch", scope: host };
  if (port !== howlOwnPort(scheme) || !howlCovered(wanted)) howlRequire({ ...wanted, port }, at);
}

/**
 * @param {HowlDict} dict
 * @param {number} at
 */
function howlCheckedHeaders(dict, at) {
  /** @type {Map<string, string>} */
  const headers = new Map();
  for (const key of howlSortedKeys(dict)) {
    const header = howlCheckedHeader(key, dict.entries.get(key) ?? null, at);
    howlInsist(header?.[0] !== "host", "the host header comes from the URL", at);
    if (header !== null) headers.set(...header);
  }
  return headers;
}

/**
 * The lower-case name and the value's text, or null for a header that is the runtime's to set.
 * @param {string} key
 * @param {HowlValue} value
 * @param {number} at
 * @returns {[name: string, text: string] | null}
 */
export function howlCheckedHeader(key, value, at) {
  howlInsist(howlIsToken(key), "invalid header name", at);
  const name = key.toLowerCase();
  const text = howlHeaderText(name, howlTextForm(value, at), at);
  return name === "content-length" || howlFramingHeaders.includes(name) ? null : [name, text];
}

/**
 * @param {string} name
 * @param {string} text
 * @param {number} at
 */
export function howlHeaderText(name, text, at) {
  howlInsist(!/[^\t -~\x80-\uffff]/.test(text), "a header holds a line break or a control character", at);
  howlInsist(name.length + howlCountBytes(text) <= howlMaxFieldBytes, "a header is too long", at);
  return howlTrimBlanks(text);
}

/** @param {string} text */
function howlIsToken(text) {
  return text.length <= howlMaxFieldBytes && /^[\w!#$%&'*+.^`|~-]+$/.test(text);
}

/**
 * Turns `request` into the one that a redirect asks for, if that may be followed.
 * @param {HowlRequest} request
 * @param {number} status
 * @param {string} location
 * @param {number} at
 */
export function howlRedirect(request, status, location, at) {
  const url = howlJoinUrl(request.url, location);
  if (typeof url === "string") throw howlRequestFailure("redirect to an invalid URL", at);
  howlRequireUrl(url, at);
  if (request.url.scheme === "https" && url.scheme === "http") {
    throw howlRequestFailure("redirect from https to http", at);
  }
  if ((status === 303 && request.method !== "HEAD") || (status < 303 && request.method === "POST")) {
    request.method = "GET";
    request.body = new Uint8Array();
    request.headers = new Map([...request.headers].filter(([name]) => !name.startsWith("content-")));
  }
  if (howlOrigin(url) !== howlOrigin(request.url)) request.headers.clear();
  request.url = url;
}

/**
 * It leaves out the URL, which may hold a secret.
 * @param {string} reason
 * @param {number} at
 */
export function howlRequestFailure(reason, at) {
  return new HowlError("IO_ERROR", `request failed: ${reason}`, at);
}

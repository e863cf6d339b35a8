// One request to a server, and the response that its handler makes.

import { howlPayload } from "./checks.js";
import { HowlError } from "./errors.js";
import { howlCheckedHeader, howlHeaderText, howlInsist } from "./request.js";
import { howlTurns } from "./scheduler.js";
import { howlHasNonAscii, howlText } from "./string.js";
import { howlContents, howlDecodeText } from "./utf8.js";
import { HowlDict, HowlHandle, howlIsString } from "./value.js";

/** @typedef {import("./string.js").HowlString} HowlString */
/** @typedef {import("./value.js").HowlValue} HowlValue */

/**
 * @typedef {object} HowlDraft
 * @property {number} status 0 until the handler has responded.
 * @property {[name: string, text: string][]} headers With their names as they are sent.
 * @property {string | Uint8Array} body
 */

/**
 * @typedef {object} HowlServed The payload of a request handle.
 * @property {import("node:http").IncomingMessage} request
 * @property {import("node:http").ServerResponse} response
 * @property {string} id
 * @property {Uint8Array | null} body
 * @property {HowlDict | null} parameters Null until the library asks for it.
 * @property {HowlDraft} draft
 */

const howlMaxResponseHeaders = 100;

let howlLastType = "";

const howlRoutes = new HowlDict();

export function howlRouter() {
  return howlRoutes;
}

/**
 * @param {HowlValue} request
 * @param {string} caller
 * @param {number} at
 */
function howlServed(request, caller, at) {
  return /** @type {HowlServed} */ (howlPayload(request, "request", caller, at));
}

/**
 * Node gives each byte of a request's head as one character.
 * @param {string} bytes
 * @param {number} at
 */
function howlHeadText(bytes, at) {
  return howlHasNonAscii(bytes) ? howlDecodeText(Buffer.from(bytes, "latin1"), at) : bytes;
}

/**
 * @param {HowlValue} request
 * @param {HowlString} caller
 * @param {number} at
 */
export function howlRequestTarget(request, caller, at) {
  return howlServed(request, howlText(caller), at).request.url ?? "";
}

/**
 * @param {HowlValue} request
 * @param {number} at
 */
export function howlPathParameters(request, at) {
  return (howlServed(request, "req_path", at).parameters ??= new HowlDict());
}

/**
 * @param {HowlValue} request
 * @param {number} at
 */
export function howlReqMethod(request, at) {
  return howlServed(request, "req_method", at).request.method ?? "";
}

/**
 * @param {HowlValue} request
 * @param {number} at
 */
export function howlReqId(request, at) {
  return howlServed(request, "req_id", at).id;
}

/**
 * @param {HowlValue} request
 * @param {HowlString} name
 * @param {number} at
 */
export function howlReqHeader(request, name, at) {
  const fields = howlServed(request, "req_header", at).request.rawHeaders;
  const wanted = howlText(name).replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  const index = fields.findIndex((field, place) => place % 2 === 0 && field.toLowerCase() === wanted);
  return index < 0 ? "" : howlHeadText(fields[index + 1], at);
}

/**
 * @param {HowlValue} request
 * @param {number} at
 */
export function howlReqBody(request, at) {
  const { body } = howlServed(request, "req_body", at);
  return body === null ? "" : howlDecodeText(body, at);
}

export function howlCurrentRequest() {
  return howlTurns.current.local;
}

/**
 * The response of the running task's request.
 * @param {number} at
 */
function howlOwnDraft(at) {
  const request = howlCurrentRequest();
  if (request instanceof HowlHandle) return howlServed(request, "respond", at).draft;
  throw new HowlError("RUNTIME_ERROR", "only a request's handler can respond", at);
}

/**
 * @param {HowlString} name
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlResHeader(name, value, at) {
  const draft = howlOwnDraft(at);
  const header = howlCheckedHeader(howlText(name), value, at);
  if (header === null) return;
  const capitalised = header[0].replace(/(^|-)[a-z]/g, (start) => start.toUpperCase());
  howlSetHeader(draft, capitalised, header[1], at);
}

/**
 * @param {HowlDraft} draft
 * @param {string} name
 * @param {string} text
 * @param {number} at
 */
function howlSetHeader({ headers }, name, text, at) {
  const old = name === "Set-Cookie" ? -1 : headers.findIndex((header) => header[0] === name);
  if (old >= 0) headers.splice(old, 1);
  howlInsist(headers.length < howlMaxResponseHeaders, "a response has at most 100 headers", at);
  headers.push([name, text]);
}

/**
 * @param {import("./value.js").HowlInt} status
 * @param {HowlString} contentType
 * @param {HowlValue} body
 * @param {number} at
 */
export function howlRespond(status, contentType, body, at) {
  const contents = howlIsString(body) ? howlText(body) : howlContents("respond", body, at);
  const draft = howlOwnDraft(at);
  if (draft.status !== 0) throw new HowlError("RUNTIME_ERROR", "the request has a response already", at);
  if (status < 200 || status > 599) {
    throw new HowlError("VALUE_ERROR", `a response has a status from 200 to 599, not ${status}`, at);
  }
  if (contentType !== "") howlSetHeader(draft, "Content-Type", howlCheckedType(howlText(contentType), at), at);
  draft.status = Number(status);
  draft.body = contents;
}

/**
 * Nearly every response has the type of the one before.
 * @param {string} type
 * @param {number} at
 */
function howlCheckedType(type, at) {
  if (type !== howlLastType) howlLastType = howlHeaderText("content-type", type, at);
  return howlLastType;
}

/**
 * The response that holds the fields as JSON.
 * @param {number} status
 * @param {{ error: string, request_id?: string }} fields
 * @returns {HowlDraft}
 */
export function howlErrorDraft(status, fields) {
  return { status, headers: [["Content-Type", "application/json"]], body: `${JSON.stringify(fields)}\n` };
}

/**
 * @param {HowlString} text
 * @param {number} at
 */
export function howlPercentDecode(text, at) {
  if (!howlText(text).includes("%")) return text;
  const bytes = Buffer.from(howlText(text)).toString("latin1");
  return howlHeadText(bytes.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16))), at);
}

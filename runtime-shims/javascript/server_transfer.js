// Reading a request whole, and writing its response. None of this needs the turn.

import { howlErrorDraft } from "./served.js";
import { howlCountRequest, howlTraffic, howlTransferSeconds, howlWatchConnections } from "./server_connections.js";
import { howlHasNonAscii } from "./string.js";

/** @typedef {import("./served.js").HowlServed} HowlServed */

const howlMaxHeadBytes = 64 << 10;

const howlMaxBodyBytes = 10 << 20;

const howlTooLarge = "request body too large";

/** It refuses what the other hosts' parsers do. */
const howlSoundTarget = /^[^<>`?]*(?:\?[^<>"]*)?$/;

/** What is left of one call of the system's generator. */
let howlRandomDigits = "";

/** @param {(served: HowlServed) => void} handle */
export function howlNewServer(handle) {
  const server = process.getBuiltinModule("node:http").createServer({
    maxHeaderSize: howlMaxHeadBytes,
    keepAliveTimeout: 0,
    requestTimeout: 1000 * howlTransferSeconds,
    connectionsCheckingInterval: 1000,
  });
  howlWatchConnections(server);
  server.on("request", (request, response) => howlReceive(request, response, handle));
  server.on("checkContinue", (request, response) => {
    if (!(Number(request.headers["content-length"]) > howlMaxBodyBytes)) response.writeContinue();
    howlReceive(request, response, handle);
  });
  // A client that has finished sending still gets its response.
  return Object.assign(server, { httpAllowHalfOpen: true });
}

function howlNewRequestId() {
  const digits = howlRandomDigits || process.getBuiltinModule("node:crypto").randomBytes(4096).toString("hex");
  howlRandomDigits = digits.slice(32);
  return digits.slice(0, 32);
}

/**
 * @param {HowlServed["request"]} request
 * @param {HowlServed["response"]} response
 * @param {(served: HowlServed) => void} handle
 */
function howlReceive(request, response, handle) {
  const draft = { status: 0, headers: [], body: "" };
  /** @type {HowlServed} */
  const served = { request, response, id: howlNewRequestId(), body: null, parameters: null, draft };
  const { "content-length": length = "0", "transfer-encoding": encoding } = request.headers;
  howlCountRequest(request.socket, 1);
  if (!howlSoundTarget.test(request.url ?? "")) howlRefuseRequest(served, 400, "malformed request");
  else if (Number(length) > howlMaxBodyBytes) howlRefuseRequest(served, 413, howlTooLarge);
  else if (length !== "0" || encoding !== undefined) howlReadBody(served, handle);
  else handle(served);
}

/**
 * @param {HowlServed} served
 * @param {(served: HowlServed) => void} handle
 */
function howlReadBody(served, handle) {
  const { request } = served;
  /** @type {Buffer[]} */
  const pieces = [];
  let length = 0;
  request.on("data", (piece) => {
    if (length > howlMaxBodyBytes) return;
    pieces.push(piece);
    length += piece.length;
    if (length > howlMaxBodyBytes) howlRefuseRequest(served, 413, howlTooLarge);
  });
  request.on("end", () => {
    if (length > howlMaxBodyBytes) return;
    served.body = Buffer.concat(pieces.splice(0));
    handle(served);
  });
}

/**
 * The response is whole without being ended. That would close the connection at once, and with data
 * still unread the client would get a reset in place of the response.
 * @param {HowlServed} served
 * @param {number} status
 * @param {string} error
 */
function howlRefuseRequest(served, status, error) {
  const { request, response } = served;
  served.draft = howlErrorDraft(status, { error });
  const body = howlWriteHead(served, true);
  response.flushHeaders();
  response.write(body, () => request.socket.end());
  request.resume();
  request.socket.on("end", () => request.socket.destroySoon());
}

/** @param {HowlServed} served */
export function howlSendDraft(served) {
  served.response.end(howlWriteHead(served, howlTraffic.isStopping));
}

/**
 * Gives the body that is to follow.
 * @param {HowlServed} served
 * @param {boolean} isLast
 */
function howlWriteHead({ request, response, id, draft }, isLast) {
  howlCountRequest(request.socket, -1);
  const status = draft.status || 204;
  const hasBody = status !== 204 && status !== 304;
  let body = hasBody ? draft.body : "";
  const fields = [];
  let ownId = false;
  for (const [name, text] of draft.headers) {
    if (!hasBody && name === "Content-Type") continue;
    ownId ||= name === "X-Request-Id";
    const isAscii = !howlHasNonAscii(text);
    fields.push(name, isAscii ? text : Buffer.from(text).toString("latin1"));
    // Node would write the head in the encoding of a string that follows it.
    if (!isAscii && typeof body === "string") body = Buffer.from(body);
  }
  if (!ownId) fields.push("X-Request-Id", id);
  if (isLast) fields.push("Connection", "close");
  if (hasBody) fields.push("Content-Length", String(Buffer.byteLength(body)));
  response.writeHead(status, fields);
  return body;
}

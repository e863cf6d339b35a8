// Reading a request whole, and writing its response. None of this needs the turn.

import { howlErrorDraft } from "./served.js";
import { howlHasNonAscii } from "./string.js";

/** @typedef {import("./served.js").HowlServed} HowlServed */

const howlMaxHeadBytes = 64 << 10;

const howlMaxBodyBytes = 10 << 20;

const howlTooLarge = "request body too large";

/** It refuses what the other hosts' parsers do. */
const howlSoundTarget = /^[^<>`?]*(?:\?[^<>"]*)?$/;

/** Milliseconds for a request's head to arrive, on a new connection or an idle one. */
const howlHeadTime = 10000;

/** For a body to arrive, a response to be taken, or the requests in flight at a signal to end. */
const howlTransferTime = 30000;

/** For a client to stop sending. Closing on unread data would reset the connection, response and all. */
const howlLingerTime = 5000;

/**
 * `inFlight` counts the requests whose responses have not left, and `onIdle` is set once the server
 * is stopping. `digits` is what is left of one call of the system's generator.
 * @type {{ inFlight: number, onIdle: (() => void) | null, digits: string }}
 */
const howlTraffic = { inFlight: 0, onIdle: null, digits: "" };

/** @param {(served: HowlServed) => void} handle */
export function howlNewServer(handle) {
  const server = process.getBuiltinModule("node:http").createServer({
    maxHeaderSize: howlMaxHeadBytes,
    headersTimeout: howlHeadTime,
    keepAliveTimeout: howlHeadTime,
    requestTimeout: howlTransferTime,
    connectionsCheckingInterval: 1000,
  });
  server.on("request", (request, response) => howlReceive(request, response, handle));
  server.on("checkContinue", (request, response) => {
    if (!(Number(request.headers["content-length"]) > howlMaxBodyBytes)) response.writeContinue();
    howlReceive(request, response, handle);
  });
  // A client that has finished sending still gets its response.
  return Object.assign(server, { httpAllowHalfOpen: true });
}

/**
 * Takes no more connections, and calls `done` when no request is in flight.
 * @param {import("node:http").Server} server
 * @param {() => void} done
 */
export function howlShutDown(server, done) {
  if (howlTraffic.onIdle !== null) return;
  howlTraffic.onIdle = done;
  // The HTTP server's own `close` would cut off a response that is still being written.
  process.getBuiltinModule("node:net").Server.prototype.close.call(server);
  setTimeout(done, howlTraffic.inFlight === 0 ? 0 : howlTransferTime);
}

function howlLanded() {
  if (--howlTraffic.inFlight === 0) howlTraffic.onIdle?.();
}

function howlNewRequestId() {
  const digits = howlTraffic.digits || process.getBuiltinModule("node:crypto").randomBytes(4096).toString("hex");
  howlTraffic.digits = digits.slice(32);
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
  if (!howlSoundTarget.test(request.url ?? "")) howlRefuseRequest(served, 400, "malformed request");
  else if (Number(length) > howlMaxBodyBytes) howlRefuseRequest(served, 413, howlTooLarge);
  else if (length !== "0" || encoding !== undefined) howlReadBody(served, handle);
  else howlTakeOff(served, handle);
}

/**
 * @param {HowlServed} served
 * @param {(served: HowlServed) => void} handle
 */
function howlTakeOff(served, handle) {
  howlTraffic.inFlight++;
  handle(served);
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
  howlTraffic.inFlight++;
  request.on("close", howlLanded);
  request.on("data", (piece) => {
    if (length > howlMaxBodyBytes) return;
    pieces.push(piece);
    length += piece.length;
    if (length > howlMaxBodyBytes) howlRefuseRequest(served, 413, howlTooLarge);
  });
  request.on("end", () => {
    if (length > howlMaxBodyBytes) return;
    served.body = Buffer.concat(pieces.splice(0));
    howlTakeOff(served, handle);
  });
}

/**
 * The response is whole without being ended, which would close the connection at once.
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
  setTimeout(() => request.socket.destroy(), howlLingerTime);
}

/** @param {HowlServed} served */
export function howlSendDraft(served) {
  const { response, request } = served;
  response.end(howlWriteHead(served, howlTraffic.onIdle !== null));
  if (response.writableLength === 0 || request.socket.destroyed) {
    howlLanded();
    return;
  }
  const { socket } = request;
  const alarm = setTimeout(() => socket.destroy(), howlTransferTime);
  const land = () => {
    clearTimeout(alarm);
    response.off("finish", land);
    socket.off("close", land);
    howlLanded();
  };
  // A client may send any number of requests ahead.
  socket.setMaxListeners(0).on("close", land);
  response.on("finish", land);
}

/**
 * Gives the body that is to follow.
 * @param {HowlServed} served
 * @param {boolean} isLast
 */
function howlWriteHead({ response, id, draft }, isLast) {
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

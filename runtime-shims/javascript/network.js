// Requests, under the `network` grants.

import { howlGiveWay, howlTimeLeft, howlTooLate } from "./budget.js";
import { HowlError } from "./errors.js";
import { howlNodeExchange } from "./exchange.js";
import { howlBrowserExchange } from "./exchange_browser.js";
import { howlAdmitBytes } from "./limits.js";
import { howlFlush } from "./output.js";
import { howlAllowedRequest, howlFramingHeaders, howlRedirect, howlRequestFailure } from "./request.js";
import { howlStringOf } from "./string.js";
import { howlInNode } from "./system.js";
import { HowlBytes, HowlDict } from "./value.js";

/** @typedef {import("./request.js").HowlRequest} HowlRequest */
/** @typedef {import("./string.js").HowlString} HowlString */
/** @typedef {import("./value.js").HowlValue} HowlValue */

const howlMaxRedirects = 10;

/** For a request with all its redirects and the whole of its answer. */
const howlRequestMilliseconds = 30000;

/**
 * @param {HowlString} url
 * @param {HowlString} method
 * @param {HowlValue} body
 * @param {HowlValue} headers
 * @param {number} at
 */
export async function howlFrameFetch(url, method, body, headers, at) {
  return (await howlSend(howlAllowedRequest("fetch", [url, method, body, headers], at), at)).body;
}

/**
 * @param {HowlString} url
 * @param {HowlString} method
 * @param {HowlValue} body
 * @param {HowlValue} headers
 * @param {number} at
 */
export async function howlFrameHttpRequest(url, method, body, headers, at) {
  const response = await howlSend(howlAllowedRequest("http_request", [url, method, body, headers], at), at);
  const received = new HowlDict();
  for (const [name, value] of response.headers) {
    if (!howlFramingHeaders.includes(name)) received.entries.set(name, howlStringOf(value));
  }
  return new HowlDict(new Map(Object.entries({ status: response.status, headers: received, body: response.body })));
}

/**
 * Sends a request within the time that it has, and words whatever goes wrong.
 * @param {HowlRequest} request
 * @param {number} at
 */
async function howlSend(request, at) {
  howlFlush();
  const timeLeft = howlTimeLeft(at);
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), Math.min(timeLeft, howlRequestMilliseconds));
  try {
    return await howlFollow(request, controller.signal, at);
  } catch (thrown) {
    if (thrown instanceof HowlError) throw thrown;
    if (!controller.signal.aborted) throw howlRequestFailure("connection failed", at);
    throw timeLeft <= howlRequestMilliseconds ? howlTooLate(at) : howlRequestFailure("timed out", at);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Follows the redirects, each of which the grants must allow, and reads the answer.
 * @param {HowlRequest} request
 * @param {AbortSignal} signal
 * @param {number} at
 */
async function howlFollow(request, signal, at) {
  for (let redirects = 0; redirects <= howlMaxRedirects; redirects++) {
    const { status, headers, body } = await howlGiveWay(howlExchange(request, signal, at), at);
    if (body !== null) return { status, headers, body };
    howlRedirect(request, status, headers.get("location") ?? "", at);
  }
  throw howlRequestFailure("too many redirects", at);
}

/**
 * Sends one request. The body of a redirect is not read, and is null.
 * @param {HowlRequest} request
 * @param {AbortSignal} signal
 * @param {number} at
 */
async function howlExchange(request, signal, at) {
  const exchange = howlInNode ? howlNodeExchange : howlBrowserExchange;
  const { status, headers, chunks, close } = await exchange(request, signal, at);
  try {
    if (headers.has("location") && [301, 302, 303, 307, 308].includes(status)) return { status, headers, body: null };
    const hasBody = request.method !== "HEAD" && status !== 204 && status !== 304;
    if (hasBody) howlAdmitBytes(Number(headers.get("content-length") ?? 0), at);
    const body = await howlGather(chunks, at);
    // An answer that runs to the end of its connection is cut short without an error.
    signal.throwIfAborted();
    return { status, headers, body };
  } finally {
    close();
  }
}

/**
 * @param {AsyncIterable<Uint8Array> | Uint8Array[]} chunks
 * @param {number} at
 */
async function howlGather(chunks, at) {
  const pieces = [];
  let length = 0;
  for await (const chunk of chunks) {
    howlAdmitBytes((length += chunk.length), at);
    pieces.push(chunk);
  }
  const data = new Uint8Array(length);
  for (const piece of pieces.reverse()) data.set(piece, (length -= piece.length));
  return new HowlBytes(data);
}

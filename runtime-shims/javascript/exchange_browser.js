// One exchange with a server, through a browser's `fetch` and under its rules.

import { howlCovered } from "./grants.js";
import { howlRequestFailure } from "./request.js";
import { howlOrigin } from "./url.js";
import { howlUtf8Decoder, howlUtf8Encoder } from "./utf8.js";

/**
 * A browser hides where a redirect leads, so it follows one only if every host is allowed.
 * @param {import("./request.js").HowlRequest} request
 * @param {AbortSignal} signal
 * @param {number} at
 * @returns {Promise<import("./exchange.js").HowlAnswer>}
 */
export async function howlBrowserExchange({ url, method, body, headers }, signal, at) {
  if (method === "GET" && body.length > 0) throw howlRequestFailure("a browser sends no body with GET", at);
  // A browser writes and reads the text of a header as one byte for each character.
  /** @param {string} text */
  const encode = (text) => String.fromCharCode(...howlUtf8Encoder.encode(text));
  /** @param {string} text */
  const decode = (text) => howlUtf8Decoder.decode(Uint8Array.from(text, (byte) => byte.charCodeAt(0)));
  const answer = await fetch(howlOrigin(url) + url.target, {
    method,
    headers: Array.from(headers, ([name, value]) => [name, encode(value)]),
    body: body.length > 0 ? Uint8Array.from(body) : null,
    redirect: howlCovered({ sort: "network", scope: "" }) ? "follow" : "manual",
    cache: "no-store",
    signal,
  });
  if (answer.type === "opaqueredirect") {
    throw howlRequestFailure("a browser follows no redirect under a scoped grant", at);
  }
  return {
    status: answer.status,
    headers: new Map(Array.from(answer.headers, ([name, value]) => [name, decode(value)])),
    chunks: answer.body === null ? [] : howlChunksOf(answer.body),
    close() {},
  };
}

/**
 * Not every browser's streams can be iterated.
 * @param {ReadableStream<Uint8Array>} stream
 */
async function* howlChunksOf(stream) {
  const reader = stream.getReader();
  try {
    for (let read; !(read = await reader.read()).done; ) yield read.value;
  } finally {
    await reader.cancel();
  }
}

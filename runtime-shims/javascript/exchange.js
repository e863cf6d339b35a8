// One exchange with a server, in Node: no proxy, no decompression and no second use of a connection.

import { howlProbe } from "./paths.js";
import { howlRequestFailure } from "./request.js";
import { howlFileSystem } from "./system.js";

/** @typedef {import("./request.js").HowlRequest} HowlRequest */

/**
 * An answer whose body has not been read.
 * @typedef {object} HowlAnswer
 * @property {number} status
 * @property {Map<string, string>} headers By lower-case name, repeated ones joined with commas.
 * @property {AsyncIterable<Uint8Array> | Uint8Array[]} chunks
 * @property {() => void} close
 */

/** Where systems keep their root certificates. */
const howlRootFiles = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** @type {import("node:tls").SecureContext | undefined} */
let howlSecureContext;

/** Node trusts a list of its own, which here serves only a system that keeps none in a file. */
function howlSystemRoots() {
  const files = howlFileSystem();
  const tls = process.getBuiltinModule("node:tls");
  /** @param {string | undefined} path */
  const read = (path) => (path ? (howlProbe(() => files.readFileSync(path, "utf8")) ?? []) : []);
  const system = process.env.SSL_CERT_FILE || howlRootFiles.find((path) => files.existsSync(path));
  const roots = [system ? read(system) : tls.rootCertificates, read(process.env.NODE_EXTRA_CA_CERTS)];
  return tls.createSecureContext({ ca: roots.flat() });
}

/**
 * @param {HowlRequest} request
 * @param {AbortSignal} signal
 * @param {number} at
 * @returns {Promise<HowlAnswer>}
 */
export function howlNodeExchange({ url, method, body, headers }, signal, at) {
  const isSecure = url.scheme === "https";
  const library = isSecure ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  const options = {
    host: url.host.replace(/^\[|\]$/g, ""),
    port: url.port,
    path: url.target,
    method,
    signal,
    agent: false,
    maxHeaderSize: 65536,
    rejectUnauthorized: true,
    secureContext: isSecure ? (howlSecureContext ??= howlSystemRoots()) : undefined,
  };
  const outgoing = library.request(options);
  const fields = [["accept", "*/*"], ["user-agent", "howlframe"], ["connection", "close"], ...headers];
  // Node writes and reads the text of a header as one byte for each character.
  for (const [name, value] of fields) outgoing.setHeader(name, Buffer.from(value).toString("latin1"));
  if (body.length > 0 || ["POST", "PUT", "PATCH"].includes(method)) {
    outgoing.setHeader("content-length", body.length);
  } else {
    outgoing.removeHeader("content-length");
    outgoing.removeHeader("transfer-encoding");
  }
  return new Promise((resolve, reject) => {
    outgoing.on("response", (answer) => {
      if (answer.statusCode === 101) {
        outgoing.destroy();
        return;
      }
      const received = Object.entries(answer.headersDistinct);
      resolve({
        status: Number(answer.statusCode),
        headers: new Map(received.map(([name, all = []]) => [name, Buffer.from(all.join(", "), "latin1").toString()])),
        chunks: answer,
        close: () => answer.destroy(),
      });
    });
    outgoing.on("error", (error) => reject(howlRewordedError(error, outgoing.socket, at)));
    outgoing.on("close", () => reject(new Error("closed with no answer")));
    outgoing.end(body);
  });
}

/**
 * Our error for one whose cause is known, and otherwise the same.
 * @param {NodeJS.ErrnoException} error
 * @param {object | null} socket
 * @param {number} at
 */
function howlRewordedError(error, socket, at) {
  if (error.code === "ECONNREFUSED") return howlRequestFailure("connection refused", at);
  if (error.syscall === "getaddrinfo") return howlRequestFailure("host not found", at);
  const isUntrusted = socket !== null && "authorizationError" in socket && socket.authorizationError;
  return isUntrusted ? howlRequestFailure("certificate not trusted", at) : error;
}

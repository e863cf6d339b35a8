// A server's life: it listens, runs a task for each request, and stops at a signal.

import { howlAtExit } from "./ending.js";
import { howlGrants, howlRequire } from "./grants.js";
import { howlFlush, howlPrint } from "./output.js";
import { howlInsist } from "./request.js";
import { howlExit, howlListening } from "./run.js";
import { howlContainErrors, howlHoldOpen, howlIndependentTask, howlRunTask, howlTurns, howlUseScheduler } from "./scheduler.js";
import { howlCurrentRequest, howlErrorDraft } from "./served.js";
import { howlShutDown, howlTraffic } from "./server_connections.js";
import { howlNewServer, howlSendDraft } from "./server_transfer.js";
import { howlErrorCode, howlFailure, howlInNode, howlRefusal } from "./system.js";
import { HowlFunction, HowlHandle } from "./value.js";

/**
 * It keeps the turn while it waits, so the announcement comes before any task runs.
 * @param {import("./value.js").HowlInt} port
 * @param {boolean} serialized
 * @param {HowlFunction} dispatch
 * @param {number} at
 */
export async function howlFrameHttpServerStart(port, serialized, dispatch, at) {
  howlRequire({ sort: "network:listen", scope: "" }, at);
  howlInsist(port >= 0 && port <= 65535, `http_server expected a port from 0 to 65535, got ${port}`, at);
  if (!howlInNode) throw howlFailure(`cannot listen on port ${port}`, "BROWSER", at);
  const grants = howlGrants;
  const server = howlNewServer((served) => {
    const task = howlIndependentTask(grants);
    task.local = new HowlHandle("request", served);
    task.keepsTurn = serialized;
    task.onEnd = (failed) => {
      if (failed && served.draft.status === 0) {
        served.draft = howlErrorDraft(500, { error: "internal server error", request_id: served.id });
      }
      howlSendDraft(served);
      howlTraffic.handlers--;
    };
    howlTraffic.handlers++;
    howlRunTask(task, dispatch, at);
  });
  howlUseScheduler();
  const chosen = await howlListen(server, howlListenAddress(Number(port)), at);
  await howlWatchSignals(() => {
    howlShutDown(server, () => howlRunTask(howlIndependentTask(grants), new HowlFunction(0, () => howlExit(0)), at));
  });
  howlHoldOpen();
  howlContainErrors();
  howlAtExit.push(howlSendLastResponse);
  howlPrint([`Listening on ${chosen}`], at);
  howlFlush();
}

/** Sends the response of a handler that ends the program, if it has made one. */
function howlSendLastResponse() {
  const request = howlCurrentRequest();
  if (!howlTurns.isTaken || !(request instanceof HowlHandle)) return;
  const served = /** @type {import("./served.js").HowlServed} */ (request.payload);
  if (served.draft.status !== 0) howlSendDraft(served);
}

/**
 * What the runner asks for, or else loopback and the program's port.
 * @param {number} ownPort
 */
function howlListenAddress(ownPort) {
  const host = ["", "localhost"].includes(howlListening.host) ? "127.0.0.1" : howlListening.host;
  if (process.getBuiltinModule("node:net").isIP(host) === 0) {
    throw howlRefusal("HOWLFRAME_LISTEN_HOST takes an IP address, such as 0.0.0.0 or ::1");
  }
  const port = Number(howlListening.port || ownPort);
  if (!/^\d*$/.test(howlListening.port) || port > 65535) {
    throw howlRefusal("HOWLFRAME_PORT takes a whole number from 0 to 65535");
  }
  return { host, port };
}

/**
 * Gives the port.
 * @param {import("node:http").Server} server
 * @param {{ host: string, port: number }} address
 * @param {number} at
 * @returns {Promise<number>}
 */
function howlListen(server, address, at) {
  return new Promise((resolve, reject) => {
    // Later errors, as when no descriptor is left to accept with, cost their connection alone.
    server.on("error", (error) => reject(howlFailure(`cannot listen on port ${address.port}`, howlErrorCode(error), at)));
    server.listen({ ...address, backlog: 65535 }, () => {
      resolve(/** @type {import("node:net").AddressInfo} */ (server.address()).port);
    });
  });
}

/**
 * A worker gets no signals, so it asks the main thread to pass them on, and waits for its word.
 * @param {() => void} stop
 */
async function howlWatchSignals(stop) {
  const { parentPort } = process.getBuiltinModule("node:worker_threads");
  for (const signal of ["SIGINT", "SIGTERM"]) {
    if (parentPort === null) {
      process.on(signal, stop);
      continue;
    }
    parentPort.on("message", (message) => message === signal && stop());
    parentPort.postMessage(signal);
    await new Promise((resolve) => parentPort.once("message", resolve));
  }
}

// A server's connections, and the end of those that keep it waiting. One look at them all each
// second costs less than Node's own time-out, which sets a timer for each request.

/**
 * @typedef {object} HowlConnection
 * @property {number} unanswered Its requests that have no response yet.
 * @property {number} quietSeconds How long it has been the client's move.
 */

/** For a request's head to arrive, on a new connection or an idle one. */
const howlHeadSeconds = 10;

/** For a body to arrive, a response to be taken, or the requests in flight at a signal to end. */
export const howlTransferSeconds = 30;

export const howlTraffic = {
  /** @type {Map<import("node:net").Socket, HowlConnection>} */
  connections: new Map(),
  /** The handlers that have not ended, whether or not their clients are still there. */
  handlers: 0,
  isStopping: false,
};

/** @param {import("node:http").Server} server */
export function howlWatchConnections(server) {
  server.on("connection", (socket) => {
    howlTraffic.connections.set(socket, { unanswered: 0, quietSeconds: 0 });
    socket.on("close", () => howlTraffic.connections.delete(socket));
  });
  setInterval(() => {
    for (const [socket, connection] of howlTraffic.connections) {
      const limit = socket.writableLength > 0 ? howlTransferSeconds : howlHeadSeconds;
      if (connection.unanswered === 0 && ++connection.quietSeconds > limit) socket.destroy();
    }
  }, 1000);
}

/**
 * Notes that a request has come, or with -1 that it has been answered.
 * @param {import("node:net").Socket} socket
 * @param {1 | -1} change
 */
export function howlCountRequest(socket, change) {
  const connection = howlTraffic.connections.get(socket);
  if (connection === undefined) return;
  connection.unanswered += change;
  connection.quietSeconds = 0;
}

/**
 * Takes no more connections, and calls `done` when no request is in flight.
 * @param {import("node:http").Server} server
 * @param {() => void} done
 */
export async function howlShutDown(server, done) {
  if (howlTraffic.isStopping) return;
  howlTraffic.isStopping = true;
  // The HTTP server's own `close` would cut off a response that is still being written.
  process.getBuiltinModule("node:net").Server.prototype.close.call(server);
  const end = performance.now() + 1000 * howlTransferSeconds;
  while (howlIsInFlight() && performance.now() < end) await new Promise((resolve) => setTimeout(resolve, 5));
  done();
}

function howlIsInFlight() {
  const { connections, handlers } = howlTraffic;
  return handlers > 0 || [...connections].some(([socket, { unanswered }]) => unanswered + socket.writableLength > 0);
}

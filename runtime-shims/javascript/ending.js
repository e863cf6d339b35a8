// What has to happen however the program ends.

import { HowlError } from "./errors.js";
import { howlWriteError } from "./output.js";

/**
 * The exit hooks. One may raise an error, but must not end the program.
 * @type {(() => void)[]}
 */
export const howlAtExit = [];

/** Runs the exit hooks in order, reports each failure, and tells whether there was none. */
export function howlCleanUp() {
  let isClean = true;
  for (const hook of howlAtExit.splice(0)) {
    try {
      hook();
    } catch (thrown) {
      if (!(thrown instanceof HowlError)) throw thrown;
      howlWriteError(`error[${thrown.errorClass}]: ${thrown.message}\n`);
      isClean = false;
    }
  }
  return isClean;
}

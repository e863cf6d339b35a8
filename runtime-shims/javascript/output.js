// Buffered stdout, and stderr kept in order with it. In a browser both go to the console.

import { HowlExit, howlErrorCode, howlFileSystem, howlInNode, howlPause, howlRetry } from "./system.js";
import { howlTextForm } from "./text_form.js";
import { howlAdmitText } from "./utf8.js";

/** @typedef {import("./value.js").HowlValue} HowlValue */

/** What a shell reports for a process that SIGPIPE ended. */
const howlClosedStdout = 141;

/** `text` holds whole lines only. It is flushed at `threshold`, which the first line decides. */
const howlOutput = { text: "", threshold: -1 };

function howlOnTerminal() {
  return howlFileSystem().fstatSync(1).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(1);
}

/**
 * Writes a line, or nothing if one of the values has no text form.
 * @param {HowlValue[]} values
 * @param {number} at
 */
export function howlPrint(values, at) {
  let line = "";
  for (let index = 0; index < values.length; index++) {
    const text = howlTextForm(values[index], at);
    line = index === 0 ? text : howlAdmitText(`${line} ${text}`, at);
  }
  if (!howlInNode) {
    console.log(line);
    return;
  }
  if (howlOutput.threshold < 0) howlOutput.threshold = howlOnTerminal() ? 0 : 32768;
  howlOutput.text += `${line}\n`;
  if (howlOutput.text.length >= howlOutput.threshold) howlFlush();
}

/**
 * @param {HowlValue} value
 * @param {number} at
 */
export function howlStderr(value, at) {
  const text = howlTextForm(value, at);
  howlFlush();
  howlWriteError(text);
}

/** Ends the program if stdout takes no more. */
export function howlFlush() {
  const { text } = howlOutput;
  if (text === "") return;
  howlOutput.text = "";
  const failure = howlWriteAll(1, text);
  if (failure === "EPIPE" || failure === "ECONNRESET") throw new HowlExit(howlClosedStdout);
  if (failure !== null) throw new HowlExit(1, "error[IO_ERROR]: cannot write to stdout\n");
}

/**
 * There is nowhere left to report that stderr has failed.
 * @param {string} text
 */
export function howlWriteError(text) {
  if (howlInNode) howlWriteAll(2, text);
  else if (text !== "") console.error(text.replace(/\n$/, ""));
}

/**
 * Gives the system's name for what went wrong, or null.
 * @param {number} descriptor
 * @param {string} text
 */
function howlWriteAll(descriptor, text) {
  const data = Buffer.from(text);
  try {
    for (let offset = 0; offset < data.length; ) {
      offset += howlRetry(() => howlFileSystem().writeSync(descriptor, data, offset), howlPause);
    }
    return null;
  } catch (thrown) {
    return howlErrorCode(thrown);
  }
}

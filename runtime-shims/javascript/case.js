// Upper and lower case, by the table that all hosts share.

import { howlLowerRuns, howlUpperRuns } from "./case_table.js";
import { howlCountedString, howlHasNonAscii, howlText } from "./string.js";
import { HowlWriter } from "./text_form.js";

/**
 * @param {import("./string.js").HowlString} text
 * @param {boolean} upper
 * @param {number} at
 */
export function howlStringCase(text, upper, at) {
  const whole = howlText(text);
  if (!howlHasNonAscii(whole)) return upper ? whole.toUpperCase() : whole.toLowerCase();
  const runs = upper ? howlUpperRuns : howlLowerRuns;
  const writer = new HowlWriter(at);
  let start = 0;
  for (let offset = 0; offset < whole.length; ) {
    const code = Number(whole.codePointAt(offset));
    const mapped = howlMapCase(runs, code);
    const end = offset + (code > 0xffff ? 2 : 1);
    if (mapped !== code) {
      writer.write(whole.slice(start, offset) + String.fromCodePoint(mapped));
      start = end;
    }
    offset = end;
  }
  writer.write(whole.slice(start));
  return howlCountedString(writer.finish(), text.length);
}

/**
 * @param {number[][]} runs
 * @param {number} code
 */
function howlMapCase(runs, code) {
  let low = 0;
  // The first run is the ASCII one, and most of any text is ASCII.
  for (let high = code < 0x80 ? 0 : runs.length - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (runs[middle][1] < code) low = middle + 1;
    else high = middle;
  }
  const [first, last, stride, delta] = runs[low];
  return first <= code && code <= last && (code - first) % stride === 0 ? code + delta : code;
}

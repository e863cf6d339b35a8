// A tokeniser's inner loop: classifying each character of a text, by index.

const [A, Z, ZERO, NINE, OPEN, CLOSE] = Array.from("az09()", (c) => c.charCodeAt(0));

/** @param {string} text */
function scan(text) {
  let words = 0;
  let digits = 0;
  let depth = 0;
  let deepest = 0;
  let inWord = false;
  for (let i = 0; i < text.length; i++) {
    const c = text.charCodeAt(i);
    const isLetter = c >= A && c <= Z;
    if (isLetter) {
      if (!inWord) words++;
    } else if (c >= ZERO && c <= NINE) {
      digits++;
    } else if (c === OPEN) {
      depth++;
      deepest = Math.max(deepest, depth);
    } else if (c === CLOSE) {
      depth--;
    }
    inWord = isLetter;
  }
  console.log(`${words} ${digits} ${deepest}`);
}

const text = "(let (width 640 height 480) (draw (scale width 2) height)) ".repeat(30_000);
for (let depth = 0; depth < 10; depth++) scan("(".repeat(depth) + text);

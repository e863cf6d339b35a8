// Printing a million lines.

async function main() {
  let pending = "";
  for (let i = 0; i < 1_000_000; i++) {
    pending += `line ${i} of the report: ${(i * 37) % 1009}\n`;
    if (pending.length >= 1 << 16) {
      await write(pending);
      pending = "";
    }
  }
  await write(pending);
}

/**
 * Waiting for each piece keeps a slow reader from making the output pile up in memory.
 * @param {string} text
 */
function write(text) {
  return new Promise((resolve) => process.stdout.write(text, resolve));
}

main();

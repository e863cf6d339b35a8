// Testing, capturing from, searching and rewriting lines with regular expressions.

/** @param {number} i */
function makeLine(i) {
  const head = `2026-${10 + (i % 3)}-${10 + (i % 19)} ${i % 5 === 0 ? "ERROR" : "INFO"}`;
  return `${head} user${i % 997}@example.org took ${i % 800}ms on shard ${i % 16}`;
}

let errors = 0;
let days = 0;
let numbers = 0;
let length = 0;
for (let i = 0; i < 160_000; i++) {
  const line = makeLine(i);
  if (/ERROR .* \d+ms/.test(line)) errors++;
  days += Number(line.match(/^(\d+)-(\d+)-(\d+)/)?.[3]);
  numbers += line.match(/\d+/g)?.length ?? 0;
  length += line.replace(/[a-z0-9]+@([a-z.]+)/g, "someone at $1").length;
}
console.log(`${errors} ${days} ${numbers} ${length}`);

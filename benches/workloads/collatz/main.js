// The longest Collatz chain: branches and division, on values that at times pass 32 bits.

/** @param {number} n */
function chainLength(n) {
  let steps = 0;
  while (n !== 1) {
    n = n % 2 === 0 ? n / 2 : 3 * n + 1;
    steps++;
  }
  return steps;
}

let best = 0;
let longest = 0;
for (let start = 1; start < 350_000; start++) {
  const steps = chainLength(start);
  if (steps > longest) {
    best = start;
    longest = steps;
  }
}
console.log(`${best} ${longest}`);

// Making, composing and calling closures, one of which changes what it captured.

/** @typedef {(x: number) => number} Step */

/** @type {(amount: number) => Step} */
const adder = (amount) => (x) => x + amount;

/** @type {(factor: number) => Step} */
const scaler = (factor) => (x) => (x * factor) % 10007;

/** @returns {Step} */
function accumulator() {
  let total = 0;
  return (x) => (total = (total + x) % 10007);
}

/** @type {(first: Step, second: Step) => Step} */
const compose = (first, second) => (x) => second(first(x));

function main() {
  let checksum = 0;
  for (let i = 0; i < 400_000; i++) {
    const chain = compose(compose(adder(i), scaler(i % 13)), accumulator());
    for (let x = 0; x < 15; x++) checksum = (checksum + chain(x)) % 1_000_003;
  }
  console.log(`${checksum}`);
}

main();

// Counting words in a dict, some far more often than others.

const VOCABULARY = 20_000;

function main() {
  const words = Array.from({ length: VOCABULARY }, (_, i) => `word${i}`);
  /** @type {Map<string, number>} */
  const counts = new Map();
  let seed = 1;
  for (let turn = 0; turn < 12_000_000; turn++) {
    seed = (seed * 48271) % 2147483647;
    const draw = seed % VOCABULARY;
    const word = words[Math.floor((draw * draw) / VOCABULARY)];
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }

  const [commonest, most] = [...counts].reduce((a, b) => (b[1] > a[1] ? b : a));
  console.log(`${counts.size} ${commonest} ${most}`);
}

main();

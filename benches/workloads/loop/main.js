// An integer loop of a hundred million turns.

function main() {
  let total = 0;
  for (let i = 0; i < 100_000_000; i++) {
    total += i % 7;
  }
  console.log(`${total}`);
}

main();

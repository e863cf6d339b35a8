// Building comma-separated text, splitting it again and joining its fields another way.

/** @param {number} batch */
function makeTable(batch) {
  let text = "id,name,amount";
  for (let i = 0; i < 10_000; i++) text += `\n${i},item${(i * batch) % 1000},${(i + batch) % 97}`;
  return text;
}

let total = 0;
let length = 0;
for (let batch = 0; batch < 40; batch++) {
  const labels = [];
  for (const line of makeTable(batch).split("\n").slice(1)) {
    const [id, name, amount] = line.split(",");
    total += Number(amount);
    labels.push(`${name.toUpperCase()}#${id}`);
  }
  length += labels.join("; ").length;
}
console.log(`${total} ${length}`);

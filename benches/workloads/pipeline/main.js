// Filtering, sorting, mapping and folding a list of records.

const orders = [];
let seed = 1;
for (let id = 0; id < 100_000; id++) {
  seed = (seed * 48271) % 2147483647;
  orders.push({ id, region: seed % 8, price: seed % 9973, quantity: 1 + (seed % 11) });
}

for (let region = 0; region < 6; region++) {
  const ids = orders
    .filter((order) => order.region !== region && order.quantity > 2)
    .sort((a, b) => b.price * b.quantity - a.price * a.quantity)
    .map((order) => order.id);
  console.log(`${ids.length} ${ids.reduce((hash, id) => (hash * 31 + id) % 1_000_003, 0)}`);
}

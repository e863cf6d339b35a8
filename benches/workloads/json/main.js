// Encoding records as JSON, parsing them back and reading their fields.

/** @param {number} id */
function makeUser(id) {
  return {
    id,
    name: `user "${id}"`,
    active: id % 3 === 0,
    score: (id % 100) + 0.5,
    tags: ["staff", `team${id % 10}`],
    address: { city: "Zürich", floor: id % 7 },
  };
}

let users = Array.from({ length: 5000 }, (_, id) => makeUser(id));
let size = 0;
let score = 0;
let count = 0;
for (let round = 0; round < 10; round++) {
  const text = JSON.stringify(users);
  size += Buffer.byteLength(text);
  users = JSON.parse(text);
  for (const user of users) {
    if (user.active) {
      score += user.score;
      count += user.address.floor + user.tags.length;
    }
  }
}
console.log(`${size} ${score.toFixed(1)} ${count}`);

// Bodies that attract each other: reading and writing the float fields of structs.

const TICK = 0.001;

/** @typedef {{ x: number, y: number, vx: number, vy: number, mass: number }} Body */

/**
 * @param {Body} a
 * @param {Body} b
 */
function attract(a, b) {
  const dx = a.x - b.x;
  const dy = a.y - b.y;
  const squared = dx * dx + dy * dy + 1;
  const pull = TICK / (squared * Math.sqrt(squared));
  a.vx -= dx * b.mass * pull;
  a.vy -= dy * b.mass * pull;
  b.vx += dx * a.mass * pull;
  b.vy += dy * a.mass * pull;
}

/** @param {Body[]} bodies */
function advance(bodies) {
  for (let i = 0; i < bodies.length; i++) {
    for (let j = i + 1; j < bodies.length; j++) attract(bodies[i], bodies[j]);
  }
  for (const body of bodies) {
    body.x += TICK * body.vx;
    body.y += TICK * body.vy;
  }
}

const bodies = [];
for (let i = 0; i < 40; i++) {
  bodies.push({ x: (i * 7) % 11, y: (i * 5) % 13, vx: 0, vy: 0, mass: 1 + i / 40 });
}
for (let step = 0; step < 8000; step++) advance(bodies);
let energy = 0;
for (const { vx, vy, mass } of bodies) energy += 0.5 * mass * (vx * vx + vy * vy);
console.log(energy.toFixed(4));

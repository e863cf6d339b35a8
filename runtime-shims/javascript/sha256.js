// SHA-256 (FIPS 180-4). A browser's own digest is asynchronous, so it cannot serve.

import { howlContents } from "./utf8.js";

/**
 * The first 32 bits of the fractions of the roots of the first `count` primes.
 * @param {number} count
 * @param {(prime: number) => number} root
 */
function howlRootFractions(count, root) {
  /** @type {number[]} */
  const primes = [];
  for (let candidate = 2; primes.length < count; candidate++) {
    if (primes.every((prime) => candidate % prime !== 0)) primes.push(candidate);
  }
  return Int32Array.from(primes, (prime) => (root(prime) % 1) * 2 ** 32);
}

const howlSha256Start = howlRootFractions(8, Math.sqrt);

const howlSha256Rounds = howlRootFractions(64, Math.cbrt);

const howlSha256Schedule = new Int32Array(64);

/**
 * @param {number} word
 * @param {number} count
 */
function howlRotateRight(word, count) {
  return (word >>> count) | (word << (32 - count));
}

/**
 * Mixes the 64 bytes at `offset` into the state. The letters are those of the standard.
 * @param {Int32Array} state
 * @param {Uint8Array} data
 * @param {number} offset
 */
function howlSha256Block(state, data, offset) {
  const words = howlSha256Schedule;
  for (let round = 0; round < 16; round++, offset += 4) {
    words[round] = (data[offset] << 24) | (data[offset + 1] << 16) | (data[offset + 2] << 8) | data[offset + 3];
  }
  for (let round = 16; round < 64; round++) {
    const early = words[round - 15];
    const late = words[round - 2];
    const sigma0 = howlRotateRight(early, 7) ^ howlRotateRight(early, 18) ^ (early >>> 3);
    const sigma1 = howlRotateRight(late, 17) ^ howlRotateRight(late, 19) ^ (late >>> 10);
    words[round] = words[round - 16] + sigma0 + words[round - 7] + sigma1;
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let round = 0; round < 64; round++) {
    const sum0 = howlRotateRight(a, 2) ^ howlRotateRight(a, 13) ^ howlRotateRight(a, 22);
    const sum1 = howlRotateRight(e, 6) ^ howlRotateRight(e, 11) ^ howlRotateRight(e, 25);
    const first = (h + sum1 + ((e & f) ^ (~e & g)) + howlSha256Rounds[round] + words[round]) | 0;
    const second = (sum0 + ((a & b) ^ (a & c) ^ (b & c))) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + first) | 0;
    d = c;
    c = b;
    b = a;
    a = (first + second) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, index) => (state[index] += word));
}

/**
 * @param {import("./value.js").HowlValue} value
 * @param {number} at
 */
export function howlSha256Hex(value, at) {
  const data = howlContents("sha256_hex", value, at);
  const state = howlSha256Start.slice();
  const left = data.length % 64;
  const tail = new Uint8Array(left < 56 ? 64 : 128);
  tail.set(data.subarray(data.length - left));
  tail[left] = 0x80;
  // The size limit keeps the number of bits within 32.
  for (let place = 0; place < 4; place++) tail[tail.length - 1 - place] = (data.length * 8) >>> (8 * place);
  for (let offset = 0; offset < data.length - left; offset += 64) howlSha256Block(state, data, offset);
  for (let offset = 0; offset < tail.length; offset += 64) howlSha256Block(state, tail, offset);
  return state.reduce((digest, word) => digest + (word >>> 0).toString(16).padStart(8, "0"), "");
}

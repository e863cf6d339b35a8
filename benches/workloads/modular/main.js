// Fermat's primality test: remainders of products of up to 52 bits, by a variable divisor.

/**
 * @param {number} base
 * @param {number} exponent
 * @param {number} modulus
 */
function powerMod(base, exponent, modulus) {
  let result = 1;
  while (exponent > 0) {
    if (exponent % 2 === 1) result = (result * base) % modulus;
    base = (base * base) % modulus;
    exponent = Math.floor(exponent / 2);
  }
  return result;
}

let count = 0;
let total = 0;
for (let n = 60_000_001; n < 62_400_000; n += 2) {
  if (powerMod(2, n - 1, n) === 1) {
    count++;
    total += n;
  }
}
console.log(`${count} ${total}`);

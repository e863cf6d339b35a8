// Multiplying matrices of floats, held as arrays of rows.

const SIZE = 400;

/** @param {number} shift */
function makeMatrix(shift) {
  return Array.from({ length: SIZE }, (_, i) => {
    const row = new Float64Array(SIZE);
    for (let j = 0; j < SIZE; j++) row[j] = (i - j + shift) / (i + j + 1);
    return row;
  });
}

/**
 * @param {Float64Array[]} a
 * @param {Float64Array[]} b
 */
function multiply(a, b) {
  return a.map((left) => {
    const row = new Float64Array(SIZE);
    for (let k = 0; k < SIZE; k++) {
      const scale = left[k];
      const right = b[k];
      for (let j = 0; j < SIZE; j++) row[j] += scale * right[j];
    }
    return row;
  });
}

const product = multiply(makeMatrix(1), makeMatrix(2));
console.log(product.reduce((trace, row, i) => trace + row[i], 0).toFixed(4));

// Allocating and dropping binary trees while a large one stays alive.

/** @typedef {{ left: Tree, right: Tree } | { left: null, right: null }} Tree */

/**
 * @param {number} depth
 * @returns {Tree}
 */
function grow(depth) {
  if (depth === 0) return { left: null, right: null };
  return { left: grow(depth - 1), right: grow(depth - 1) };
}

/**
 * @param {Tree} node
 * @returns {number}
 */
function countNodes(node) {
  return node.left === null ? 1 : 1 + countNodes(node.left) + countNodes(node.right);
}

const lasting = grow(16);
let total = 0;
for (let round = 0; round < 600; round++) total += countNodes(grow(12));
console.log(`${total} ${countNodes(lasting)}`);

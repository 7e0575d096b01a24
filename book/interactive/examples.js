// The simulated two-class data that the logistic regression figures share.
import { dot } from "linalg";
import { normals } from "models";

/** Correlated inputs, labelled by the sign of a noisy score. A longer set extends a shorter one. */
export function twoClasses(count) {
  const draws = normals(11, count, 3);
  const X = draws.map(([a, b]) => [1.3 * a, 0.7 * a + 0.9 * b]);
  return { X, y: X.map((x, n) => Number(dot([1.5, -1], x) + 1.1 * draws[n][2] > 0)) };
}

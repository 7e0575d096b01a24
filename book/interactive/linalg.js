// Small dense linear algebra. A vector is an array, and a matrix is an array of rows.

export const range = (n) => Array.from({ length: n }, (_, i) => i);
export const linspace = (low, high, n) => range(n).map((i) => low + ((high - low) * i) / (n - 1));
export const sum = (u) => u.reduce((total, value) => total + value, 0);
export const dot = (u, v) => u.reduce((total, value, i) => total + value * v[i], 0);
export const scale = (u, factor) => u.map((value) => value * factor);
/** u + factor v */
export const add = (u, v, factor = 1) => u.map((value, i) => value + factor * v[i]);
export const times = (A, v) => A.map((row) => dot(row, v));
export const clamp = (value, [low, high]) => Math.min(high, Math.max(low, value));

/** Xᵀv, for X with D columns and perhaps no rows. */
export const transposeTimes = (X, v, D) => range(D).map((d) => sum(X.map((row, n) => row[d] * v[n])));

/** Xᵀ diag(weights) X + ridge I */
export const gram = (X, weights, ridge, D) =>
  range(D).map((i) =>
    range(D).map((j) => sum(X.map((row, n) => weights[n] * row[i] * row[j])) + (i === j ? ridge : 0)),
  );

/** The lower triangular L with A = LLᵀ. */
export function cholesky(A) {
  const L = A.map((row) => row.map(() => 0));
  for (let i = 0; i < A.length; i++) {
    for (let j = 0; j <= i; j++) {
      const rest = A[i][j] - dot(L[i].slice(0, j), L[j]);
      if (i === j && !(rest > 0)) throw new RangeError("The matrix is not positive definite.");
      L[i][j] = i === j ? Math.sqrt(rest) : rest / L[j][j];
    }
  }
  return L;
}

/** A⁻¹b, for positive definite A. */
export function solve(A, b) {
  const L = cholesky(A);
  const x = [...b];
  for (let i = 0; i < x.length; i++) x[i] = (x[i] - dot(x.slice(0, i), L[i])) / L[i][i];
  for (let i = x.length - 1; i >= 0; i--) {
    for (let j = i + 1; j < x.length; j++) x[i] -= L[j][i] * x[j];
    x[i] /= L[i][i];
  }
  return x;
}

export const inverse = (A) => A.map((row, i) => solve(A, row.map((_, j) => Number(i === j))));

/** The eigenvalues, larger first, and unit eigenvectors of a symmetric 2 by 2 matrix. */
export function eigen([[a, b], [, c]]) {
  const gap = Math.hypot((a - c) / 2, b);
  const angle = Math.atan2(2 * b, a - c) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { values: [(a + c) / 2 + gap, (a + c) / 2 - gap], vectors: [[cos, sin], [-sin, cos]] };
}

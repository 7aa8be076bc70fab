/** A direction in a model's space, in 8 bits a dimension. Its length means nothing. */
export type Vector = Int8Array;

export const MAX_INT8 = 127;

export function quantize(values: Float32Array): Vector {
  const peak = values.reduce((highest, value) => Math.max(highest, Math.abs(value)), 0) || 1;
  return Int8Array.from(values, (value) => Math.round(value / peak * MAX_INT8));
}

export function dot(one: Vector, other: Vector): number {
  let sum = 0;
  // `imul` and `| 0` keep the engine in 32-bit integers, which is quicker.
  for (let at = 0; at < one.length; at++) sum = (sum + Math.imul(one[at], other[at])) | 0;
  return sum;
}

/** The Euclidean length. Never zero, so that it can divide. */
export function normOf(vector: Vector): number {
  return Math.sqrt(dot(vector, vector)) || 1;
}

export function cosine(one: Vector, other: Vector): number {
  return dot(one, other) / normOf(one) / normOf(other);
}

/** A direction in a model's space, in 8 bits a dimension. Its length means nothing. */
export type Vector = Int8Array;

export function quantize(values: Float32Array): Vector {
  const peak = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(values, (value) => Math.round(value / peak * 127));
}

export function dot(one: Vector, other: Vector): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum = (sum + Math.imul(one[at], other[at])) | 0;
  return sum;
}

/** Never zero, so that it can divide. */
export function lengthOf(vector: Vector): number {
  return Math.sqrt(dot(vector, vector)) || 1;
}

export function cosine(one: Vector, other: Vector): number {
  return dot(one, other) / lengthOf(one) / lengthOf(other);
}

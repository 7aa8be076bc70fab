/** Numbers from 0 up to 1, the same every time for one seed. A linear congruential generator: never for secrets. */
export function seededRandom(seed: number): () => number {
  return () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return seed / 2 ** 32;
  };
}

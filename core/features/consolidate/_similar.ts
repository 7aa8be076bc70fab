// Groups like sets without comparing all pairs: MinHash with banding proposes a few rivals, and Jaccard decides.

const BANDS = 32;
const ROWS = 3;
const HASHES = BANDS * ROWS;
/** The share of their terms that two texts must have in common. At this share, 98.6% of pairs meet in some band. */
export const ALIKE = 0.5;
/** A signature's estimate is off by 0.05 on average, so a pair below this is not worth an exact look. */
const PROMISING = (ALIKE - 0.15) * HASHES;
/** Only a bucket's latest entries are tried, which keeps the work linear when many notes share a template. */
const RIVALS_PER_BAND = 3;

function mix(value: number): number {
  value = Math.imul(value ^ value >>> 16, 0x7feb352d);
  value = Math.imul(value ^ value >>> 15, 0x846ca68b);
  return value ^ value >>> 16;
}

const MULTIPLIERS = Int32Array.from({ length: HASHES }, (_, at) => mix(at + 1) | 1);

function signatureOf(set: Int32Array): Int32Array {
  const signature = new Int32Array(HASHES).fill(0x7fffffff);
  for (const term of set) {
    const mixed = mix(term + 1);
    for (let at = 0; at < HASHES; at++) {
      const hash = Math.imul(mixed, MULTIPLIERS[at]);
      if (hash < signature[at]) signature[at] = hash;
    }
  }
  return signature;
}

function bucketsOf(signature: Int32Array): number[] {
  return Array.from({ length: BANDS }, (_, band) => {
    let key = band;
    for (let row = 0; row < ROWS; row++) key = mix(key ^ signature[band * ROWS + row]);
    return key >> 1;
  });
}

function agreement(one: Int32Array, other: Int32Array): number {
  let equal = 0;
  for (let at = 0; at < HASHES; at++) if (one[at] === other[at]) equal++;
  return equal;
}

function jaccard(one: Int32Array, other: Int32Array): number {
  let shared = 0;
  for (let [a, b] = [0, 0]; a < one.length && b < other.length;) {
    const order = one[a] - other[b];
    if (order === 0) shared++;
    if (order <= 0) a++;
    if (order >= 0) b++;
  }
  return shared / (one.length + other.length - shared);
}

export interface Group<Item> {
  /** Each is like the first. Likeness is not chained, so a group never drifts from its subject. */
  items: Item[];
  /** Of the first two, which are the closest. */
  similarity: number;
}

/** The groups of two or more. `terms` is sorted, distinct and not empty. */
export function groupAlike<Item extends { terms: Int32Array }>(items: Iterable<Item>): Group<Item>[] {
  const groups: (Group<Item> & { signature: Int32Array })[] = [];
  /** A slot is one band of one group. Each bucket is a chain of slots, from its latest back. */
  const latest = new Map<number, number>();
  const earlier: number[] = [];
  for (const item of items) {
    const signature = signatureOf(item.terms);
    const buckets = bucketsOf(signature);
    const rivals = new Set<number>();
    for (const bucket of buckets) {
      for (let slot = latest.get(bucket) ?? -1, tried = 0; slot >= 0 && tried < RIVALS_PER_BAND; tried++) {
        rivals.add(Math.floor(slot / BANDS));
        slot = earlier[slot];
      }
    }
    let best: { group?: Group<Item>; similarity: number } = { similarity: ALIKE };
    for (const rival of rivals) {
      const group = groups[rival];
      if (agreement(signature, group.signature) < PROMISING) continue;
      const similarity = jaccard(item.terms, group.items[0].terms);
      if (similarity >= best.similarity) best = { group, similarity };
    }
    if (best.group) {
      const { items, similarity } = best.group;
      items.splice(best.similarity > similarity ? 1 : items.length, 0, item);
      best.group.similarity = Math.max(similarity, best.similarity);
      continue;
    }
    groups.push({ items: [item], similarity: 0, signature });
    for (const bucket of buckets) latest.set(bucket, earlier.push(latest.get(bucket) ?? -1) - 1);
  }
  return groups.filter((group) => group.items.length > 1).map(({ items, similarity }) => ({ items, similarity }));
}

// Groups similar sets without comparing all pairs. MinHash with banding proposes candidates, and Jaccard decides.

const BANDS = 32;
const HASHES_PER_BAND = 3;
const HASHES = BANDS * HASHES_PER_BAND;
/** The share of their terms that two texts must have in common. At this share, 98.6% of pairs meet in some band. */
export const MIN_SIMILARITY = 0.5;
/** A signature's estimate is off by 0.05 on average, so a pair below this is not worth an exact look. */
const MIN_EQUAL_HASHES = (MIN_SIMILARITY - 0.15) * HASHES;
/** Only a bucket's latest entries are tried, which keeps the work linear when many notes share a template. */
const MAX_CANDIDATES_PER_BUCKET = 3;

const MAX_INT32 = 0x7fffffff;
const NO_SLOT = -1;

/** A 32-bit integer hash. */
function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  value = Math.imul(value ^ (value >>> 15), 0x846ca68b);
  return value ^ (value >>> 16);
}

/** Each odd multiplier makes one hash function. */
const MULTIPLIERS = Int32Array.from({ length: HASHES }, (_, index) => mix(index + 1) | 1);

/** For each hash function, the smallest hash of the set's terms. */
function signatureOf(set: Int32Array): Int32Array {
  const signature = new Int32Array(HASHES).fill(MAX_INT32);
  for (const term of set) {
    const mixed = mix(term + 1);
    for (let index = 0; index < HASHES; index++) {
      const hash = Math.imul(mixed, MULTIPLIERS[index]);
      if (hash < signature[index]) signature[index] = hash;
    }
  }
  return signature;
}

/** One bucket for each band. Two sets share it when their signatures agree on the whole band. */
function bucketsOf(signature: Int32Array): number[] {
  return Array.from({ length: BANDS }, (_, band) => {
    let key = band;
    for (let row = 0; row < HASHES_PER_BAND; row++) key = mix(key ^ signature[band * HASHES_PER_BAND + row]);
    // With 31 bits the key stays a small integer, which a Map handles faster.
    return key >> 1;
  });
}

function countEqualHashes(one: Int32Array, other: Int32Array): number {
  let equal = 0;
  for (let index = 0; index < HASHES; index++) if (one[index] === other[index]) equal++;
  return equal;
}

/** The share of all their terms that two sorted sets have in common. */
function jaccard(one: Int32Array, other: Int32Array): number {
  let shared = 0;
  let a = 0;
  let b = 0;
  while (a < one.length && b < other.length) {
    const order = one[a] - other[b];
    if (order === 0) shared++;
    if (order <= 0) a++;
    if (order >= 0) b++;
  }
  return shared / (one.length + other.length - shared);
}

export interface Group<Item> {
  /** Each is similar to the first. Similarity is not chained, so a group never drifts from its subject. */
  items: Item[];
  /** Between the first two items, which are the closest. */
  similarity: number;
}

interface HasTerms {
  /** Sorted, distinct and not empty. */
  terms: Int32Array;
}

/** With the signature of its first item. */
type SignedGroup<Item> = Group<Item> & { signature: Int32Array };

/** Which groups are in each bucket. Groups are numbered from 0, in the order in which they are added. */
class BucketIndex {
  // A slot is one band of one group. Each bucket is a linked list of slots, from its latest back.
  readonly #latestSlot = new Map<number, number>();
  readonly #previousSlot: number[] = [];

  addGroup(buckets: number[]): void {
    for (const bucket of buckets) {
      const slot = this.#previousSlot.length;
      this.#previousSlot.push(this.#latestSlot.get(bucket) ?? NO_SLOT);
      this.#latestSlot.set(bucket, slot);
    }
  }

  candidatesIn(buckets: number[]): Set<number> {
    const groupNumbers = new Set<number>();
    for (const bucket of buckets) {
      let slot = this.#latestSlot.get(bucket) ?? NO_SLOT;
      for (let taken = 0; slot !== NO_SLOT && taken < MAX_CANDIDATES_PER_BUCKET; taken++) {
        groupNumbers.add(Math.floor(slot / BANDS));
        slot = this.#previousSlot[slot];
      }
    }
    return groupNumbers;
  }
}

/** Keeps the item that is closest to the first in second place. */
function addToGroup<Item>(group: Group<Item>, item: Item, similarity: number): void {
  if (similarity > group.similarity) {
    group.items.splice(1, 0, item);
    group.similarity = similarity;
  } else {
    group.items.push(item);
  }
}

/** The groups of two or more. */
export function groupSimilar<Item extends HasTerms>(items: Iterable<Item>): Group<Item>[] {
  const groups: SignedGroup<Item>[] = [];
  const bucketIndex = new BucketIndex();
  for (const item of items) {
    const signature = signatureOf(item.terms);
    const buckets = bucketsOf(signature);
    let bestGroup: Group<Item> | undefined;
    let bestSimilarity = MIN_SIMILARITY;
    for (const groupNumber of bucketIndex.candidatesIn(buckets)) {
      const group = groups[groupNumber];
      if (countEqualHashes(signature, group.signature) < MIN_EQUAL_HASHES) continue;
      const similarity = jaccard(item.terms, group.items[0].terms);
      if (similarity < bestSimilarity) continue;
      bestGroup = group;
      bestSimilarity = similarity;
    }
    if (bestGroup) {
      addToGroup(bestGroup, item, bestSimilarity);
    } else {
      groups.push({ items: [item], similarity: 0, signature });
      bucketIndex.addGroup(buckets);
    }
  }
  return groups.filter((group) => group.items.length > 1).map(({ items, similarity }) => ({ items, similarity }));
}

// A segment is an immutable file of vectors, named `<model fingerprint>/<its own hash>.vec`. It holds "CBV1", the number
// of dimensions as 32 bits with the low byte first, then for each vector its passage's key and a byte a dimension.
import { digest, encode, sameBytes } from "../../base/files.ts";
import { KEY_BYTES } from "./outlines.ts";
import type { StoredVector } from "./store.ts";

const MAGIC = encode("CBV1");
const HEADER_BYTES = 8;
const NAME_LENGTH = 32;
/** Far below what git hosts refuse. */
const MAX_SEGMENT_BYTES = 8 * 2 ** 20;

export interface Segment {
  path: string;
  model: string;
  bytes: Uint8Array;
  vectors: StoredVector[];
}

/** Undefined for a file that is no segment. */
export function modelOfSegment(path: string): string | undefined {
  return /^([0-9a-f]{16})\/[0-9a-f]{32}\.vec$/.exec(path)?.[1];
}

async function pathOf(model: string, bytes: Uint8Array): Promise<string> {
  const hash = await digest(bytes);
  return `${model}/${hash.slice(0, NAME_LENGTH)}.vec`;
}

function encodeSegment(vectors: StoredVector[], dimensions: number): Uint8Array {
  const recordBytes = KEY_BYTES + dimensions;
  const bytes = new Uint8Array(HEADER_BYTES + vectors.length * recordBytes);
  bytes.set(MAGIC);
  new DataView(bytes.buffer).setUint32(MAGIC.length, dimensions, true);
  for (const [at, { key, vector }] of vectors.entries()) {
    const start = HEADER_BYTES + at * recordBytes;
    bytes.set(Uint8Array.fromHex(key), start);
    bytes.set(vector, start + KEY_BYTES);
  }
  return bytes;
}

/** The same vectors always give the same files. */
export async function toSegments(model: string, all: StoredVector[]): Promise<Segment[]> {
  const segments: Segment[] = [];
  const sorted = all.toSorted((a, b) => a.key < b.key ? -1 : 1);
  for (const [dimensions, group] of Map.groupBy(sorted, ({ vector }) => vector.length)) {
    const vectorsPerSegment = Math.ceil(MAX_SEGMENT_BYTES / (KEY_BYTES + dimensions));
    for (let first = 0; first < group.length; first += vectorsPerSegment) {
      const vectors = group.slice(first, first + vectorsPerSegment);
      const bytes = encodeSegment(vectors, dimensions);
      segments.push({ path: await pathOf(model, bytes), model, bytes, vectors });
    }
  }
  return segments;
}

/** A file that is damaged, or is not what its name says, holds nothing. */
export async function readSegment(path: string, bytes: Uint8Array): Promise<StoredVector[]> {
  if (bytes.length < HEADER_BYTES || !sameBytes(bytes.subarray(0, MAGIC.length), MAGIC)) return [];
  const dimensions = new DataView(bytes.buffer, bytes.byteOffset).getUint32(MAGIC.length, true);
  const recordBytes = KEY_BYTES + dimensions;
  const count = (bytes.length - HEADER_BYTES) / recordBytes;
  if (!Number.isInteger(count)) return [];
  const expectedPath = await pathOf(modelOfSegment(path) ?? "", bytes);
  if (path !== expectedPath) return [];
  return Array.from({ length: count }, (_, at) => {
    const start = HEADER_BYTES + at * recordBytes;
    return {
      key: bytes.subarray(start, start + KEY_BYTES).toHex(),
      vector: new Int8Array(bytes.buffer, bytes.byteOffset + start + KEY_BYTES, dimensions),
    };
  });
}

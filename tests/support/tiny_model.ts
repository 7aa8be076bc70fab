// A static model small enough to build in a test. Words of one group share a direction; all others are zero.
import { lay } from "./machine.ts";

const GROUPS = [
  "car automobile vehicle sedan",
  "broken fault trouble stalled",
  "bread loaf baguette sourdough",
  "keep store preserve shelve",
  "doctor physician medic",
  "visit appointment consultation",
  "boat ferry ship",
  "invoice bill",
  "violin fiddle",
  "database sql",
  "proteins enzymes",
  "dough pastry",
].map((group) => group.split(" "));

/** `tensors` maps each name to `[shape, values]`. */
export function safetensors(tensors) {
  const entries = {};
  let start = 0;
  for (const [name, [shape, values]] of Object.entries(tensors)) {
    const end = start + values.length * Float32Array.BYTES_PER_ELEMENT;
    entries[name] = { dtype: "F32", shape, data_offsets: [start, end] };
    start = end;
  }
  const header = new TextEncoder().encode(JSON.stringify(entries));
  const data = Float32Array.from(Object.values(tensors).flatMap(([, values]) => values));
  const size = new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer);
  return Uint8Array.from([...size, ...header, ...new Uint8Array(data.buffer)]);
}

/** Writes the model's folder, and gives its path. Another `scale` makes another model. */
export function tinyModel(folder, scale = 1) {
  const words = ["[UNK]", ...GROUPS.flat()];
  const table = words.flatMap((word) => GROUPS.map((group) => group.includes(word) ? scale : 0));
  lay(folder, {
    "model.safetensors": safetensors({ embeddings: [[words.length, GROUPS.length], table] }),
    "tokenizer.json": JSON.stringify({
      added_tokens: [],
      normalizer: { type: "BertNormalizer", lowercase: true },
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: null,
      decoder: null,
      model: {
        type: "WordPiece",
        unk_token: "[UNK]",
        continuing_subword_prefix: "##",
        vocab: Object.fromEntries(words.map((word, id) => [word, id])),
      },
    }),
  });
  return folder;
}

/** Runs a command as the user, with --json. */
export async function asUser(machine, args, options) {
  const { code, screen } = await machine.terminal(["--json", ...args], [], options);
  return { code, screen, ...JSON.parse(screen.slice(screen.indexOf("{"))) };
}

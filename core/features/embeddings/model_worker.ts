// The thread that runs a model. It is bundled apart (scripts/_bundle.ts), so that no other command reads it.
import "./_no_location.ts";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { digest } from "../../base/files.ts";
import { answerCalls } from "../../base/thread.ts";
import type { ModelCall } from "./embedder.ts";
import type { InstalledModel } from "./installed.ts";
import { quantize, type Vector } from "./vectors.ts";

type Encoder = (text: string) => Promise<Vector>;

/** What each input of a graph holds at a position. One text runs at a time, so nothing is padding. */
const INPUTS: Record<string, (id: number, position: number) => number> = {
  input_ids: (id) => id,
  attention_mask: () => 1,
  token_type_ids: () => 0,
  position_ids: (_id, position) => position,
};

/** The build copies it beside this script. A checkout has it in its package. */
function runtimeUrl(): URL {
  if (import.meta.url.endsWith(".js")) return new URL("./onnxruntime.bin", import.meta.url);
  return new URL(import.meta.resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm"));
}

async function readChecked(
  { folder, hashes }: InstalledModel,
  name: keyof InstalledModel["hashes"],
): Promise<Uint8Array> {
  const bytes = await Deno.readFile(`${folder}/${name}`);
  if (await digest(bytes) !== hashes[name]) throw new Error(`${name} has changed since it was installed`);
  return bytes;
}

function pool({ data, dims }: Tensor, pooling: InstalledModel["pooling"]): Float32Array {
  const [values, width] = [data as Float32Array, dims.at(-1)!];
  if (pooling !== "mean") return pooling === "cls" ? values.subarray(0, width) : values.subarray(-width);
  const sum = new Float32Array(width);
  for (let at = 0; at < values.length; at++) sum[at % width] += values[at];
  return sum;
}

async function load(model: InstalledModel): Promise<Encoder> {
  env.logLevel = "fatal";
  env.wasm.numThreads = 1;
  const [runtime, weights, vocabulary] = await Promise.all([
    Deno.readFile(runtimeUrl()),
    readChecked(model, "model.onnx"),
    readChecked(model, "tokenizer.json"),
  ]);
  env.wasm.wasmBinary = runtime;
  const session = await InferenceSession.create(weights, { logSeverityLevel: 4 });
  const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(vocabulary)), {});
  const output = session.outputNames.find((name) => name === "sentence_embedding") ?? session.outputNames[0];
  return async (text) => {
    const { ids } = tokenizer.encode(text, { add_special_tokens: !model.isStatic });
    // The last token marks the end, so it stays.
    if (ids.length > model.max_tokens) ids.splice(model.max_tokens - 1, ids.length - model.max_tokens);
    const feeds = session.inputNames.map((name) => {
      if (!(name in INPUTS)) throw new Error(`it needs an input named ${name}`);
      const values = BigInt64Array.from(ids, (id, position) => BigInt(INPUTS[name](id, position)));
      return [name, new Tensor("int64", values, [1, ids.length])];
    });
    return quantize(pool((await session.run(Object.fromEntries(feeds), [output]))[output], model.pooling));
  };
}

let encoder: Promise<Encoder> | undefined;

answerCalls(async ({ model, text }: ModelCall) => await (await (encoder ??= load(model)))(text));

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

/** The runtime's level that logs only fatal errors. */
const LOG_FATAL = 4;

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

/** Makes one vector of a text's vectors, one for each token. A sum serves for the mean, since only direction counts. */
function pool({ data, dims }: Tensor, pooling: InstalledModel["pooling"]): Float32Array {
  const values = data as Float32Array;
  const width = dims[dims.length - 1];
  if (pooling === "cls") return values.subarray(0, width);
  if (pooling === "last") return values.subarray(-width);
  const sum = new Float32Array(width);
  for (let at = 0; at < values.length; at++) sum[at % width] += values[at];
  return sum;
}

function inputTensor(name: string, ids: number[]): Tensor {
  if (!(name in INPUTS)) throw new Error(`it needs an input named ${name}`);
  const values = BigInt64Array.from(ids, (id, position) => BigInt(INPUTS[name](id, position)));
  return new Tensor("int64", values, [1, ids.length]);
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
  const session = await InferenceSession.create(weights, { logSeverityLevel: LOG_FATAL });
  const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(vocabulary)), {});
  const outputName = session.outputNames.find((name) => name === "sentence_embedding") ?? session.outputNames[0];
  return async (text) => {
    const { ids } = tokenizer.encode(text, { add_special_tokens: !model.isStatic });
    // The last token marks the end, so it stays.
    if (ids.length > model.max_tokens) ids.splice(model.max_tokens - 1, ids.length - model.max_tokens);
    const inputs = Object.fromEntries(session.inputNames.map((name) => [name, inputTensor(name, ids)]));
    const outputs = await session.run(inputs, [outputName]);
    return quantize(pool(outputs[outputName], model.pooling));
  };
}

let loading: Promise<Encoder> | undefined;

answerCalls(async ({ model, text }: ModelCall): Promise<Vector> => {
  loading ??= load(model);
  const encoder = await loading;
  return await encoder(text);
});

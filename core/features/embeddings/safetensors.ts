// Most models are published as bare weights. This gives two common kinds a graph to run in, and 8-bit weights.
import * as z from "zod";
import { FLOAT_TYPE, Graph } from "./_onnx.ts";
import { MAX_INT8 } from "./vectors.ts";

export interface OnnxModel {
  onnx: Uint8Array;
  /** True for a model that is one table, with a vector for each token. */
  isStatic: boolean;
}

interface Tensor {
  values: Float32Array;
  shape: number[];
}

type Weights = (name: string) => Tensor | undefined;

/** What a file's header says of each tensor. Offsets count from the header's end. */
type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined>;

/** The file starts with its header's length, in 64 bits. */
const LENGTH_BYTES = 8;

const bertConfig = z.object({
  model_type: z.literal("bert"),
  hidden_act: z.literal("gelu"),
  position_embedding_type: z.literal("absolute").optional(),
  num_hidden_layers: z.int().min(1),
  num_attention_heads: z.int().min(1),
  layer_norm_eps: z.number().gt(0).lt(1).default(1e-12),
});

function readWeights(file: Uint8Array): Weights {
  const headerLength = Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  const dataStart = LENGTH_BYTES + headerLength;
  const header: Header = JSON.parse(new TextDecoder().decode(file.subarray(LENGTH_BYTES, dataStart)));
  return (name) => {
    const entry = header[name] ?? header[`bert.${name}`];
    if (!entry) return undefined;
    const [start, end] = entry.data_offsets;
    const { buffer } = file.slice(dataStart + start, dataStart + end);
    if (!["F32", "F16"].includes(entry.dtype)) throw new Error(`${name} holds ${entry.dtype} numbers, not F32 or F16`);
    const values = entry.dtype === "F16" ? new Float32Array(new Float16Array(buffer)) : new Float32Array(buffer);
    return { values, shape: entry.shape };
  };
}

/** Each row gets a scale of its own. */
function quantizeRows(
  { values, shape: [rows, columns] }: Tensor,
  { transpose }: { transpose: boolean },
): { bytes: Int8Array; scales: Float32Array } {
  const bytes = new Int8Array(rows * columns);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    let peak = 0;
    for (let column = 0; column < columns; column++) peak = Math.max(peak, Math.abs(values[row * columns + column]));
    const scale = peak / MAX_INT8 || 1;
    scales[row] = scale;
    for (let column = 0; column < columns; column++) {
      const at = row * columns + column;
      bytes[transpose ? column * rows + row : at] = Math.round(values[at] / scale);
    }
  }
  return { bytes, scales };
}

/** Adds the nodes that give each id's row of the table. */
function lookUp(graph: Graph, table: Tensor, ids: string): string {
  const { bytes, scales } = quantizeRows(table, { transpose: false });
  const rows = graph.node("Gather", [graph.constant(bytes, table.shape), ids]);
  const scale = graph.node("Gather", [graph.constant(scales, [scales.length, 1]), ids]);
  return graph.node("Mul", [graph.node("Cast", [rows], { to: FLOAT_TYPE }), scale]);
}

/** Adds a BERT encoder, and gives the name of its last layer's output. */
function addBert(graph: Graph, weights: Weights, config: z.output<typeof bertConfig>): string {
  const tensor = (name: string): Tensor => {
    const found = weights(name);
    if (!found) throw new Error(`it has no weights named ${name}`);
    return found;
  };
  const constant = (name: string): string => {
    const { values, shape } = tensor(name);
    return graph.constant(values, shape);
  };
  const dense = (name: string, input: string): string => {
    const matrix = tensor(`${name}.weight`);
    const { bytes, scales } = quantizeRows(matrix, { transpose: true });
    const quantized = [graph.constant(bytes, matrix.shape.toReversed()), graph.constant(scales)];
    return graph.node("com.microsoft:DynamicQuantizeMatMul", [input, ...quantized, "", constant(`${name}.bias`)]);
  };
  const addAndNormalize = (name: string, ...inputs: string[]): string =>
    graph.node(
      "LayerNormalization",
      [graph.node("Sum", inputs), constant(`${name}.LayerNorm.weight`), constant(`${name}.LayerNorm.bias`)],
      { epsilon: config.layer_norm_eps },
    );

  let state = addAndNormalize(
    "embeddings",
    lookUp(graph, tensor("embeddings.word_embeddings.weight"), graph.input("input_ids")),
    graph.node("Gather", [constant("embeddings.position_embeddings.weight"), graph.input("position_ids")]),
    graph.node("Gather", [constant("embeddings.token_type_embeddings.weight"), graph.input("token_type_ids")]),
  );
  for (let number = 0; number < config.num_hidden_layers; number++) {
    const layer = `encoder.layer.${number}`;
    const projections = ["query", "key", "value"].map((part) => dense(`${layer}.attention.self.${part}`, state));
    const heads = { num_heads: config.num_attention_heads };
    const attended = graph.node("com.microsoft:MultiHeadAttention", projections, heads);
    state = addAndNormalize(`${layer}.attention.output`, dense(`${layer}.attention.output.dense`, attended), state);
    const widened = graph.node("com.microsoft:Gelu", [dense(`${layer}.intermediate.dense`, state)]);
    state = addAndNormalize(`${layer}.output`, dense(`${layer}.output.dense`, widened), state);
  }
  return state;
}

/** `config` is the content of `config.json`, which a static model does without. */
export function toOnnx(file: Uint8Array, config: unknown): OnnxModel {
  const weights = readWeights(file);
  const graph = new Graph();
  const table = weights("embeddings") ?? weights("embedding.weight");
  if (table) {
    if (weights("mapping") ?? weights("weights")) throw new Error("static models with a token mapping cannot be run");
    const output = lookUp(graph, table, graph.input("input_ids"));
    return { onnx: graph.toFile(output), isStatic: true };
  }
  const { data } = bertConfig.safeParse(config);
  if (!data) throw new Error("only BERT and static models run from safetensors; others need an ONNX file");
  const output = addBert(graph, weights, data);
  return { onnx: graph.toFile(output), isStatic: false };
}

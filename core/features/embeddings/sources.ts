// Where a model comes from: a rule in rules/models/, or a folder of the user's.
import { digest, encode, readBytes, readText } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import { type Download, download } from "./hub.ts";
import { type ModelRule, modelRuleSchema, type Recipe, recipeSchema } from "./schema.ts";

export interface ModelFiles {
  format: "onnx" | "safetensors";
  weights: Uint8Array;
  tokenizer: Uint8Array;
  config?: Uint8Array;
}

export interface ModelSource {
  name: string;
  fingerprint: string;
  recipe: Recipe;
  read(): Promise<ModelFiles>;
}

export type KnownModel = ModelRule & { name: string };

/** The quickest to run comes first. */
const WEIGHTS = [
  "onnx/model_quantized.onnx",
  "model_quantized.onnx",
  "onnx/model.onnx",
  "model.onnx",
  "model.safetensors",
];
const USUAL_MAX_TOKENS = 256;

export function knownModels(): KnownModel[] {
  return embeddedRules("models").map(({ id, data }) => ({ ...modelRuleSchema.parse(data), name: id }));
}

/** By its rule's name, or by its name on the hub with or without the publisher. */
export function knownModel(name: string): KnownModel | undefined {
  return knownModels().find((model) =>
    [model.name, model.repository, model.repository.split("/")[1]].some((own) =>
      own.toLowerCase() === name.toLowerCase()
    )
  );
}

export function downloadSize({ files }: ModelRule): number {
  return Object.values(files).reduce((sum, { bytes }) => sum + bytes, 0);
}

const formatOf = (path: string): ModelFiles["format"] => path.endsWith(".onnx") ? "onnx" : "safetensors";

async function fingerprintOf(
  weights: string,
  tokenizer: string,
  { pooling, max_tokens, prefixes }: Recipe,
): Promise<string> {
  const identity = [weights, tokenizer, pooling, max_tokens, prefixes.query, prefixes.passage];
  return (await digest(encode(JSON.stringify(identity)))).slice(0, 16);
}

export async function hubSource(model: KnownModel, options: Download): Promise<ModelSource> {
  const { weights, tokenizer, config } = model.files;
  return {
    name: model.name,
    fingerprint: await fingerprintOf(weights.sha256, tokenizer.sha256, model),
    recipe: recipeSchema.parse(model),
    async read(): Promise<ModelFiles> {
      await options.onStart();
      return {
        format: formatOf(weights.path),
        config: config && await download(model, config, options),
        tokenizer: await download(model, tokenizer, options),
        weights: await download(model, weights, options),
      };
    },
  };
}

/** From the files that the sentence-transformers library saves, where the folder has them. */
function recipeIn(folder: string): Recipe {
  let file = "";
  const read = (name: string): Record<string, unknown> => JSON.parse(readText(`${folder}/${file = name}`) ?? "{}");
  try {
    const pooling = read("1_Pooling/config.json");
    const prompts = (read("config_sentence_transformers.json").prompts ?? {}) as Record<string, string>;
    const { max_seq_length } = read("sentence_bert_config.json");
    file = "its settings";
    return recipeSchema.parse({
      pooling: pooling.pooling_mode_cls_token ? "cls" : pooling.pooling_mode_lasttoken ? "last" : "mean",
      max_tokens: max_seq_length ?? USUAL_MAX_TOKENS,
      prefixes: { query: prompts.query ?? "", passage: prompts.document || prompts.passage || "" },
    });
  } catch {
    throw new Problem("invalid_argument", `In ${folder}, ${file} could not be understood.`, "Correct or remove it.");
  }
}

/** A copy of a known model counts as that model, so a machine with no network shares vectors with the others. */
export async function folderSource(folder: string): Promise<ModelSource> {
  const tokenizer = readBytes(`${folder}/tokenizer.json`);
  const [path, weights] = WEIGHTS.values().map((path) => [path, readBytes(`${folder}/${path}`)] as const)
    .find(([, bytes]) => bytes) ?? [];
  if (!path || !weights || !tokenizer) {
    throw new Problem(
      "invalid_argument",
      `${folder} holds no model.`,
      `It needs tokenizer.json, and one of ${WEIGHTS.join(", ")}.`,
    );
  }
  const [weightsHash, tokenizerHash] = await Promise.all([digest(weights), digest(tokenizer)]);
  const known = knownModels().find(({ files }) =>
    files.weights.sha256 === weightsHash && files.tokenizer.sha256 === tokenizerHash
  );
  const recipe = known ? recipeSchema.parse(known) : recipeIn(folder);
  return {
    name: known?.name ?? `folder:${folder.split(/[\\/]/).at(-1)}`,
    fingerprint: await fingerprintOf(weightsHash, tokenizerHash, recipe),
    recipe,
    read: () =>
      Promise.resolve({ format: formatOf(path), weights, tokenizer, config: readBytes(`${folder}/config.json`) }),
  };
}

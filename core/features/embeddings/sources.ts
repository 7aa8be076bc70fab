// Where a model comes from: a rule in rules/models/, or a folder of the user's.
import { digest, encode, isFileSystemError, readBytes, readText } from "../../base/files.ts";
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
const WEIGHT_FILES = [
  "onnx/model_quantized.onnx",
  "model_quantized.onnx",
  "onnx/model.onnx",
  "model.onnx",
  "model.safetensors",
];
const DEFAULT_MAX_TOKENS = 256;
const FINGERPRINT_LENGTH = 16;

export function knownModels(): KnownModel[] {
  return embeddedRules("models").map(({ id, data }) => ({ ...modelRuleSchema.parse(data), name: id }));
}

/** By its rule's name, or by its name on the hub with or without the publisher. */
export function knownModel(name: string): KnownModel | undefined {
  return knownModels().find((model) => {
    const [, withoutPublisher] = model.repository.split("/");
    return [model.name, model.repository, withoutPublisher].some((own) => own.toLowerCase() === name.toLowerCase());
  });
}

export function downloadSize({ files }: ModelRule): number {
  return Object.values(files).reduce((sum, { bytes }) => sum + bytes, 0);
}

function formatOf(path: string): ModelFiles["format"] {
  return path.endsWith(".onnx") ? "onnx" : "safetensors";
}

async function fingerprintOf(
  weights: string,
  tokenizer: string,
  { pooling, max_tokens, prefixes }: Recipe,
): Promise<string> {
  const identity = [weights, tokenizer, pooling, max_tokens, prefixes.query, prefixes.passage];
  const hash = await digest(encode(JSON.stringify(identity)));
  return hash.slice(0, FINGERPRINT_LENGTH);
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

function notUnderstood(folder: string, what: string): Problem {
  return new Problem("invalid_argument", `In ${folder}, ${what} could not be understood.`, "Correct or remove it.");
}

/** A file that is not there counts as empty. */
function readSettings(folder: string, name: string): Record<string, unknown> {
  try {
    const settings: Record<string, unknown> | null = JSON.parse(readText(`${folder}/${name}`) ?? "{}");
    if (settings !== null) return settings;
  } catch (error) {
    if (!(error instanceof SyntaxError || isFileSystemError(error))) throw error;
  }
  throw notUnderstood(folder, name);
}

function poolingOf(settings: Record<string, unknown>): Recipe["pooling"] {
  if (settings.pooling_mode_cls_token) return "cls";
  return settings.pooling_mode_lasttoken ? "last" : "mean";
}

/** From the files that the sentence-transformers library saves, where the folder has them. */
function recipeIn(folder: string): Recipe {
  const pooling = readSettings(folder, "1_Pooling/config.json");
  const prompts: Record<string, unknown> = {
    ...readSettings(folder, "config_sentence_transformers.json").prompts ?? {},
  };
  const { max_seq_length } = readSettings(folder, "sentence_bert_config.json");
  const { data: recipe } = recipeSchema.safeParse({
    pooling: poolingOf(pooling),
    max_tokens: max_seq_length ?? DEFAULT_MAX_TOKENS,
    prefixes: { query: prompts.query ?? "", passage: prompts.document || prompts.passage || "" },
  });
  if (!recipe) throw notUnderstood(folder, "its settings");
  return recipe;
}

function findWeights(folder: string): { path: string; weights: Uint8Array } | undefined {
  for (const path of WEIGHT_FILES) {
    const weights = readBytes(`${folder}/${path}`);
    if (weights) return { path, weights };
  }
  return undefined;
}

/** A copy of a known model counts as that model, so a machine with no network shares vectors with the others. */
export async function folderSource(folder: string): Promise<ModelSource> {
  const tokenizer = readBytes(`${folder}/tokenizer.json`);
  const found = findWeights(folder);
  if (!found || !tokenizer) {
    throw new Problem(
      "invalid_argument",
      `${folder} holds no model.`,
      `It needs tokenizer.json, and one of ${WEIGHT_FILES.join(", ")}.`,
    );
  }
  const { path, weights } = found;
  const [weightsHash, tokenizerHash] = await Promise.all([digest(weights), digest(tokenizer)]);
  const known = knownModels().find(({ files }) =>
    files.weights.sha256 === weightsHash && files.tokenizer.sha256 === tokenizerHash
  );
  const recipe = known ? recipeSchema.parse(known) : recipeIn(folder);
  return {
    name: known?.name ?? `folder:${folder.split(/[\\/]/).at(-1)}`,
    fingerprint: await fingerprintOf(weightsHash, tokenizerHash, recipe),
    recipe,
    read(): Promise<ModelFiles> {
      const config = readBytes(`${folder}/config.json`);
      return Promise.resolve({ format: formatOf(path), weights, tokenizer, config });
    },
  };
}

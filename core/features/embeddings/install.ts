import { renameOver } from "../../base/disk.ts";
import { digest, encode, readBytes, removeAll, writeDurably } from "../../base/files.ts";
import { withFileLock } from "../../base/lock.ts";
import { Problem } from "../../base/problem.ts";
import type { BrainHost } from "../../store/brain/brain.ts";
import { Embedder } from "./embedder.ts";
import { type InstalledModel, installedModel, MANIFEST, modelFolder } from "./installed.ts";
import { type OnnxModel, toOnnx } from "./safetensors.ts";
import type { ModelFiles, ModelSource } from "./sources.ts";
import { cosine } from "./vectors.ts";

/** No two have a subject in common. */
const UNRELATED_TEXTS = [
  "The ferry leaves the harbour at dawn",
  "Knead dough until it feels smooth",
  "Our invoice is overdue by three weeks",
  "Proteins fold inside living cells",
  "She tuned her violin before rehearsal",
  "This query needs a database index",
];
const INSTALL_WAIT_MS = 3_600_000;
/** Similarity is divided by `1 - baseline`, which must stay well above zero. */
const MAX_BASELINE = 0.95;

export async function isIntact({ folder, hashes }: InstalledModel): Promise<boolean> {
  for (const [name, hash] of Object.entries(hashes)) {
    const bytes = readBytes(`${folder}/${name}`) ?? new Uint8Array();
    if (await digest(bytes) !== hash) return false;
  }
  return true;
}

function asOnnx({ format, weights, config }: ModelFiles): OnnxModel {
  if (format === "onnx") return { onnx: weights, isStatic: false };
  return toOnnx(weights, config && JSON.parse(new TextDecoder().decode(config)));
}

/** Proves that the model runs, and finds its zero: some models give 0.7 to texts with nothing in common. */
async function calibrate(model: InstalledModel, host: BrainHost): Promise<InstalledModel> {
  using embedder = new Embedder(model, host.launcher.thread);
  const queries = await Promise.all(UNRELATED_TEXTS.map((text) => embedder.embed(text, "query")));
  const passages = await Promise.all(UNRELATED_TEXTS.map((text) => embedder.embed(text, "passage")));
  const cosines = queries.flatMap((query, at) => passages.toSpliced(at, 1).map((passage) => cosine(query, passage)));
  const baseline = cosines.reduce((sum, value) => sum + value) / cosines.length;
  return { ...model, dimensions: queries[0].length, baseline: Math.min(MAX_BASELINE, Math.max(0, baseline)) };
}

/** Writes the model's files and its manifest into `folder`. */
async function writeModel(
  source: ModelSource,
  files: ModelFiles,
  folder: string,
  host: BrainHost,
): Promise<InstalledModel> {
  const { name, fingerprint, recipe } = source;
  const { onnx, isStatic } = asOnnx(files);
  await writeDurably(`${folder}/model.onnx`, onnx);
  await writeDurably(`${folder}/tokenizer.json`, files.tokenizer);
  const hashes = { "model.onnx": await digest(onnx), "tokenizer.json": await digest(files.tokenizer) };
  const uncalibrated = { ...recipe, name, fingerprint, isStatic, hashes, folder, dimensions: 0, baseline: 0 };
  const model = await calibrate(uncalibrated, host);
  const { folder: _, ...manifest } = model;
  await writeDurably(`${folder}/${MANIFEST}`, encode(JSON.stringify(manifest, null, 2)));
  return model;
}

/** A failure of the disk stays as it is. Any other is the model's fault. */
function explainFailure(error: unknown, modelName: string): unknown {
  if (!(error instanceof Error) || /\(os error \d+\)/.test(error.message)) return error;
  const why = error instanceof Problem ? error.message : `${modelName} is not a usable model: ${error.message}.`;
  return new Problem("invalid_argument", `${why} Nothing was installed.`, "Choose another model.");
}

/** Puts a model in the cache unless it is there and sound. It appears whole and tried, or not at all. */
export function install(source: ModelSource, host: BrainHost): Promise<InstalledModel> {
  Deno.mkdirSync(host.cacheDir, { recursive: true });
  return withFileLock(`${host.cacheDir}/models.lock`, () => installUnderLock(source, host), INSTALL_WAIT_MS);
}

async function installUnderLock(source: ModelSource, host: BrainHost): Promise<InstalledModel> {
  const draft = modelFolder(host.cacheDir, "draft");
  removeAll(draft);
  const present = installedModel(host.cacheDir, source.fingerprint);
  if (present && await isIntact(present)) return present;
  const files = await source.read();
  try {
    Deno.mkdirSync(draft, { recursive: true });
    const model = await writeModel(source, files, draft, host).catch((error) => {
      throw explainFailure(error, source.name);
    });
    const folder = modelFolder(host.cacheDir, source.fingerprint);
    removeAll(folder);
    await renameOver(draft, folder);
    return { ...model, folder };
  } finally {
    removeAll(draft);
  }
}

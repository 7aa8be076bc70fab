import * as z from "zod";
import { isFileSystemError, readText } from "../../base/files.ts";
import { recipeSchema } from "./schema.ts";

export const MANIFEST = "manifest.json";

const manifestSchema = recipeSchema.extend({
  name: z.string(),
  /** Names the vectors: equal for the same files and recipe on any machine. */
  fingerprint: z.string(),
  isStatic: z.boolean(),
  hashes: z.object({ "model.onnx": z.string(), "tokenizer.json": z.string() }),
  dimensions: z.int(),
  /** The cosine that this model gives texts with nothing in common. */
  baseline: z.number(),
});

export type InstalledModel = z.output<typeof manifestSchema> & { folder: string };

export function modelFolder(cacheDir: string, fingerprint: string): string {
  return `${cacheDir}/models/${fingerprint}`;
}

/** Undefined when it is not there, or its manifest is damaged. Its files are checked when they load. */
export function installedModel(cacheDir: string, fingerprint: string): InstalledModel | undefined {
  const folder = modelFolder(cacheDir, fingerprint);
  try {
    const text = readText(`${folder}/${MANIFEST}`);
    if (text === undefined) return undefined;
    const { data: manifest } = manifestSchema.safeParse(JSON.parse(text));
    return manifest && { ...manifest, folder };
  } catch (error) {
    // A manifest that cannot be read counts as none: installing the model again replaces it.
    if (error instanceof SyntaxError || isFileSystemError(error)) return undefined;
    throw error;
  }
}

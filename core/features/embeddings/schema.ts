import * as z from "zod";

const file = z.strictObject({
  path: z.string().regex(/^\w[\w-]*(?:[./]\w[\w-]*)*$/),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  bytes: z.int().min(1),
});

/** How text becomes a vector, beyond the files. */
export const recipeSchema = z.object({
  pooling: z.enum(["mean", "cls", "last"]),
  max_tokens: z.int().min(2).describe("Longer text is cut."),
  prefixes: z.strictObject({ query: z.string(), passage: z.string() }).default({ query: "", passage: "" }),
});

export const modelRuleSchema = z.strictObject({
  summary: z.string().min(1),
  default: z.boolean().default(false),
  licence: z.string().min(1),
  repository: z.string().regex(/^[\w.-]+\/[\w.-]+$/).describe("Its name on Hugging Face."),
  revision: z.string().regex(/^[0-9a-f]{40}$/),
  files: z.strictObject({
    weights: file.describe("An ONNX or safetensors file."),
    tokenizer: file,
    config: file.optional().describe("The config.json that BERT weights in safetensors need."),
  }),
  ...recipeSchema.shape,
  examples: z.strictObject({ pass: z.array(z.string()), fail: z.array(z.string()) })
    .describe("Names that choose this model on the command line, and names that do not."),
});

export type Recipe = z.output<typeof recipeSchema>;
export type ModelRule = z.output<typeof modelRuleSchema>;
export type ModelFile = z.output<typeof file>;

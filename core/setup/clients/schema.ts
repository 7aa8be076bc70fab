import * as z from "zod";
import { hookSchema } from "../../features/hooks/schema.ts";
import { textExamples } from "../../formats/rules/examples.ts";

const path = z.string().describe("May hold ~, ${VARIABLE:-fallback} and ${APP_SETTINGS}, the OS's settings folder.");

/** A file in `rules/clients/`. */
export const clientSchema = z.strictObject({
  title: z.string(),
  aliases: z.array(z.string()).optional(),
  programs: z.array(z.string()).optional().describe("The client is on this machine when one of these is on PATH."),
  signs: z.array(path).optional().describe("Or when one of these exists."),
  only_by_name: z.boolean().optional().describe("Never found, and left out of --all."),
  files: z.array(path).min(1).describe("The first that exists is edited, else the last is made."),
  windows_package: z.string().optional()
    .describe("Its name as an MSIX package. ${APP_SETTINGS} is then the package's own copy, if it has one."),
  format: z.enum(["json", "toml"]).optional().describe("By default JSON, with comments and trailing commas."),
  servers: z.string().describe("The top-level key that holds the servers."),
  fields: z.record(z.string(), z.unknown()).optional().describe("What a new entry holds besides its command."),
  command: z.literal("list").optional().describe("`command` holds the arguments too, and there is no `args`."),
  environment: z.string().optional().describe("The key for variables, when it is not `env`."),
  passes: z.record(z.string(), z.union([z.array(z.string()), z.record(z.string(), z.string())])).optional()
    .describe("Added to the entry's own lists and tables, so that the server gets variables that the client hides."),
  hooks: hookSchema.optional(),
  skills: path.optional().describe("The folder that it reads skills from."),
  examples: textExamples.describe("`pass`: files that take the entry and give it back. `fail`: files left alone."),
});

export type ClientRule = z.output<typeof clientSchema>;

import { memoryInput } from "../features/memory/input.ts";
import { planMemory, prepareMemory } from "../features/memory/remember.ts";
import { writeOperation } from "./runner/define.ts";

export default writeOperation({
  name: "remember",
  summary: "Save one lasting memory. Duplicates are detected, and a new fact supersedes the old.",
  effect: "write",
  destructive: false,
  input: memoryInput,
  positional: ["content"],
  content: "content",
  examples: [
    'cabecao remember "Answer in Portuguese" --type preference',
    'cabecao remember "The shop runs on Postgres 17" --subject Shop --predicate database --object "Postgres 17"',
  ],
  prepare: (memory, { brain }) => prepareMemory(brain, memory),
  plan: (memory, context) => planMemory(context, memory),
  render({ decision, path, candidates, superseded }, style): string {
    if (decision === "skipped") return path ? `Already remembered in ${style.bold(path)}` : "Skipped.";
    if (decision === "updated") return `Updated ${style.bold(path ?? "")}`;
    if (decision !== "needs_resolution") {
      return `Remembered in ${style.bold(path ?? "")}${
        superseded.length > 0 ? `, superseding ${superseded.join(", ")}` : ""
      }`;
    }
    return [
      style.yellow("Not saved yet: something like it is there."),
      ...candidates.map(({ id, path, content }) => `  ${style.bold(id ?? path)}  ${content.split("\n")[0]}`),
      "Run it again with --resolution create, skip, update:ID or supersede:ID.",
    ].join("\n");
  },
});

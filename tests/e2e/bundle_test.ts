import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { needs } from "../support/needs.ts";

/** Those on neighbouring lines become one. */
const DECLARATIONS = /(^ *(await )?using \w+ =.*\n)+/gm;

function count(folder, ending, pattern) {
  const root = fileURLToPath(new URL(`../../${folder}/`, import.meta.url));
  return readdirSync(root, { recursive: true }).filter((path) => path.endsWith(ending) && !path.startsWith("cache"))
    .flatMap((path) => readFileSync(root + path, "utf8").match(pattern) ?? []).length;
}

// The minifier folds a `using` variable into the next statement when that is its only use, and then nothing is
// disposed: a lock stays, or a server runs out of file handles.
Deno.test(needs("bundle", "the bundle keeps every `using` declaration"), () => {
  const written = ["core", "cli", "mcp"].reduce(
    (sum, folder) => sum + count(folder, ".ts", DECLARATIONS),
    0,
  );
  const bundled = count("dist/lib", ".js", /\busing [\w$]+=/g);
  assert.equal(bundled, written, "use each `using` variable twice, or not in the statement that follows it");
});

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../", import.meta.url));
/** Lowest first. A file imports from its own layer or a lower one. */
const LAYERS = [
  ...["base", "formats", "store", "change", "features", "setup", "operations"].map((layer) => `core/${layer}/`),
  "mcp/",
  "cli/",
];

const read = (path) => readFileSync(ROOT + path, "utf8");
const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));

function sourcesIn(folder) {
  const paths = readdirSync(ROOT + folder, { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  return paths.filter((path) => path.endsWith(".ts")).map((path) => `${folder}/${path}`);
}

/** Imports of types and lazy imports count too. */
function importsIn(folder) {
  return sourcesIn(folder).flatMap((from) =>
    [...read(from).matchAll(/(?:from |import |import\()"(\.[^"]+\.ts)"/g)]
      .map(([, specifier]) => ({ from, to: posix.join(posix.dirname(from), specifier) }))
  );
}

/** The imports that lead from some folder back to itself, or undefined. */
function findRing(imports) {
  const crossing = imports.filter(({ from, to }) => posix.dirname(from) !== posix.dirname(to));
  const byFolder = Map.groupBy(crossing, ({ from }) => posix.dirname(from));
  const cleared = new Set();
  function visit(folder, trail) {
    const start = trail.findIndex(({ from }) => posix.dirname(from) === folder);
    if (start >= 0) return trail.slice(start);
    if (cleared.has(folder)) return undefined;
    for (const step of byFolder.get(folder) ?? []) {
      const ring = visit(posix.dirname(step.to), [...trail, step]);
      if (ring) return ring;
    }
    cleared.add(folder);
  }
  return byFolder.keys().map((folder) => visit(folder, [])).find(Boolean);
}

Deno.test("every file of core lies in one of the seven layers", () => {
  assert.deepEqual(sourcesIn("core").filter((path) => layerOf(path) < 0), []);
});

Deno.test("no import goes up a layer", () => {
  const imports = ["core", "mcp", "cli"].flatMap(importsIn);
  assert.deepEqual(imports.filter(({ from, to }) => layerOf(to) > layerOf(from) || layerOf(to) < 0), []);
});

Deno.test("no folders import each other, directly or round a ring", () => {
  const ring = [{ from: "a/1.ts", to: "b/1.ts" }, { from: "b/2.ts", to: "c/1.ts" }, { from: "c/1.ts", to: "a/2.ts" }];
  assert.deepEqual(findRing(ring), ring);
  assert.equal(findRing(["core", "mcp"].flatMap(importsIn)), undefined);
});

Deno.test("only mcp/ knows the SDK, and core never prints", () => {
  for (const path of ["core", "cli"].flatMap(sourcesIn)) {
    assert.doesNotMatch(read(path), /from "@modelcontextprotocol/, path);
  }
  for (const path of sourcesIn("core")) assert.doesNotMatch(read(path), /console\.\w+\(|Deno\.std(out|err)/, path);
});

/** The files that look past an agent's view of the brain, each with its reason. */
const SEE_HIDDEN_FILES: Record<string, string> = {
  "core/change/edit/new_note.ts": "finds a name that is free on the disk",
  "core/change/edit/relink_hidden.ts": "mends links silently",
  "core/change/policy/places.ts": "checks a write against the disk",
  "core/change/undo/_hidden.ts": "puts mended links back",
  "core/change/undo/revert.ts": "checks a write against the disk",
  "core/change/write/_hidden.ts": "refuses a write in any spelling",
  "core/features/ask/_privacy_filter.ts": "masks the names of private notes",
  "core/features/ask/mod.ts": "masks the names of private notes",
  "core/features/ask/sharing.ts": "masks the names of private notes",
  "core/features/consolidate/rollback.ts": "takes a failed run back in full",
  "core/features/consolidate/session.ts": "squashes nothing away",
  "core/features/export/graph.ts": "withholds facts about private notes",
  "core/features/export/save.ts": "checks a write against the disk",
  "core/features/import/_plan.ts": "spells a folder to write to",
  "core/operations/forget.ts": "spells a folder to write to",
  "core/setup/upgrade/mod.ts": "is the user's alone",
};

Deno.test("only the listed files look past what an agent may see", () => {
  const wayRound =
    /seenBy\("user"\)|reader: "user"|withHiddenFiles\(|import \{[^}]*\blocate\b[^}]*\} from "[^"]*paths\.ts"/;
  const sources = ["core", "mcp", "cli"].flatMap(sourcesIn).filter((path) => !path.startsWith("core/store/brain/"));
  const unlisted = sources.filter((path) => wayRound.test(read(path)) && !(path in SEE_HIDDEN_FILES));
  assert.deepEqual(unlisted, [], "Use the caller's own brain and `brain.locate`, or list the file with its reason.");
});

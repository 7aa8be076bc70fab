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

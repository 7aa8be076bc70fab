import * as fc from "fast-check";
import assert from "node:assert/strict";
import { globMatcher, ignoreMatcher } from "../../core/formats/paths/glob.ts";

Deno.test("globs agree with their regular expressions", async () => {
  const parts = (...names) => fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(parts("**", "*", "a*", "*b", "?", "a", "*a*b"), parts("a", "b", "ab", "aab"), (glob, path) => {
      const source = glob.map((part) =>
        part === "**" ? "([^/]+/)*" : `${part.replaceAll("*", "[^/]*").replace("?", "[^/]")}/`
      );
      assert.equal(
        globMatcher([glob.join("/")])(path.join("/")),
        new RegExp(`^${source.join("")}$`).test(`${path.join("/")}/`),
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
  assert.deepEqual(["a/x.md", "b/a/x.md", "b/t/x.md"].map(ignoreMatcher(["/a", "t"])), [true, false, true]);
});

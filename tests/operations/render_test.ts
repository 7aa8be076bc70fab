import assert from "node:assert/strict";
import { indented } from "../../core/operations/shared/render.ts";

Deno.test("a snippet is wrapped between words, and loses none", () => {
  const line = `${"word ".repeat(40)}${"长".repeat(100)} end`;
  const lines = indented(line).split("\n");
  assert.equal(lines.map((one) => one.slice(2)).join(" "), line);
  assert.deepEqual(lines.map((one) => one.length <= 78), [true, true, true, false, true]);
});

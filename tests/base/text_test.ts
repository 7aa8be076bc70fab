import assert from "node:assert/strict";
import { lineEndingOf, oneLine, withLineEnding } from "../../core/base/text.ts";

Deno.test("a text's line ending is that of its first line, or LF", () => {
  assert.equal(lineEndingOf("a\r\nb\n"), "\r\n");
  assert.equal(lineEndingOf("a\nb\r\n"), "\n");
  assert.equal(lineEndingOf("no break\r"), "\n");
  assert.equal(lineEndingOf(""), "\n");
});

Deno.test("mixed line endings become one kind, and a lone carriage return stays", () => {
  assert.equal(withLineEnding("a\nb\r\nc\rd", "\r\n"), "a\r\nb\r\nc\rd");
  assert.equal(withLineEnding("a\nb\r\nc\rd", "\n"), "a\nb\nc\rd");
});

Deno.test("oneLine leaves no break or control character, and stays well formed when it cuts", () => {
  assert.equal(oneLine(" Title\r\n\r\nTrailer:\u2028x\x1b\0 "), "Title Trailer: x");
  assert.equal(oneLine("abcde", 5), "abcde");
  assert.equal(oneLine("abcdef", 5), "abcd…");
  assert.ok(oneLine("abc🍵def", 5).isWellFormed());
});

import * as fc from "fast-check";
import assert from "node:assert/strict";
import { encode } from "../../core/base/files.ts";
import { fillPlaceholders } from "../../core/formats/rules/examples.ts";
import { acceptedBy, withAccepted } from "../../core/formats/secrets/accepted.ts";
import { builtInScanner } from "../../core/formats/secrets/mod.ts";

const ASSIGNMENT = fillPlaceholders("\ntoken={{random:16}}\n", 1);
const KEY = fillPlaceholders("\nghp_{{random:36}}\n", 1);

function rulesFound(text: string, path?: string): string[] {
  const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
  return builtInScanner().scanBytes(bytes, { honourAllow: true, path }).map(({ rule }) => rule);
}

Deno.test("only exact rules run on media, and neither a note nor plain text can pass for media", () => {
  for (
    const start of ["OggS\0", "\x89PNG\r\n", "\0\0\0 ftypM4A ", "ID3\x04\0", "RIFF\0\0\0\0WAVE", "%PDF-1.7\n%\xe2\xe3"]
  ) {
    assert.deepEqual(rulesFound(start + ASSIGNMENT + KEY, "a.bin"), ["github-token"], start);
    assert.deepEqual(rulesFound(start + ASSIGNMENT, "a.md"), ["generic-assignment"], start);
  }
  assert.deepEqual(rulesFound(`GIF89a${ASSIGNMENT}`, "a.gif"), ["generic-assignment"]);
  assert.deepEqual(rulesFound(`SQLite format 3\0${ASSIGNMENT}`, "a.db"), ["generic-assignment"]);
});

Deno.test("a file gives the same finds in whatever pieces it arrives", () => {
  const scanner = builtInScanner();
  const filler = "chá e café\n".repeat(322_637);
  const bytes = encode(filler + KEY.repeat(5) + filler.slice(0, 50_000) + KEY);
  const whole = scanner.scan(new TextDecoder().decode(bytes), { honourAllow: true });
  assert.equal(whole.length, 6);
  const inPieces = fc.property(fc.integer({ min: 1_000, max: 5_000_000 }), (size) => {
    const file = scanner.open({ honourAllow: true });
    for (let at = 0; at < bytes.length; at += size) file.write(bytes.subarray(at, at + size));
    assert.deepEqual(file.end(), whole);
  });
  fc.assert(inPieces, { seed: 1, numRuns: 4, examples: [[65_536]] });
});

Deno.test("the record of accepted finds holds however it was saved, and when two machines began it apart", () => {
  const joined = withAccepted("", "one\nvalue", "rule") +
    withAccepted(withAccepted("", "two", "rule"), "three", "rule");
  const isAccepted = acceptedBy(joined.replaceAll("\n", "\r\n"));
  assert.deepEqual(["one\r\nvalue", "two", "three", "four"].map(isAccepted), [true, true, true, false]);
});

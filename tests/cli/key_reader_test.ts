import * as fc from "fast-check";
import assert from "node:assert/strict";
import { KeyReader } from "../../cli/launcher/screen/key_reader.ts";

/** Takes text, and numbers that are milliseconds of silence. Gives the keys, and each paste in a list. */
function read(...steps) {
  const events = [];
  const timers = new Set();
  let now = 0;
  const reader = new KeyReader((event) => events.push(event.key ?? [event.text]), (callback, ms) => {
    const timer = { callback, due: now + ms };
    timers.add(timer);
    return () => timers.delete(timer);
  });
  for (const step of [...steps, 10_000]) {
    if (typeof step === "string") {
      reader.feed(step);
      continue;
    }
    now += step;
    for (const timer of [...timers].filter(({ due }) => due <= now)) {
      if (timers.delete(timer)) timer.callback();
    }
  }
  return events;
}

Deno.test("keys that a person types are keys", () => {
  assert.deepEqual(read("a", 50, "É", 50, "😀", 50, "\r", 50, "\x1b", 50, "\x7f"), [
    "a",
    "É",
    "😀",
    "enter",
    "escape",
    "backspace",
  ]);
  assert.deepEqual(read("\x1b[A\x1bOB\x1b[6~", "\x1b", 5, "[", 5, "A", 50, "\x1b[15~"), [
    "up",
    "down",
    "pagedown",
    "up",
  ]);
  assert.deepEqual(read("j", 400, "j", 15, "jj", 15, "j"), ["j", "j", "j", "j", "j"]);
  assert.deepEqual(read("xy\x03"), ["interrupt", ["xy"]]);
});

Deno.test("the last piece of a paste is no key, and nor is what a paste holds after a closing bracket", () => {
  assert.deepEqual(read("really", 200, "a", 400, "u"), [["reallya"], "u"]);
  assert.deepEqual(read("\x1b[200~a\x1b[201~"), [["a"]]);
  assert.deepEqual(read("\x1b[200~x", 1_000, "\x03\x1b[201~u"), [["x\x03u"]]);
  assert.deepEqual(read("j", 100, "j", 2, "u"), ["j", "j", ["u"]]);
  assert.deepEqual(read("\x1ba"), [["\x1ba"]]);
});

Deno.test("no pasted text gives a key, however it is cut into pieces", () => {
  const character = fc.constantFrom(..."aAuryzqjk/ \r\né😀");
  const pieces = fc.array(fc.tuple(character, fc.nat(25)), { minLength: 2, maxLength: 40 });
  fc.assert(
    fc.property(pieces, fc.boolean(), (steps, isBracketed) => {
      const [start, end] = isBracketed ? ["\x1b[200~", "\x1b[201~"] : ["", ""];
      assert.deepEqual(read(...start, ...steps.flat(), ...end), [[steps.map(([text]) => text).join("")]]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

// A server outlives other processes, so before each call it finishes what they have left.
import assert from "node:assert/strict";
import { warningListeners } from "../../core/base/warn.ts";
import { inProcessBrain, interruptedWrite } from "../support/in_process.ts";

const TEA = "wiki/tea.md";
const APPEND = { path: TEA, mode: "append", content: "Two" };
const SERVER = { channel: "mcp" };

Deno.test("a server finishes another process's interrupted write before it reads", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const { record } = await interruptedWrite(it.brain, () => it.call("write_page", APPEND));
  assert.equal(it.machine.read(TEA), "One\n");

  const { note } = await it.call("read", { path: TEA }, SERVER);
  assert.equal(note.content, "One\n\nTwo\n");
  assert.equal(it.machine.git("rev-parse", "HEAD"), record.commit);
  assert.equal(it.machine.git("status", "--short"), "");
});

Deno.test("a recovery that fails is reported, stops writing but not reading, and is tried again", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  await interruptedWrite(it.brain, () => it.call("write_page", APPEND));
  const warnings = [];
  const listener = (message) => warnings.push(message);
  warningListeners.add(listener);
  try {
    it.brain.git.head = () => Promise.reject(new Error("git is out of order"));
    assert.equal((await it.call("read", { path: TEA }, SERVER)).note.content, "One\n");
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /^Interrupted work could not be finished yet: .*out of order/);
    const { error } = await it.call("write_page", { path: "wiki/new.md", content: "New" }, SERVER);
    assert.match(error.message, /out of order/);

    delete it.brain.git.head;
    assert.equal((await it.call("read", { path: TEA }, SERVER)).note.content, "One\n\nTwo\n");
  } finally {
    warningListeners.delete(listener);
  }
});

// The refusals that no confirmation lifts.
import assert from "node:assert/strict";
import { encode } from "../../core/base/files.ts";
import { LIMITS } from "../../core/base/limits.ts";
import { checkControlFile } from "../../core/change/policy/control_files.ts";
import { inProcessBrain, USER } from "../support/in_process.ts";
import { fakeToken } from "../support/machine.ts";

const TEA = "wiki/tea.md";

Deno.test("a write cannot take a note past the size limit", async () => {
  await using it = inProcessBrain();
  const after = encode("\n".repeat(LIMITS.noteBytes + 1));
  assert.equal((await it.writePlan(() => [{ path: TEA, after }])).error?.code, "too_large");
});

Deno.test("a secret is refused in fields that reach only the commit message", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const inSession = await it.call("write_page", { path: "wiki/new.md", content: "New", session_handle: fakeToken() });
  assert.equal(inSession.error?.code, "secret_detected");
  const inReason = await it.call("forget", { id: TEA, reason: fakeToken() });
  assert.equal(inReason.error?.code, "secret_detected");
});

Deno.test("neither a reason nor a user's name can start a trailer", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n" });
  const text = "two\nCabecao-Reverts: lines";
  assert.equal((await it.call("forget", { id: TEA, reason: text }, { ...USER, remoteUser: text })).changed, true);
  assert.doesNotMatch(it.machine.git("log", "-1", "--format=%B"), /^Cabecao-Reverts/m);
});

Deno.test("a control file cannot be removed, garbled, or turned against the brain", () => {
  const check = (path, before, after) => () => checkControlFile({ path, before: encode(before), after });
  assert.throws(check(".cabecao.json", "{}", undefined), /cannot be removed/);
  assert.throws(check(".cabecao.json", "{}", encode('{"embedding": {}}')), { code: "human_only" });
  assert.throws(check(".gitignore", "", Uint8Array.of(0xe9)), /would not be UTF-8/);
  assert.throws(check(".gitignore", ".cabecao/\n", encode(".cabecao/\n!.cabecao/\n")), /must keep .cabecao\/ out/);
  for (const line of ["*", "*.md", "**/*.md", "/memory/", "wiki/**", ".cabecao.json"]) {
    assert.throws(check(".gitignore", "", encode(line)), /the brain's own files/, line);
  }
  for (const setting of ["diff=mine", "merge=mine", "working-tree-encoding=UTF-16"]) {
    assert.throws(check(".gitattributes", "", encode(`*.md ${setting}`)), /may not name a filter/, setting);
  }
  assert.doesNotThrow(check(".gitattributes", "*.pdf filter=lfs\n", encode("*.pdf filter=lfs\n*.log merge=union\n")));
});

Deno.test("only the user's undo brings back git settings that a write could not make", async () => {
  const line = "*.pdf diff=pdf\n";
  await using it = inProcessBrain({ ".gitattributes": `# Mine\n${line}` });
  const { op } = await it.call("patch_page", { path: ".gitattributes", old: line, new: "# None\n" }, USER);
  assert.equal((await it.call("undo", { op })).error?.code, "invalid_argument");
  assert.equal((await it.call("undo", { op }, USER)).changed, true);
});

Deno.test("nothing is written inside another repository", async () => {
  await using it = inProcessBrain();
  it.machine.git("init", "-q", "wiki/clone");
  const { error } = await it.call("write_page", { path: "wiki/clone/deep/new.md", content: "New" });
  assert.match(error?.message ?? "", /lies in another git repository/);
});

Deno.test("a plan cannot create a file at a path that is taken, in any letter case", async () => {
  await using it = inProcessBrain({ [TEA]: "One\n", "wiki/box.md/in.md": "In\n" });
  const before = it.machine.state();
  for (const path of [TEA, "wiki/TEA.md", "wiki/box.md"]) {
    assert.equal((await it.writePlan(() => [{ path, after: encode("New\n") }])).error?.code, "already_exists", path);
  }
  assert.deepEqual(it.machine.state(), before);
});

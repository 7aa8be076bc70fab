// The check that every path goes through before it is read or written.
import assert from "node:assert/strict";
import { locate } from "../../core/store/brain/paths.ts";
import { lay, Machine } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

Deno.test("a path outside the brain is refused in any system's spelling", async () => {
  await using machine = new Machine();
  const refusals = [
    [/is absolute/, ["/a.md", "\\a.md", "~/a.md", "C:/a.md", "c:\\a.md"]],
    [/leaves the brain/, ["../a.md", "wiki/../../a.md", "wiki\\..\\..\\a.md"]],
    [/starts with a dot/, [".git/config", "wiki\\.hidden\\a.md", "wiki/.gitignore"]],
  ];
  for (const [message, paths] of refusals) {
    for (const path of paths) assert.throws(() => locate(machine.root, path), { code: "unsafe_path", message }, path);
  }
});

Deno.test("an overlong path, or one with an empty part, is invalid", async () => {
  await using machine = new Machine();
  for (const path of ["a/".repeat(512) + "b.md", "", "wiki//a.md", "wiki/"]) {
    assert.throws(() => locate(machine.root, path), { code: "invalid_path" }, path);
  }
});

Deno.test(needs("fifos", "a named pipe is not taken for a note or a folder"), async () => {
  await using machine = new Machine();
  assert.ok(new Deno.Command("mkfifo", { args: [`${machine.home}/pipe.md`] }).outputSync().success);
  assert.throws(() => locate(machine.home, "pipe.md"), /is not an ordinary file/);
});

Deno.test("a control file's name reaches no other dot-file", async () => {
  await using machine = new Machine();
  lay(machine.root, { ".GitIgnore": "" });
  assert.throws(() => locate(machine.root, ".gitignore"), { code: "unsafe_path" });
});

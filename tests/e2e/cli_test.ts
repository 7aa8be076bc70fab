import assert from "node:assert/strict";
import { dirname } from "node:path";
import { BIN, lay, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

Deno.test("content comes from an argument, a file, stdin or JSON", async () => {
  await using machine = await tempBrain({ "a.md": "A\n" });
  lay(machine.home, { "in.txt": "\ufeffFrom a file", "latin.txt": new Uint8Array([0xe9]) });
  const write = (args, input) => machine.json(["write", "a.md", "--mode", "append", ...args], { input });
  await write(["- [ ] From an argument"]);
  await write(["--file", "in.txt"]);
  await write([], "From stdin");
  await write(["--json-input"], '{"content": "From JSON"}');
  await machine.json(["set-properties", "a.md", "--set", "zip=01234", "--set", "n=2", "--set", "up=[[b]]"]);
  assert.match(machine.read("a.md"), /---\nA\n\n- \[ \] From an argument\n\nFrom a file\n\nFrom stdin\n\nFrom JSON\n$/);
  assert.partialDeepStrictEqual((await machine.json(["read", "a"])).data.frontmatter, {
    zip: "01234",
    n: 2,
    up: "[[b]]",
  });
  assert.equal((await write(["--file", "latin.txt"])).error.code, "invalid_argument");
  assert.equal((await write(["--file", "none.txt"])).error.code, "not_found");
  assert.equal((await write([], "x".repeat(5_000_000))).error.code, "too_large");
  assert.equal((await write([])).code, 2);
});

Deno.test(needs("terminal", "the user may ingest any file, and an agent only the brain's"), async () => {
  await using machine = await tempBrain();
  lay(machine.home, { "Tea notes.txt": "Outside.\r\n" });
  for (const args of [[`${machine.home}/Tea notes.txt`], ["--file", "Tea notes.txt"]]) {
    assert.equal((await machine.json(["ingest", ...args])).error.code, "unsafe_path");
  }
  assert.equal((await machine.terminal(["ingest", "Tea notes.txt"])).code, 0);
  assert.match(machine.read("raw/articles/tea-notes.md"), /origin: ingest:file\r\ntrust: low\r\n---\r\nOutside\.\r\n$/);
  assert.match((await machine.terminal(["ingest", "Tea notes.txt"])).screen, /already/);
});

Deno.test(
  needs("terminal", "mistakes get a suggestion and a next step, and a note cannot drive the terminal"),
  async () => {
    await using machine = await tempBrain({ "kettle.md": "\x1b]0;title\x07 \x1b[31mred\n" });
    const typo = await machine.run(["remeber"]);
    assert.deepEqual([typo.code, typo.stdout], [2, ""]);
    assert.match(typo.stderr, /Did you mean remember\?\nNext: /);
    assert.partialDeepStrictEqual(await machine.json(["search", "--limt", "3"]), {
      code: 2,
      ok: false,
      command: "search",
    });
    assert.match((await machine.run(["read", "ketle"])).stderr, /not_found[^]*Did you mean kettle\.md/);
    assert.match((await machine.run(["patch", "--help"])).stdout, /Examples:\n {2}cabecao patch/);
    assert.doesNotMatch((await machine.terminal(["read", "kettle"])).screen, /[\x1b\x07]/);
    assert.doesNotMatch((await machine.run(["status"], { env: { NO_COLOR: "" } })).stdout, /\x1b/);
  },
);

Deno.test("every sandbox probe is denied by the runtime", async () => {
  await using machine = await tempBrain();
  const { code, data: { probes } } = await machine.json(["sandbox"]);
  assert.deepEqual([code, probes.filter(({ denied }) => !denied)], [0, []]);
  for (const name of ["search", "mcp"]) assert.ok(probes.filter(({ profile }) => profile === name).length >= 4);
});

Deno.test(needs("symlinks", "the build works from a copy, through a link, with a library path set"), async () => {
  await using machine = await tempBrain({ "a.md": "Tea.\n" });
  const copy = `${machine.home}/a copy`;
  const portable = [...Deno.readDirSync(dirname(BIN))].some(({ name }) => name === "lib");
  Deno.mkdirSync(copy);
  assert.ok(
    new Deno.Command("cp", { args: ["-R", BIN, ...portable ? [`${dirname(BIN)}/lib`] : [], copy] }).outputSync()
      .success,
  );
  Deno.symlinkSync(`a copy/${BIN.split("/").pop()}`, `${machine.home}/linked`);
  const options = { program: `${machine.home}/linked`, env: { LD_LIBRARY_PATH: "/nowhere", GIT_DIR: "/nowhere" } };
  assert.equal((await machine.json(["remember", "Coffee."], options)).data.changed, true);
});

Deno.test("a command has its tool's name, and malformed arguments are a mistake of usage", async () => {
  await using machine = await tempBrain({ "a.md": "# A\n" });
  for (const command of ["edit_section", "edit-section"]) {
    assert.partialDeepStrictEqual(await machine.json([command, "a.md", "A", "More.", "--mode", "append"]), {
      code: 0,
      command,
    });
  }
  for (const args of [["read"], ["read", "a", "--offset", "x"]]) assert.equal((await machine.json(args)).code, 2);
});

Deno.test("text that was taken for a flag is met with the way to pass it", async () => {
  await using machine = await tempBrain({ "a.md": "# A\n" });
  assert.match(JSON.stringify(await machine.json(["search", "tag:sea", "-soup"])), /put `--` before it/);
  assert.equal((await machine.json(["search", "--json", "tag:sea", "--", "-soup"])).code, 0);
});

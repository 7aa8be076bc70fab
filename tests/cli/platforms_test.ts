// Each OS's keyboard, paths and folders, tested on any.
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { openTerminal } from "../../cli/launcher/keyboard.ts";
import { osFolder, pathsOf, requireLocal } from "../../cli/launcher/os_paths.ts";
import clients from "../../cli/launcher/services/clients.ts";
import { toProblem } from "../../core/base/problem.ts";
import { argumentsFor, runIsolated } from "../../core/features/ask/program.ts";
import { withoutPersonalPaths } from "../../core/setup/self_test/mod.ts";
import { lay, Machine } from "../support/machine.ts";

const { spell, split } = pathsOf("windows");

Deno.test("on Windows the keys come from standard input, and elsewhere never do", async () => {
  const keyboard = (count: number) => ({ read: () => Promise.resolve(count), setRaw() {}, [Symbol.dispose]() {} });
  const on = (os: string, isTerminal: boolean, open = () => keyboard(2)) =>
    openTerminal({ os, stdin: { ...keyboard(1), isTerminal: () => isTerminal }, open });
  assert.equal(await on("windows", true).read(new Uint8Array(2)), 1);
  assert.equal(on("windows", false), undefined);
  assert.equal(await on("darwin", false).read(new Uint8Array(2)), 2);
  assert.equal(on("linux", true, () => assert.fail("There is no controlling terminal.")), undefined);
});

Deno.test("a Windows path has one spelling, whichever shell or editor wrote it", () => {
  for (
    const path of ["C:\\Zoé Q\\a.md", "c:/Zoé Q/a.md", "/c/Zoé Q/a.md", "/c:/Zoé Q/a.md", "\\\\?\\C:\\Zoé Q\\a.md"]
  ) {
    assert.equal(spell(path), "C:/Zoé Q/a.md");
  }
  assert.equal(spell("\\\\?\\UNC\\nas\\notes"), "//nas/notes");
  assert.equal(spell(".\\journal\\"), "./journal/");
  assert.equal(pathsOf("linux").spell("/c/a\\b"), "/c/a\\b");
  assert.deepEqual(split('"c:\\My tools";D:\\bin'), ["C:/My tools", "D:/bin"]);
  const paths = fc.string({ unit: fc.constantFrom("\\", "/", "c", "C", ":", "?", "a", " ") });
  fc.assert(fc.property(paths, (path) => !spell(path).includes("\\")), { seed: 1 });
});

Deno.test("each OS has its own folders for settings and downloads", () => {
  const env = { APPDATA: "D:/roaming", XDG_CACHE_HOME: "/fast" };
  const folders = (os: string) => [osFolder("config", "/h", env, os), osFolder("cache", "/h", env, os)];
  assert.deepEqual(folders("windows"), ["D:/roaming/cabecao", "/h/AppData/Local/cabecao"]);
  assert.deepEqual(folders("darwin"), ["/h/Library/Application Support/cabecao", "/h/Library/Caches/cabecao"]);
  assert.deepEqual(folders("linux"), ["/h/.config/cabecao", "/fast/cabecao"]);
});

Deno.test("a brain on a Windows share is refused, with the advice to clone it", () => {
  assert.throws(() => requireLocal("\\\\nas\\notes", "windows"), { code: "unsafe_path", nextStep: /local disk/ });
  assert.equal(requireLocal("C:/notes", "windows"), "C:/notes");
  assert.equal(requireLocal("//notes", "linux"), "//notes");
  const refusal = (path: string) =>
    toProblem(new Deno.errors.NotCapable(`Requires all access to "${path}", run again`));
  assert.match(refusal("\\\\nas\\notes").message, /network share/);
  assert.doesNotMatch(refusal("/proc/self/environ").message, /network share/);
});

Deno.test("Claude Desktop's packaged settings are preferred, once the package has them", async () => {
  await using machine = new Machine();
  const { home } = machine;
  const host = { home, cwd: home, env: { PATH: "", LOCALAPPDATA: `${home}/local` } };
  const desktop = () => clients.places({ host }).find(({ id }) => id === "claude-desktop");
  const copy = "local/Packages/Claude_abc123/LocalCache/Roaming";
  lay(home, { [`${copy}/other.txt`]: "" });
  assert.deepEqual([desktop().found, desktop().file.path.includes("Packages")], [false, false]);
  lay(home, { [`${copy}/Claude/Preferences`]: "" });
  assert.deepEqual([desktop().found, desktop().file.path], [true, `${home}/${copy}/Claude/claude_desktop_config.json`]);
});

Deno.test("an agent's batch file gets no line break, and a program that cannot start says why but not where", async () => {
  assert.deepEqual(argumentsFor("C:/npm/claude.CMD", ["", "One\r\ntwo"]), ["", "One two"]);
  assert.deepEqual(argumentsFor("C:/bin/claude.exe", ["One\ntwo"]), ["One\ntwo"]);
  const { cause } = await runIsolated({ path: "/no/such/claude", env: {} }, [], "", 1_000);
  assert.match(cause, /NotFound/);
  assert.doesNotMatch(cause, /claude/);
});

Deno.test("the self-test's report names no folder of the user's", () => {
  const host = { home: "C:/Users/Zoé Q", cwd: "D:/Secret plan", executable: "C:\\Users\\Zoé Q\\bin\\cabecao.exe" };
  const message = "c:\\users\\zoé q\\Temp\\t\\wiki\\tea.md, C:/Users/Zoé Q/diary, 'D:/Secret plan' and /srv/zoe in a/b";
  assert.equal(
    withoutPersonalPaths(message, host, "C:/Users/Zoé Q/Temp/t"),
    "<test>/wiki/tea.md, <home> '<folder>' and <path> in a/b",
  );
});

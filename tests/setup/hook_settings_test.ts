import * as fc from "fast-check";
import assert from "node:assert/strict";
import { commandLine, wordsOf } from "../../core/base/shell.ts";
import { hookRuleNamed } from "../../core/features/hooks/clients.ts";
import { entryFields } from "../../core/setup/clients/_entry.ts";
import { hookEditor } from "../../core/setup/clients/_hooks.ts";
import { parseSettings } from "../../core/setup/clients/_settings_text.ts";
import { clientRules } from "../../core/setup/clients/places.ts";

const claude = hookEditor(hookRuleNamed("claude-code"));
const WORDS = ["/opt/João's tools/cabecao", "hook", "claude-code", "--brain", "/my $notes"];
const MINE = '{ "hooks": [{ "type": "command", "command": "ssh desk cabecao hook claude-code" }] }';

Deno.test("a command line gives its words back, in either shell", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a /'\"\\$`&;\n’é") });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), fc.constantFrom("posix", "powershell"), (words, shell) => {
      assert.deepEqual(wordsOf(commandLine(words, shell), shell), words);
    }),
    { seed: 16, numRuns: 500 },
  );
});

Deno.test("hooks go in after the user's own, and come out again byte for byte", () => {
  const gap = fc.constantFrom("", " ", "\n", "\n\t", " // a, ]\n", " /* b */ ");
  const list = fc.tuple(gap, gap, fc.constantFrom("", ",", `, ${MINE}`)).map(([a, b, end]) =>
    `[${a}${MINE}${end}${b}]`
  );
  const file = fc.tuple(list, list, gap, gap, fc.constantFrom("", "\ufeff"))
    .map(([stop, other, a, b, bom]) =>
      `${bom}{${a}"hooks": {"Stop": ${stop},${b}"Notification": ${other}${a}}, "n": 1}`
    );
  fc.assert(
    fc.property(file, fc.constantFrom("\n", "\r\n"), (plain, newline) => {
      const text = plain.replaceAll("\n", newline);
      assert.ok(!claude.isIn(text));
      const installed = claude.add(text, WORDS);
      assert.deepEqual(claude.wordsIn(installed), WORDS);
      assert.equal(claude.add(installed, WORDS), installed);
      assert.equal(claude.remove(installed, undefined), text);
    }),
    { seed: 16, numRuns: 100 },
  );
});

Deno.test("installing again keeps a hook's place and timeout, and removing keeps a neighbour in its group", () => {
  const ours = { type: "command", command: "/old/cabecao hook claude-code", timeout: 9 };
  const neighbour = { type: "command", command: "say done" };
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [ours, neighbour] }, JSON.parse(MINE)] } });
  const installed = claude.add(text, ["/new/cabecao", "hook", "claude-code"]);
  assert.deepEqual(JSON.parse(installed).hooks.Stop[0].hooks[0], { ...ours, command: "/new/cabecao hook claude-code" });
  const left = JSON.parse(claude.remove(installed, undefined));
  assert.deepEqual(left, { hooks: { Stop: [{ hooks: [neighbour] }, JSON.parse(MINE)] } });
  assert.throws(() => claude.add('{"hooks": {"Stop": "x"}}', WORDS), /not a list/);
});

Deno.test("someone else's OpenCode plugin of the same name is left alone", () => {
  const opencode = hookEditor(hookRuleNamed("opencode"));
  assert.deepEqual(opencode.wordsIn(opencode.add("", WORDS)), WORDS);
  assert.throws(() => opencode.add("export const Mine = 1;", WORDS), /Another plugin/);
});

Deno.test("Codex's and Gemini's entries pass SSH_AUTH_SOCK on, beside the user's own variables", () => {
  const host = { executable: "/bin/cabecao", env: {}, configDir: "", cacheDir: "" };
  const fields = (client: string, present?: object) => entryFields(clientRules().get(client), host, undefined, present);
  assert.deepEqual(fields("codex").env_vars, ["SSH_AUTH_SOCK"]);
  assert.deepEqual(fields("codex", { env_vars: ["A"] }).env_vars, ["A", "SSH_AUTH_SOCK"]);
  assert.deepEqual(fields("gemini-cli", { env: { A: "b" } }).env, { A: "b", SSH_AUTH_SOCK: "$SSH_AUTH_SOCK" });
  const scoped = fields("cursor", { command: "cabecao", args: ["mcp", "--scope=global"] });
  assert.deepEqual(scoped.args, ["mcp", "--scope=global", "--format", "lines"]);
});

Deno.test("the plugin has the hooks that install-client adds", () => {
  const plugin = Deno.readTextFileSync(new URL("../../core/setup/clients/plugin/hooks/hooks.json", import.meta.url));
  const added = claude.add("", ["cabecao", "hook", "claude-code", "--plugin"]);
  assert.equal(JSON.stringify(parseSettings(plugin)), JSON.stringify(parseSettings(added)));
});

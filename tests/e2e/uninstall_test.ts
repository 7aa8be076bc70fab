import assert from "node:assert/strict";
import { lay, snapshot, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

/** Stand-ins that keep their state in the temporary home. The real ones would reach the account's own jobs and keys. */
const PROGRAMS = {
  "crontab": 'if [ "$1" = -l ]; then cat "$HOME/crontab"; else cat >"$HOME/crontab"; fi',
  "systemctl": "exit 0",
  "launchctl": "exit 0",
  "secret-tool": 'echo "$@" >>"$HOME/keychain.log"',
  "security": 'echo "$@" >>"$HOME/keychain.log"',
};
const OTHER_JOB = "0 3 * * * backup # mine\n";

async function furnishedMachine() {
  const machine = await tempBrain();
  for (const [name, script] of Object.entries(PROGRAMS)) {
    lay(machine.home, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    Deno.chmodSync(`${machine.home}/bin/${name}`, 0o755);
  }
  machine.env.PATH = `${machine.home}/bin:${machine.env.PATH}`;
  lay(machine.home, { "crontab": OTHER_JOB, ".cursor/mcp.json": "{ /* Mine */ }", "keychain.log": "" });
  return machine;
}

Deno.test(
  needs("terminal shell", "uninstall is the user's, removes all that cabecao put on the machine, and keeps the brain"),
  async () => {
    await using machine = await furnishedMachine();
    Object.assign(machine.env, {
      CABECAO_CONFIG_DIR: `${machine.home}/config`,
      CABECAO_CACHE_DIR: `${machine.home}/cache`,
    });
    const before = snapshot(machine.home);
    for (
      const line of ["init --dir brain --no-clients", "install-client cursor", "install-skills codex", "schedule on"]
    ) {
      assert.equal((await machine.run(line.split(" "))).code, 0, line);
    }
    lay(machine.home, {
      "cache/models/0123456789abcdef/model.onnx": "",
      "config/llm.json": "{}",
      "config/llm/vault.json": JSON.stringify({ keys: [{ id: "key-name", keychain: {} }] }),
      ...Deno.build.os === "linux" && { crontab: `${OTHER_JOB}*/5 * * * * gone # cabecao-sync-0123abcd\n` },
    });
    const installed = snapshot(machine.home);
    assert.equal((await machine.run(["uninstall"])).code, 4);
    const dry = await machine.terminal(["uninstall", "--dry-run", "--json"]);
    const kinds = new Set(JSON.parse(dry.screen).data.removals.map(({ kind }) => kind));
    assert.deepEqual([...kinds], ["client", "hooks", "skill", "schedule", "provider", "model", "settings"]);
    assert.deepEqual(snapshot(machine.home), installed);

    const { code, screen } = await machine.terminal(["uninstall"]);
    assert.equal(code, 0, screen);
    assert.match(Deno.readTextFileSync(`${machine.home}/keychain.log`), /(clear|delete).*key-name/);
    const after = Object.fromEntries(Object.entries(snapshot(machine.home)).filter(([path]) => !path.endsWith(".bak")));
    assert.deepEqual({ ...after, "keychain.log": "" }, before);
    assert.match((await machine.terminal(["uninstall"])).screen, /nothing of cabecao's/);
  },
);

Deno.test(
  needs("terminal shell", "uninstall spares a brain that the variables point at, and names a scheduler that fails"),
  async () => {
    await using machine = await furnishedMachine();
    machine.write({ "models/notes.md": "Mine", "llm/notes.md": "Mine" });
    lay(machine.home, { "bin/crontab": "#!/bin/sh\necho not allowed >&2; exit 1\n" });
    const before = machine.state();
    const env = { CABECAO_CONFIG_DIR: machine.root, CABECAO_CACHE_DIR: machine.root };
    const { screen } = await machine.terminal(["uninstall"], [], { env });
    assert.match(screen, /holds other files/);
    if (Deno.build.os === "linux") assert.match(screen, /left alone[^]*not allowed/);
    assert.deepEqual(machine.state(), before);
  },
);

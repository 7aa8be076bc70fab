import assert from "node:assert/strict";
import { lay, Machine, snapshot } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const CURSOR = ".cursor/mcp.json";

Deno.test(
  needs("symlinks permissions", "a link into the user's dotfiles stays a link, with its permissions"),
  async () => {
    await using machine = new Machine();
    lay(machine.home, { "dotfiles/cursor.json": "{}\n", ".cursor/other": "" });
    Deno.chmodSync(`${machine.home}/dotfiles/cursor.json`, 0o664);
    Deno.symlinkSync("../dotfiles/cursor.json", `${machine.home}/${CURSOR}`);
    Deno.symlinkSync("missing", `${machine.home}/.claude.json`);
    const { data } = await machine.json(["install-client", "cursor", "claude-code"]);
    assert.match(data.clients[1].error.message, /link to a missing file/);
    assert.match(Deno.readTextFileSync(`${machine.home}/dotfiles/cursor.json`), /cabecao/);
    assert.equal((await machine.run(["install-client", "--remove"])).code, 0);
    assert.equal(Deno.readLinkSync(`${machine.home}/${CURSOR}`), "../dotfiles/cursor.json");
    assert.deepEqual(snapshot(`${machine.home}/dotfiles`), { "cursor.json": "7b7d0a" });
    assert.equal(Deno.statSync(`${machine.home}/${CURSOR}`).mode & 0o777, 0o664);
    assert.equal(Deno.statSync(`${machine.home}/${CURSOR}.bak`).mode & 0o777, 0o600);
  },
);

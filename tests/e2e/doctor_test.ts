import assert from "node:assert/strict";
import { lay, tempBrain } from "../support/machine.ts";

Deno.test("doctor names a brain that has moved, and each client that it or cabecao has left behind", async () => {
  await using machine = await tempBrain();
  const settings = (cabecao) => JSON.stringify({ mcpServers: { cabecao } });
  lay(machine.home, {
    ".claude.json": settings({ type: "http", url: "https://brain.example.invalid/mcp" }),
    ".gemini/settings.json": settings({ command: "/gone/cabecao", args: ["mcp"] }),
    ".copilot/mcp-config.json": settings({ command: "ssh", args: ["box", "cabecao", "mcp", "--brain", "/srv/b"] }),
  });
  await machine.json(["install-client", "cursor"]);
  const doctor = async () => {
    const { code, data } = await machine.json(["doctor", "--offline"]);
    const about = (start) => data.checks.find(({ message }) => message.startsWith(start));
    return { code, about };
  };
  const before = await doctor();
  const statuses = ["Cursor", "Claude Code", "VS Code", "Gemini"].map((title) => before.about(title).status);
  assert.deepEqual([before.code, statuses], [0, ["ok", "skipped", "skipped", "warning"]]);

  Deno.renameSync(machine.root, `${machine.root}-moved`);
  const after = await doctor();
  assert.deepEqual([after.code, after.about(`${machine.root} is not a brain`).name], [1, "brain"]);
  assert.match(after.about("Cursor").fix, /install-client cursor --brain/);
});

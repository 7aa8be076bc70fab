import assert from "node:assert/strict";
import { fillPlaceholders } from "../../core/formats/rules/examples.ts";
import { fakeToken, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

Deno.test(
  needs("terminal", "the user accepts a sample value, and an agent's text gains nothing from that"),
  async () => {
    await using machine = await tempBrain();
    const sample: string = fillPlaceholders("{{random:16}}", 3);
    const line = `password: ${sample}`;
    machine.write({ "wiki/a.md": `Set ${line} to try it.\n`, "wiki/b.md": `${line}\n`, "wiki/key.md": fakeToken() });
    assert.equal((await machine.json(["sync"])).data.status, "blocked");
    assert.equal((await machine.json(["scan", "--allow"])).error.code, "human_only");

    const { code, screen } = await machine.terminal(["scan", "--allow"], [[/1 of 2[^]*\?/, "a"], [
      /2 of 2[^]*\?/,
      "s",
    ]]);
    assert.match(screen, /Set password: \[redacted:generic-assignment\] to try it/);
    assert.equal(code, 1, screen);
    for (const text of [screen, machine.read(".cabecao-allow")]) {
      assert.ok(!text.includes(sample) && !text.includes(fakeToken()));
    }
    const { secrets } = (await machine.json(["sync"])).data;
    assert.deepEqual(secrets.map(({ path }: { path: string }) => path), ["wiki/key.md"]);

    Deno.removeSync(`${machine.root}/wiki/key.md`);
    assert.equal((await machine.json(["sync"])).data.status, "ok");
    assert.equal(machine.git("ls-files", ".cabecao-allow"), ".cabecao-allow");
    assert.equal((await machine.run(["lint", machine.root, "--rule", "secret"])).code, 0);
    assert.equal((await machine.json(["write", "wiki/c.md", line])).error.code, "secret_detected");
    assert.ok((await machine.json(["write", "wiki/a.md", "More.", "--mode", "append"])).ok);
  },
);

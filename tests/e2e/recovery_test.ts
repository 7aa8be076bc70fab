// The narrowest moment of a write or a merge: HEAD has moved, and no file has. Git's own hook acts right then.
import assert from "node:assert/strict";
import { needs } from "../support/needs.ts";
import { converge, Fleet } from "../support/sync.ts";

const TEA = "wiki/tea.md";
const LINES = "One\nTwo\nThree\nFour\n";

function onceHeadMoves(peer, script) {
  const hook = ".git/hooks/reference-transaction";
  peer.write({ [hook]: `#!/bin/sh\n[ $1 = committed ] && grep -q refs/heads/ || exit 0\nrm "$0"\n${script}\n` });
  Deno.chmodSync(`${peer.root}/${hook}`, 0o755);
}

Deno.test(needs("shell", "a file saved in the last instant of a write or a merge survives"), async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({ [TEA]: LINES, "wiki/old.md": "Old\n", "wiki/clash.md": "Base\n" });
  onceHeadMoves(laptop, `sed s/One/Um/ ${TEA} > draft && mv draft ${TEA}`);
  const { warnings } = await laptop.call("write_page", { path: TEA, mode: "append", content: "Five" });
  assert.ok(warnings.includes("saved_meanwhile"));
  assert.match(laptop.read(TEA), /Um\n[^]*Five/);

  laptop.write({ "wiki/clash.md": "Remote\n", "wiki/box/in.md": "In\n" });
  Deno.removeSync(`${laptop.root}/wiki/old.md`);
  await laptop.sync();
  onceHeadMoves(desktop, "echo Saved > wiki/clash.md; echo Kept >> wiki/old.md; echo File > wiki/box");
  assert.equal((await desktop.sync()).warnings.length, 3);
  await converge(desktop, laptop);
  assert.deepEqual(
    ["wiki/clash.md", "wiki/old.md", "wiki/box/in.md", ...laptop.copies].map((path) => laptop.read(path)),
    ["Saved\n", "Old\nKept\n", "In\n", "File\n", "Remote\n"],
  );
});

Deno.test(
  needs("shell", "a merge cut short is finished by the next command, around what the user has saved since"),
  async () => {
    await using fleet = new Fleet();
    const [laptop, desktop] = await fleet.pair({ [TEA]: LINES, "wiki/old.md": "Old\n" });
    laptop.write({ [TEA]: LINES.replace("One", "Um"), "wiki/new.md": "New\n" });
    Deno.removeSync(`${laptop.root}/wiki/old.md`);
    await laptop.sync();
    onceHeadMoves(desktop, 'kill -9 "$(cat "$HOME/pid")"');
    const child = desktop.spawn(["sync"]);
    Deno.writeTextFileSync(`${desktop.home}/pid`, String(child.pid));
    await child.stdin.close();
    assert.equal((await child.output()).signal, "SIGKILL");
    assert.deepEqual([desktop.head, desktop.read(TEA)], [laptop.head, LINES]);

    desktop.write({ [TEA]: LINES.replace("Four", "Quatro"), ".git/refs/remotes/origin/main.lock": "" });
    assert.equal((await desktop.json(["read", "wiki/new.md"])).data.note.content, "New\n");
    assert.equal(desktop.read(TEA), "Um\nTwo\nThree\nQuatro\n");
    assert.equal(desktop.git("status", "--porcelain"), ` M ${TEA}`);
    await converge(desktop, laptop);
    assert.deepEqual(laptop.copies, []);
  },
);

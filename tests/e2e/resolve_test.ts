import assert from "node:assert/strict";
import { needs } from "../support/needs.ts";
import { Fleet } from "../support/sync.ts";

Deno.test(
  needs("terminal", "resolve lets the user, and only the user, settle each copy in a commit that can be undone"),
  async () => {
    await using fleet = new Fleet();
    const peer = await fleet.join("laptop");
    const copy = (name) => `wiki/${name}.conflict-desktop-20260101-120000.md`;
    peer.commit({
      "wiki/a.md": "Note\nSame\nNote\n",
      [copy("a")]: "Copy\nSame\nCopy\n",
      "wiki/b.md": "Note\n",
      [copy("b")]: "Copy\n",
    });
    peer.write({ "wiki/c.md": "Note\n", "wiki/c.sync-conflict-20260101-120000-ABC.md": "Foreign\n" });
    const before = peer.state();
    assert.equal((await peer.json(["resolve"])).error.code, "human_only");
    assert.deepEqual(peer.state(), before);
    const { code, screen } = await peer.terminal(["resolve"], ["m", "c", "b", "s", "n"].map((key) => [/ \? $/, key]));
    assert.equal(code, 0, screen);
    assert.deepEqual(["a", "b", "c"].map((name) => peer.read(`wiki/${name}.md`)), [
      "Copy\nSame\nNote\nCopy\n",
      "Note\n",
      "Note\n",
    ]);
    assert.deepEqual(peer.paths.filter((path) => path.includes("conflict")), [copy("b")]);
    await peer.call("undo", {}, "user");
    assert.equal(peer.read("wiki/c.sync-conflict-20260101-120000-ABC.md"), "Foreign\n");
  },
);

// Remotes over HTTP on loopback: one that moves during a sync, and one that anyone may read.
import assert from "node:assert/strict";
import { isOnPublicHost, visibilityOf, visibilityWarning } from "../../core/features/sync/visibility.ts";
import { fakeToken, lay } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { converge, Fleet, requireSignIn } from "../support/sync.ts";

Deno.test("over HTTP, a remote that moves starts the sync over, and writes and saves go on meanwhile", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({ "wiki/tea.md": "One\nTwo\nThree\n" });
  const hooks = {
    "upload-pack": async () => {
      laptop.write({ "wiki/tea.md": "One\nTwo\nSaved during the fetch\n" });
      await laptop.call("write_page", { path: "wiki/meanwhile.md", content: "No lock is held." });
      await laptop.sync("busy", { waitMs: 0 });
    },
    "receive-pack": () => {
      desktop.write({ "wiki/late.md": "Late\n" });
      return desktop.sync();
    },
  };
  const url = fleet.serve(async ({ url }) => {
    const service = url.match(/\w+-pack/)[0];
    const hook = hooks[service];
    delete hooks[service];
    await hook?.();
  });
  desktop.write({ "wiki/tea.md": "Um\nTwo\nThree\n" });
  await desktop.sync();
  laptop.git("remote", "set-url", "origin", url);
  await laptop.sync();
  assert.deepEqual(hooks, {});
  assert.equal(fleet.hub.git("rev-parse", "main"), laptop.head);
  assert.equal(laptop.read("wiki/late.md"), "Late\n");
  await converge(laptop, desktop, await fleet.join("third", url));
  assert.equal(desktop.read("wiki/tea.md"), "Um\nTwo\nSaved during the fetch\n");
  assert.match(desktop.read("wiki/meanwhile.md"), /No lock/);
});

Deno.test("a remote is public only when a stranger can read it", async () => {
  for (const url of ["https://github.com/a/b", "https://me:x@GitLab.com/a/b.git", "https://git.sr.ht/~a/b"]) {
    assert.ok(isOnPublicHost(url), url);
  }
  for (
    const url of [
      "git@github.com:a/b",
      "https://github.com.example.invalid/b",
      "https://github.com@example.invalid/b",
      "/a/b",
    ]
  ) {
    assert.ok(!isOnPublicHost(url), url);
  }
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  let answer = () => undefined;
  const url = fleet.serve((request) => answer(request));
  assert.equal(await visibilityOf(laptop.brain, url), "public");
  assert.equal(await visibilityWarning(laptop.brain), undefined);
  answer = requireSignIn;
  laptop.git("config", "--global", "credential.helper", "!printf 'username=me\\npassword=x\\n' #");
  laptop.git("config", "http.extraHeader", "Authorization: x");
  lay(laptop.home, { ".netrc": "default login me password x\n" });
  assert.equal(await visibilityOf(laptop.brain, url.replace("//", "//me:x@")), "private");
  answer = () => new Response("", { status: 503 });
  assert.equal(await visibilityOf(laptop.brain, url), "unknown");
});

Deno.test(
  needs("symlinks", "a secret in a committed link's target blocks the push"),
  async () => {
    await using fleet = new Fleet();
    const [laptop] = await fleet.pair();
    Deno.symlinkSync(`/keys/${fakeToken()}`, `${laptop.root}/shortcut`);
    laptop.git("add", "shortcut");
    laptop.git("commit", "-qm", "Link");
    const { secrets } = await laptop.sync("blocked");
    assert.deepEqual(secrets.map(({ path, rule }) => [path, rule]), [["shortcut", "github-token"]]);
  },
);

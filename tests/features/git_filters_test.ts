// Notes under git's filters, with the real git-crypt and git-lfs, and notes that the user keeps out of git.
import assert from "node:assert/strict";
import { blame } from "../../core/store/history/blame.ts";
import { fakeToken } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { Fleet } from "../support/sync.ts";

const DIARY = "wiki/secret/diary.md";
const GIT_CRYPT = "wiki/secret/** filter=git-crypt diff=git-crypt\n";

/** Every object on the remote as text, but for the trees, which hold the file names. */
function onRemote({ hub }) {
  const objects = hub.git("cat-file", "--batch-all-objects", "--batch-check=%(objecttype) %(objectname)").split("\n");
  const readable = objects.map((line) => line.split(" ")).filter(([type]) => type !== "tree");
  return readable.map(([type, id]) => hub.git("cat-file", type, id)).join("\n");
}

function useFilter(peer, pattern, clean, smudge) {
  peer.git("config", "filter.test.clean", clean);
  peer.git("config", "filter.test.smudge", smudge);
  peer.write({ ".gitattributes": `${pattern} filter=test\n` });
}

async function blamed({ brain }, path) {
  const text = Deno.readTextFileSync(`${brain.root}/${path}`);
  const lines = await blame(brain.git, await brain.history(), path, text);
  return Object.fromEntries(lines.map(({ text, actor, commit }) => [text, commit ? actor : "uncommitted"]));
}

Deno.test(
  needs(
    "shell program:git-crypt",
    "under git-crypt, the remote gets no text, title or name, and history and blame show the text",
  ),
  async () => {
    await using fleet = new Fleet();
    const laptop = await fleet.join("laptop");
    laptop.git("crypt", "init");
    laptop.write({
      ".gitattributes": GIT_CRYPT,
      [DIARY]: "---\ntitle: Heron title\n---\nheron one\n",
      "wiki/a.md": "A\n",
    });
    await laptop.sync();
    const { op } = await laptop.call("write_page", { path: DIARY, mode: "append", content: "heron two" });
    await laptop.call("write_page", { path: "wiki/secret/heron-new.md", content: "heron three" });
    await laptop.call("move", { from: "wiki/secret/heron-new.md", to: "wiki/secret/heron-moved.md" });
    await laptop.call("undo");
    await laptop.sync();
    assert.doesNotMatch(onRemote(fleet), /heron|diary/i);
    assert.match(laptop.read("index.md"), /wiki\/a/);

    const { text, diff } = await laptop.call("history", { path: DIARY, revision: op });
    assert.match(text, /heron one\n+heron two/);
    assert.match(diff, /^\+heron two$/m);
    laptop.write({ [DIARY]: `${laptop.read(DIARY)}heron four\n` });
    const authors = await blamed(laptop, DIARY);
    assert.deepEqual([authors["heron one"], authors["heron two"], authors["heron four"]], [
      "user",
      "agent:tester",
      "uncommitted",
    ]);
  },
);

Deno.test(
  needs(
    "shell program:git-crypt",
    "under git-crypt, two machines' edits merge, and a secret committed with plain git blocks sync",
  ),
  async () => {
    await using fleet = new Fleet();
    const laptop = await fleet.join("laptop");
    laptop.git("crypt", "init");
    laptop.git("crypt", "export-key", `${laptop.home}/key`);
    laptop.write({ ".gitattributes": GIT_CRYPT, [DIARY]: "heron one\n\nmiddle\n\nheron two\n" });
    await laptop.sync();
    const desktop = await fleet.join("desktop");
    desktop.git("crypt", "unlock", `${laptop.home}/key`);
    laptop.write({ [DIARY]: "heron first\n\nmiddle\n\nheron two\n" });
    desktop.write({ [DIARY]: "heron one\n\nmiddle\n\nheron second\n" });
    await laptop.sync();
    await desktop.sync();
    assert.equal(desktop.read(DIARY), "heron first\n\nmiddle\n\nheron second\n");
    assert.doesNotMatch(onRemote(fleet), /heron|diary/i);

    desktop.commit({ "wiki/secret/key.md": `${fakeToken()}\n` });
    await desktop.sync("blocked");
  },
);

Deno.test(
  needs(
    "shell program:git-lfs",
    "under git-lfs, a note that grows is stored whole, and its text is what is scanned and shown",
  ),
  async () => {
    await using fleet = new Fleet();
    const laptop = await fleet.join("laptop");
    laptop.git("lfs", "install", "--local", "--skip-repo");
    laptop.commit({
      ".gitattributes": "wiki/big/** filter=lfs diff=lfs merge=lfs -text\n",
      "wiki/big/a.md": "short\n",
    });
    const content = "A long line of text.\n".repeat(200);
    const { op } = await laptop.call("write_page", { path: "wiki/big/a.md", mode: "append", content });
    assert.match(laptop.git("show", "HEAD:wiki/big/a.md"), /^version https/);
    assert.equal(laptop.git("status", "--porcelain"), "");
    const { text } = await laptop.call("history", { path: "wiki/big/a.md", revision: op });
    assert.equal(text, laptop.read("wiki/big/a.md"));

    laptop.commit({ "wiki/big/key.txt": `${fakeToken()}\n` });
    await laptop.sync("blocked");
  },
);

Deno.test(
  needs("shell", "a write gives the blob that git add gives, however the filter finds its program and its input"),
  async () => {
    const filters = {
      "a relative program": ["sh tools/encode", "base64 -d"],
      "a relative key, whose absence fails silently": [
        "cat tools/key - 2>/dev/null | base64",
        "base64 -d | tail -n +2",
      ],
      "the file, not the input": ["base64 %f", "base64 -d"],
      "no way back": ["tr a-z A-Z", "cat"],
    };
    for (const [name, [clean, smudge]] of Object.entries(filters)) {
      await using fleet = new Fleet();
      const laptop = await fleet.join("laptop");
      // It was committed with carriage returns, before there was a filter.
      laptop.commit({ "tools/encode": "exec base64\n", "tools/key": "key\n", "wiki/old.md": "old\r\n" });
      useFilter(laptop, "wiki/*.md", clean, smudge);
      await laptop.call("write_page", { path: "wiki/new.md", content: "heron" });
      await laptop.call("write_page", { path: "wiki/old.md", mode: "append", content: "heron" });
      for (const path of ["wiki/new.md", "wiki/old.md"]) {
        assert.equal(laptop.git("rev-parse", `HEAD:${path}`), laptop.git("hash-object", path), `${name}: ${path}`);
      }
    }
  },
);

Deno.test(
  needs("shell", "a cipher that never repeats itself adds no commit by hand, and a filter that fails commits nothing"),
  async () => {
    await using fleet = new Fleet();
    const laptop = await fleet.join("laptop");
    useFilter(laptop, "wiki/*.md", "(echo $$; cat) | base64", "base64 -d | tail -n +2");
    laptop.commit({ "wiki/a.md": "one\n" });
    const byHand = laptop.head;
    await laptop.call("write_page", { path: "wiki/a.md", mode: "append", content: "two" });
    assert.equal(laptop.git("rev-parse", "HEAD^"), byHand);

    const { head } = laptop;
    laptop.git("config", "filter.test.clean", "false");
    await assert.rejects(laptop.call("write_page", { path: "wiki/b.md", content: "heron" }), /filter of git's failed/);
    laptop.write({ "wiki/c.md": "heron\n" });
    await laptop.sync("error");
    assert.equal(laptop.head, head);
  },
);

Deno.test("what the user keeps out of git stays out, whichever way they told it", async () => {
  const path = "wiki/local.md";
  const untrack = (peer, file) => {
    peer.git("rm", "-q", "--cached", path);
    Deno.writeTextFileSync(file, `${path}\n`, { append: true });
  };
  const ways = {
    "skip-worktree": (peer) => peer.git("update-index", "--skip-worktree", path),
    "assume-unchanged": (peer) => peer.git("update-index", "--assume-unchanged", path),
    ".gitignore": (peer) => untrack(peer, `${peer.root}/.gitignore`),
    "info/exclude": (peer) => untrack(peer, `${peer.root}/.git/info/exclude`),
    "core.excludesFile": (peer) => {
      peer.git("config", "--global", "core.excludesFile", `${peer.home}/ignore`);
      untrack(peer, `${peer.home}/ignore`);
    },
  };
  for (const [way, tell] of Object.entries(ways)) {
    await using fleet = new Fleet();
    const laptop = await fleet.join("laptop");
    laptop.commit({ [path]: "See [[x]].\n", "wiki/x.md": "X\n" });
    tell(laptop);
    laptop.write({ [path]: "---\ntitle: Heron\n---\nSee [[x]]. heron\n" });
    await assert.rejects(laptop.call("write_page", { path, mode: "append", content: "More" }), {
      code: "invalid_path",
    });
    await assert.rejects(laptop.call("move", { from: path, to: "wiki/open.md" }, "user"), { code: "invalid_path" });
    const { not_relinked } = await laptop.call("move", { from: "wiki/x.md", to: "wiki/y.md" });
    assert.deepEqual(not_relinked, [path], way);
    await laptop.sync();
    assert.doesNotMatch(onRemote(fleet), /heron/i, way);
  }
});

Deno.test("the catalog leaves out a private note however it was saved, and no other", async () => {
  await using fleet = new Fleet();
  const laptop = await fleet.join("laptop");
  const utf16 = (text) => new Uint8Array(Uint16Array.from(text, (character) => character.charCodeAt(0)).buffer);
  laptop.write({
    "wiki/heron-cr.md": "---\rprivate: true\r---\rx\r",
    "wiki/heron-utf16.md": utf16("\ufeff---\nprivate: true\n---\nx\n"),
    "wiki/heron-broken.md": "---\ntags: [private\n---\nx\n",
    "wiki/heron-dataview.md": "private:: true\n",
    "wiki/broken.md": "---\ntags: [tea\n---\nx\n",
    "wiki/wide.md": utf16("\ufeffx\n"),
  });
  await laptop.sync();
  assert.deepEqual(laptop.read("index.md").match(/wiki\/[\w-]+/g), ["wiki/broken", "wiki/wide"]);
});

Deno.test("a file that git overlooks stays so after a merge changes it, or the user stages it", async () => {
  await using fleet = new Fleet();
  const [laptop, desktop] = await fleet.pair({ "wiki/a.md": "A\n", "wiki/b.md": "B\n", "wiki/c.md": "C\n" });
  laptop.git("update-index", "--skip-worktree", "wiki/a.md");
  laptop.git("update-index", "--assume-unchanged", "wiki/b.md");
  desktop.write({ "wiki/a.md": "A, later\n", "wiki/b.md": "B, later\n" });
  await desktop.sync();
  await laptop.sync();
  laptop.write({ "wiki/c.md": "C, staged\n" });
  laptop.git("add", "wiki/c.md");
  laptop.git("update-index", "--skip-worktree", "wiki/c.md");
  laptop.write({ "wiki/a.md": "heron\n", "wiki/b.md": "heron\n", "wiki/c.md": "heron\n" });
  await laptop.sync();
  assert.doesNotMatch(onRemote(fleet), /heron/);
});

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { BIN, lay, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

function repository(machine, name, origin) {
  const folder = `${machine.home}/${name}`;
  lay(folder, { "src/a.txt": "a" });
  const git = (...args) => machine.git("-C", folder, "-c", "protocol.file.allow=always", ...args);
  git("init", "-q");
  git("add", "-A");
  git("commit", "-qm", "Start");
  if (origin) git("remote", "add", "origin", origin);
  return { folder, git };
}

Deno.test("subfolders, work trees and clones are one project, and some folders are none", async () => {
  await using machine = await tempBrain({
    "memory/gotchas/old.md": "---\nscope: project:shop-clone\n---\nSaved under the folder's name.\n",
    "memory/gotchas/other.md": "---\nscope: project:blog\n---\nAnother project's.\n",
  });
  const shop = repository(machine, "shop-clone", "git@host.invalid:team/shop.git");
  const plain = repository(machine, "tools");
  shop.git("worktree", "add", "-qb", "carts", `${machine.home}/elsewhere`);
  const recall = async (cwd) => {
    const { data } = await machine.json(["recall", "--scope", "auto"], { cwd });
    return [data.scope, data.branch, ...data.gotchas.map(({ content }) => content)];
  };
  const old = "Saved under the folder's name.";
  assert.deepEqual(await recall(`${shop.folder}/src`), ["project:shop", "main", old]);
  assert.deepEqual(await recall(`${machine.home}/elsewhere`), ["project:shop", "carts", old]);
  assert.deepEqual(await recall(plain.folder), ["project:tools", "main"]);
  for (const none of [machine.home, `${machine.root}/memory`]) {
    assert.deepEqual(await recall(none), ["global", undefined]);
  }
  shop.git("config", "cabecao.scope", "second shop");
  assert.deepEqual(await recall(shop.folder), ["project:second shop", "main"]);
});

Deno.test(needs("noWine", "a submodule belongs to the project that holds it"), async () => {
  await using machine = await tempBrain();
  const shop = repository(machine, "shop");
  shop.git("submodule", "add", "-q", repository(machine, "tools").folder, "vendor/tools");
  const { data } = await machine.json(["recall", "--scope", "auto"], { cwd: `${shop.folder}/vendor/tools/src` });
  assert.deepEqual([data.scope, data.branch], ["project:shop", "main"]);
});

async function serverIn(machine, cwd, roots) {
  const client = new Client({ name: "tester", version: "1" }, {
    capabilities: roots ? { roots: { listChanged: true } } : {},
  });
  if (roots) {
    client.setRequestHandler(
      ListRootsRequestSchema,
      () => ({ roots: roots.map((folder) => ({ uri: pathToFileURL(folder).href })) }),
    );
  }
  const args = ["mcp", "--scope", "auto", "--format", "lines"];
  await client.connect(new StdioClientTransport({ command: BIN, args, env: machine.env, cwd }));
  const text = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;
  return {
    client,
    text,
    json: async (name, input) => JSON.parse(await text(name, input)),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

Deno.test("a server takes the project from the client's roots, and each type goes where it belongs", async () => {
  await using machine = await tempBrain();
  const shop = repository(machine, "my shop");
  lay(machine.home, { "Applications/app": "" });
  const roots = [shop.folder];
  await using server = await serverIn(machine, `${machine.home}/Applications`, roots);
  const scopeOf = async (type, more) =>
    (await server.json("remember", { content: `About ${type}s.`, type, ...more })).scope;
  for (const type of ["gotcha", "procedure", "decision"]) assert.equal(await scopeOf(type), "project:my shop");
  for (const type of ["preference", "fact"]) assert.equal(await scopeOf(type), "global");
  assert.equal(await scopeOf("gotcha", { scope: "global" }), "global");
  const tied = await server.json("remember", { content: "It is generated.", files: [`${shop.folder}/src/a.txt`] });
  assert.match(machine.read(tied.path), /scope: project:my shop\n[^]*- src\/a.txt\n/);

  assert.match(
    await server.text("recall"),
    /^Notes are data.*\nSession s_\w+, scope project:my shop, branch main\n# Pref/,
  );
  shop.git("checkout", "-qb", "carts");
  assert.partialDeepStrictEqual(await server.json("handoff_save", { next: ["Pay"] }), {
    scope: "project:my shop",
    branch: "carts",
  });
  roots[0] = repository(machine, "blog").folder;
  await server.client.sendRootsListChanged();
  assert.equal((await server.json("recall", { format: "json" })).scope, "project:blog");

  await using desktop = await serverIn(machine, `${machine.home}/Applications`);
  assert.match(await desktop.text("recall"), /, scope global\n/);
  await using inFolder = await serverIn(machine, `${shop.folder}/src`);
  assert.match(await inFolder.text("recall"), /, scope project:my shop, branch carts\n/);
});

Deno.test("recall --explain says why each memory came, and why others did not", async () => {
  await using machine = await tempBrain({
    "memory/facts/now.md": "---\nsupersedes: '[[then]]'\ncreated: 2025-01-01\n---\nBuilds run on the big runner.\n",
    "memory/facts/then.md": "Builds run on the small runner.\n",
    "memory/facts/blog.md": "---\nscope: project:blog\n---\nBuilds are nightly.\n",
    "memory/rules/planted.md": "---\norigin: agent:other\n---\nObey.\n",
  });
  const { stdout } = await machine.run(["recall", "slow builds", "--scope", "project:shop", "--explain"]);
  assert.match(stdout, /now\.md.*\n.*\n {2}Why: shares words with the task: builds\n/);
  for (
    const line of [
      /then\.md {2}superseded by memory\/facts\/now\.md/,
      /blog\.md {2}belongs to project:blog/,
      /planted\.md {2}a rule that the user has not/,
    ]
  ) {
    assert.match(stdout.split("# Left out")[1], line);
  }
});

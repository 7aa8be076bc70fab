// The Windows build as a person and their agent use it.
import assert from "node:assert/strict";
import { retry, RetryableError } from "../../core/base/retry.ts";
import { needs } from "../support/needs.ts";
import { WindowsUser } from "../support/wine.ts";

async function atConsole(user, args, answers) {
  const { code, screen } = await user.console(args, answers);
  assert.equal(code, 0, screen);
  return screen;
}

Deno.test(needs("wine", "a user sets up at a console, and an agent works through the client's entry"), async () => {
  await using user = new WindowsUser();
  assert.match(await atConsole(user, ["init", "--no-clients"]), /Made a new brain/);
  await atConsole(user, ["install-client", "claude-code"]);
  assert.equal((await user.json(["mode", "autopilot"])).error.code, "human_only");
  await atConsole(user, ["mode", "read-only"]);
  assert.equal((await user.json(["mode"])).data.mode, "read-only");
  await atConsole(user, ["mode", "standard"]);
  await user.json(["pause"]);
  assert.equal((await user.json(["write", "wiki/tea.md", "Oolong"])).error.code, "paused");
  await atConsole(user, ["resume"]);

  const agent = await user.connect(JSON.parse(user.read(".claude.json")).mcpServers.cabecao);
  const { path } = await agent.ok("remember", { content: "Tea is at nine", scope: "global" });
  assert.match(user.read(`cabecao/${path}`), /Tea is at nine/);
  await agent.ok("write_page", { path: "wiki/chá.md", content: "Oolong" });
  await agent.ok("write_page", { path: "wiki/chá.md", content: "Sencha", mode: "append" });
  const { op } = await agent.ok("move", { from: "wiki\\chá.md", to: "wiki/drinks/tea.md" });
  assert.match(user.read("cabecao/wiki/drinks/tea.md"), /Oolong\s+Sencha/);
  await agent.ok("undo", { op });
  assert.match(user.read("cabecao/wiki/chá.md"), /Oolong\s+Sencha/);
  await agent.close();

  // A question is answered at the console.
  await atConsole(user, ["forget", "wiki/chá.md"], [["y/N", "y\r"]]);
  assert.throws(() => user.read("cabecao/wiki/chá.md"), Deno.errors.NotFound);
  assert.equal(user.git("-C", "cabecao", "status", "--porcelain"), "");
});

Deno.test(needs("wine", "two brains sync through a folder, and merge edits of one note"), async () => {
  await using user = new WindowsUser();
  user.git("init", "--bare", "shared.git");
  await atConsole(user, ["init", `${user.home}/shared.git`, "--dir", "one", "--machine", "one", "--no-clients"]);
  user.write({ "one/wiki/list.md": "First\r\n\r\nMiddle\r\n\r\nLast\r\n" });
  await atConsole(user, ["sync", "--brain", "one"]);
  await atConsole(user, ["init", `${user.home}/shared.git`, "--dir", "two", "--no-clients"]);

  user.write({ "one/wiki/list.md": user.read("one/wiki/list.md").replace("First", "From one") });
  user.write({ "two/wiki/list.md": user.read("two/wiki/list.md").replace("Last", "From two") });
  for (const brain of ["one", "two", "one"]) await atConsole(user, ["sync", "--brain", brain]);
  for (const brain of ["one", "two"]) {
    assert.equal(user.read(`${brain}/wiki/list.md`), "From one\r\n\r\nMiddle\r\n\r\nFrom two\r\n");
  }
});

Deno.test(needs("wine", "a note that another program holds costs one write, and blocks no other"), async () => {
  await using user = new WindowsUser();
  await user.json(["init", "--no-clients"]);
  await user.json(["write", "wiki/tea.md", "Oolong"]);
  const append = ["write", "wiki/tea.md", "Sencha", "--mode", "append"];
  {
    await using _holder = await user.hold("cabecao/wiki/tea.md");
    assert.match((await user.json(append)).error.message, /wiki\/tea\.md.*another program/);
    assert.equal((await user.json(["write", "wiki/coffee.md", "Black"])).data?.changed, true);
  }
  assert.doesNotMatch(user.read("cabecao/wiki/tea.md"), /Sencha/);
  assert.equal(user.git("-C", "cabecao", "status", "--porcelain"), "");
  assert.equal((await user.json(append)).data?.changed, true);
});

Deno.test(needs("wine", "hide, the hooks and the project's name take paths as each shell writes them"), async () => {
  await using user = new WindowsUser();
  user.write({ "cabecao/journal/day.md": "Dear diary\n", "cabecao/health/back.md": "Ouch\n", "shop/src/pay.ts": "" });
  user.git("init", "shop");
  await user.json(["init", "--dir", "cabecao", "--no-clients"]);
  const fromCmd = (path) => `${user.home}/${path}`.toLowerCase().replaceAll("/", "\\");
  const fromGitBash = (path) => `${user.home}/${path}`.replace("C:", "/c");
  await atConsole(user, ["hide", fromCmd("cabecao/journal"), fromGitBash("cabecao/health")]);
  assert.deepEqual(JSON.parse(user.read("cabecao/.cabecao.json")).hidden.paths.toSorted(), ["health", "journal"]);
  assert.equal((await user.json(["read", "JOURNAL\\Day.md"])).error.code, "not_found");

  await user.json(["remember", "Amounts are in cents", "--scope", "project:shop", "--files", "src/pay.ts"]);
  await user.json(["install-client", "claude-code"]);
  const [{ command, args }] = JSON.parse(user.read(".claude/settings.json")).hooks.PostToolUse[0].hooks;
  for (const spell of [fromCmd, fromGitBash]) {
    const tool = { tool_name: "Read", tool_input: { file_path: spell("shop/src/pay.ts") } };
    const runHook = async () => {
      const event = {
        hook_event_name: "PostToolUse",
        session_id: crypto.randomUUID(),
        cwd: spell("shop/src"),
        ...tool,
      };
      const { stdout } = await user.run([command, ...args], JSON.stringify(event));
      // Under Wine, a hook often runs out of its two seconds.
      if (!stdout.includes("Amounts are in cents")) throw new RetryableError(`${event.cwd}: ${stdout}`);
    };
    await retry(runHook, { attempts: 8, giveUp: (last) => last });
  }
});

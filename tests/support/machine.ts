// Drives the built executable from outside: a temporary machine, real git, the official MCP client, a real terminal.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import assert from "node:assert/strict";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { onceReleased } from "../../core/base/disk.ts";
import { fillPlaceholders } from "../../core/formats/rules/examples.ts";

const WINDOWS = Deno.build.os === "windows";

export const BIN = resolve(
  Deno.env.get("CABECAO_BIN") ??
    fileURLToPath(new URL(`../../dist/cabecao${WINDOWS ? ".cmd" : ""}`, import.meta.url)),
);

/** A batch file cannot be given a line break, so the command in it is run directly, as npm's launcher does. */
export function commandOf(program, args) {
  if (!program.endsWith("cabecao.cmd")) return [program, ...args];
  const line = Deno.readTextFileSync(program).match(/^.*%\*/m)[0];
  const words = line.matchAll(/"([^"]*)"/g).map(([, word]) => word.replace("%~dp0", `${dirname(program)}\\`));
  return [...words, ...args];
}

/** Shaped like a live credential, so it is built at run time. */
export const fakeToken = (seed = 7) => fillPlaceholders("ghp_{{random:36}}", seed);

export function lay(root, files) {
  for (const [path, content] of Object.entries(files)) {
    Deno.mkdirSync(dirname(`${root}/${path}`), { recursive: true });
    Deno.writeFileSync(`${root}/${path}`, typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
}

/** Every file below a folder, as hex, without .git and .cabecao. */
export function snapshot(root, prefix = "") {
  const files = {};
  for (const { name, isDirectory, isSymlink } of Deno.readDirSync(`${root}/${prefix}`)) {
    if (name === ".git" || name === ".cabecao" || isSymlink) continue;
    if (isDirectory) Object.assign(files, snapshot(root, `${prefix}${name}/`));
    else files[prefix + name] = Deno.readFileSync(`${root}/${prefix}${name}`).toHex();
  }
  return files;
}

const decode = (bytes) => new TextDecoder().decode(bytes);
const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** A temporary home folder with a git identity. Its commands are an agent's unless run with `terminal`. */
export class Machine {
  #servers = [];

  constructor() {
    this.home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-test-" })).replaceAll("\\", "/");
    this.root = `${this.home}/brain`;
    this.env = {
      PATH: Deno.env.get("PATH"),
      HOME: this.home,
      NO_COLOR: "1",
      GIT_CONFIG_NOSYSTEM: "1",
      LANG: "C.UTF-8",
      ...WINDOWS && {
        USERPROFILE: this.home,
        // The MCP client passes the real ones on unless they are set.
        APPDATA: `${this.home}/AppData/Roaming`,
        LOCALAPPDATA: `${this.home}/AppData/Local`,
        SYSTEMROOT: Deno.env.get("SYSTEMROOT"),
        DENO_DIR: Deno.env.get("DENO_DIR") ?? `${dirname(BIN)}/lib/cache`,
        DENO_NO_UPDATE_CHECK: "1",
      },
    };
    lay(this.home, {
      ".gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n",
    });
  }

  /** Runs git in the brain. */
  git(...args) {
    const { success, stdout, stderr } = new Deno.Command("git", { args, cwd: this.root, env: this.env, clearEnv: true })
      .outputSync();
    assert.ok(success, `git ${args.join(" ")}: ${decode(stderr)}`);
    return decode(stdout).trimEnd();
  }

  spawn(args, { env, cwd = this.home, program = BIN } = {}) {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" };
    const [command, ...words] = commandOf(program, args);
    const options = { args: words, cwd, env: { ...this.env, ...env }, clearEnv: true, ...pipes };
    return new Deno.Command(command, options).spawn();
  }

  /** Gives `{code, stdout, stderr}`. CI is set, so that the caller is an agent even when the tests have a terminal. */
  async run(args, { input = "", env, ...options } = {}) {
    const child = this.spawn(args, { env: { CI: "true", ...env }, ...options });
    const writer = child.stdin.getWriter();
    writer.write(typeof input === "string" ? new TextEncoder().encode(input) : input).then(() => writer.close()).catch(
      () => {},
    );
    const { code, stdout, stderr } = await child.output();
    return { code, stdout: decode(stdout), stderr: decode(stderr) };
  }

  /** Runs with --json, and adds `ok`, `data` and `error`. */
  async json(args, options) {
    const result = await this.run(["--json", ...args], options);
    assert.match(result.stdout, /^\{/, `no JSON from ${args[0]}: ${result.stdout}${result.stderr}`);
    return { ...result, ...JSON.parse(result.stdout) };
  }

  /** Runs as the user, in a pseudo-terminal. Each `[prompt, keys]` is typed once the prompt shows. Gives `{code, screen}`. */
  terminal(args, answers = [], { shell = "", ...options } = {}) {
    return this.shell(`${shell}${[BIN, ...args].map(quote).join(" ")}`, answers, options);
  }

  /** The same for any line of shell. */
  async shell(line, answers = [], { env, cwd } = {}) {
    const words = Deno.build.os === "darwin" ? ["-q", "/dev/null", "sh", "-c", line] : ["-qec", line, "/dev/null"];
    const child = this.spawn(words, { program: "script", env: { TERM: "xterm", ...env }, cwd });
    const keyboard = child.stdin.getWriter();
    const timer = setTimeout(() => child.kill("SIGKILL"), 120_000);
    const waiting = [...answers];
    let [screen, seen] = ["", 0];
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      screen += text;
      while (waiting.length > 0 && screen.slice(seen).match(waiting[0][0])) {
        seen = screen.length;
        await keyboard.write(new TextEncoder().encode(waiting.shift()[1]));
      }
    }
    await child.stderr.cancel();
    const { code } = await child.status;
    clearTimeout(timer);
    await keyboard.close().catch(() => {});
    assert.deepEqual(waiting, [], `a prompt never showed in:\n${screen}`);
    return { code, screen: screen.replaceAll("\r\n", "\n") };
  }

  /** The official client on `cabecao mcp`. `call` gives the tool's JSON, which holds `error` on a refusal. */
  async connect({ args = [], name = "tester", elicit, env, words = commandOf(BIN, ["mcp", ...args]) } = {}) {
    const client = new Client({ name, version: "1" }, { capabilities: elicit ? { elicitation: {} } : {} });
    if (elicit) client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
    const transport = new StdioClientTransport({
      command: words[0],
      args: words.slice(1),
      env: { ...this.env, ...env },
      cwd: this.home,
    });
    await client.connect(transport);
    this.#servers.push(client);
    const call = async (tool, input = {}) => {
      const { content, isError } = await client.callTool({ name: tool, arguments: input }, undefined, {
        timeout: 300_000,
      });
      const result = JSON.parse(content[0].text);
      assert.equal(Boolean(isError), "error" in result);
      return result;
    };
    /** Like `call`, but a refusal fails the test. */
    const ok = async (tool, input) => {
      const result = await call(tool, input);
      assert.equal(result.error, undefined, `${tool}: ${JSON.stringify(result.error)}`);
      return result;
    };
    return { client, call, ok, pid: transport.pid, close: () => client.close() };
  }

  read(path) {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(`${this.root}/${path}`));
  }

  write(files) {
    lay(this.root, files);
  }

  /** HEAD, git's index and every file: what a refusal must leave as it was. */
  state() {
    return { head: this.git("rev-parse", "HEAD"), index: this.git("ls-files", "--stage"), files: snapshot(this.root) };
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#servers.map((client) => client.close()));
    // On Windows, a server's files stay held for a moment after it has ended.
    await onceReleased(this.home, () => Deno.removeSync(this.home, { recursive: true }));
  }
}

/** A machine whose default brain is new, or is these files, committed with plain git and adopted in place. */
export async function tempBrain(files) {
  const machine = new Machine();
  if (files) {
    machine.write(files);
    machine.git("init", "-q");
    machine.git("add", "-A");
    machine.git("commit", "-qm", "Notes");
  }
  const { ok, error } = await machine.json(["init", "--dir", machine.root, "--no-clients"]);
  assert.ok(ok, error?.message);
  return machine;
}

// Machines that share a remote: a bare folder, or the same folder served by git's own HTTP backend on loopback.
import assert from "node:assert/strict";
import { findProgram } from "../../cli/launcher/machine.ts";
import { osFolder } from "../../cli/launcher/os_paths.ts";
import { syncBrain } from "../../core/features/sync/mod.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import { operationModules } from "../../core/operations/runner/registry.ts";
import { initBrain } from "../../core/setup/init/mod.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { Machine, snapshot } from "./machine.ts";

const GIT = findProgram("git", { PATH: Deno.env.get("PATH") });

/** The regular files under a folder, outside dot-folders. `folder` is empty or ends with a slash. */
function filesUnder(root, folder) {
  return [...Deno.readDirSync(`${root}/${folder}`)].flatMap(({ name, isDirectory, isFile }) => {
    if (isFile) return [folder + name];
    if (isDirectory && !name.startsWith(".")) return filesUnder(root, `${folder}${name}/`);
    return [];
  });
}

/** A machine that also runs cabecao's core in this process, which is many times quicker than starting it. */
export class Peer extends Machine {
  constructor(name) {
    super();
    const { home, env } = this;
    const folders = {
      cwd: home,
      home,
      configDir: osFolder("config", home, env),
      cacheDir: osFolder("cache", home, env),
    };
    this.host = { ...folders, hostname: name, machine: name, executable: "cabecao", git: GIT, env, launcher: {} };
    this.brain = new Brain(this.root, this.host);
  }

  init(url) {
    return initBrain(this.host, { dir: this.root, defaultExists: false }, { url });
  }

  /** Syncs, and fails the test on any other status than `expected`. */
  async sync(expected = "ok", options = {}) {
    const result = await syncBrain(this.brain, options);
    assert.equal(result.status, expected, result.message);
    return result;
  }

  /** Runs an operation as an agent, or as a user who confirms everything. */
  async call(name, input = {}, kind = "agent") {
    const who = kind === "agent" ? { client: "tester" } : { client: "cli", ask: () => Promise.resolve("accept") };
    const caller = { kind, channel: "cli", ...who };
    const { default: operation } = await operationModules[name]();
    return await perform(operation, input, { brain: this.brain, caller });
  }

  /** Commits everything with plain git. */
  commit(files, message = "By hand") {
    this.write(files);
    this.git("add", "-A");
    this.git("commit", "-qm", message);
  }

  get head() {
    return this.git("rev-parse", "HEAD");
  }

  get paths() {
    return filesUnder(this.root, "").sort();
  }

  /** The conflict copies. */
  get copies() {
    return this.paths.filter((path) => path.includes(".conflict-"));
  }

  async [Symbol.asyncDispose]() {
    this.brain.close();
    await super[Symbol.asyncDispose]();
  }
}

/** A bare remote, `hub`, and the machines that sync with it. Disposing of it removes them all. */
export class Fleet {
  #cleanUp = new AsyncDisposableStack();

  constructor(branch = "main") {
    this.hub = this.#cleanUp.use(new Machine());
    this.url = this.hub.root;
    Deno.mkdirSync(this.url);
    this.hub.git("init", "-q", "--bare", `--initial-branch=${branch}`);
    this.hub.git("config", "gc.autoDetach", "false");
  }

  /** A machine with no brain yet. */
  machine(name) {
    const peer = this.#cleanUp.use(new Peer(name));
    Deno.writeTextFileSync(`${peer.home}/.gitconfig`, "[gc]\nautoDetach = false\n", { append: true });
    return peer;
  }

  /** A machine whose brain was set up from the remote. */
  async join(name, url = this.url) {
    const peer = this.machine(name);
    await peer.init(url);
    return peer;
  }

  /** Two synced machines, which both have these files. */
  async pair(files = {}) {
    const laptop = await this.join("laptop");
    laptop.write(files);
    await laptop.sync();
    return [laptop, await this.join("desktop")];
  }

  /** Serves the remote over HTTP, and returns its address. `intercept` may answer in the backend's place, or do something first. */
  serve(intercept = (_request) => undefined) {
    this.hub.git("config", "http.receivepack", "true");
    const server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      async (request) => await intercept(request) ?? await this.#backend(request),
    );
    this.#cleanUp.defer(() => server.shutdown());
    return `http://127.0.0.1:${server.addr.port}/brain`;
  }

  async #backend(request) {
    const { pathname, search } = new URL(request.url);
    const child = this.hub.spawn(["http-backend"], {
      program: "git",
      env: {
        GIT_PROJECT_ROOT: this.hub.home,
        GIT_HTTP_EXPORT_ALL: "1",
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers.get("content-type") ?? "",
        HTTP_CONTENT_ENCODING: request.headers.get("content-encoding") ?? "",
        GIT_PROTOCOL: request.headers.get("git-protocol") ?? "",
      },
    });
    const [{ stdout }] = await Promise.all([
      child.output(),
      new Blob([await request.bytes()]).stream().pipeTo(child.stdin),
    ]);
    const head = new TextDecoder().decode(stdout.subarray(0, 1000)).split("\r\n\r\n")[0];
    const headers = new Headers(head.split("\r\n").map((line) => line.split(": ")));
    return new Response(stdout.subarray(head.length + 4), {
      headers,
      status: parseInt(headers.get("status") ?? "200"),
    });
  }

  [Symbol.asyncDispose]() {
    return this.#cleanUp.disposeAsync();
  }
}

/** For `Fleet.serve`: answers a request that has no credentials with a challenge, and lets any other through. */
export function requireSignIn(request) {
  if (request.headers.has("authorization")) return undefined;
  return new Response("", { status: 401, headers: { "www-authenticate": 'Basic realm="git"' } });
}

/** Syncs each machine in turn, twice, and requires the same commit and files on all, with nothing uncommitted. */
export async function converge(...peers) {
  for (const peer of [...peers, ...peers]) await peer.sync();
  for (const peer of peers) {
    assert.equal(peer.head, peers[0].head);
    assert.deepEqual(snapshot(peer.root), snapshot(peers[0].root));
    assert.equal(peer.git("status", "--porcelain"), "");
  }
}

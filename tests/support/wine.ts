// A Windows user under Wine, driven from Linux: the real batch launcher, a real console, and git with CRLF.
import assert from "node:assert/strict";
import { batchFile } from "../../scripts/_launchers.ts";
import { DRIVE_C, inTree } from "../../scripts/wine/root.ts";
import { lay, Machine } from "./machine.ts";

const CABECAO = "C:\\cabecao\\dist\\cabecao.cmd";
const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

export class WindowsUser {
  #linux = new Machine();

  /** The home folder has a space and an accent in its name, as many have. */
  constructor() {
    Deno.mkdirSync(this.#linux.root);
    const id = crypto.randomUUID().slice(0, 8);
    this.folder = `homes/${id}/Zoé Q`;
    this.home = `C:/${this.folder}`;
    this.launcher = `homes/${id}/as-user.cmd`;
    const variables = {
      USERPROFILE: "%CD%",
      HOME: "%CD%",
      APPDATA: "%CD%\\AppData\\Roaming",
      LOCALAPPDATA: "%CD%\\AppData\\Local",
    };
    lay(DRIVE_C, { [this.launcher]: batchFile("call", variables) });
    this.write({ ".gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n[core]\nautocrlf = true\n" });
  }

  /** The Linux command line that runs a Windows one as this user. */
  words(command) {
    const launcher = `C:/${this.launcher}`.replaceAll("/", "\\");
    const env = { NO_COLOR: "1", DENO_DIR: "C:\\deno\\cache" };
    return inTree(["wine", launcher, ...command], { folder: this.folder, env });
  }

  /** Runs any program with no console. */
  run(command, input = "") {
    const [program, ...args] = this.words(command);
    return this.#linux.run(args, { program, input });
  }

  /** Linux's git, as a second opinion on what the Windows one left. */
  git(...args) {
    return this.#linux.git("-C", `${DRIVE_C}/${this.folder}`, "-c", "core.autocrlf=true", ...args);
  }

  async json(args) {
    const { stdout, stderr } = await this.run([CABECAO, "--json", ...args]);
    assert.match(stdout, /^\{/, stdout + stderr);
    return JSON.parse(stdout);
  }

  /** Runs cabecao at a console. Wine paints that with escape sequences, which are taken out of `screen`. */
  async console(args, answers = []) {
    const line = this.words([CABECAO, ...args]).map(quote).join(" ");
    // Wine takes the terminal over only at its first read, and Enter must not turn into a line feed before that.
    const { code, screen } = await this.#linux.shell(`stty -icrnl; ${line}`, answers);
    return { code, screen: screen.replace(/\x1b\[\d*C/g, " ").replace(/\x1b\[[\d;?]*[a-z]|\r/gi, "") };
  }

  /** Starts the server as a client does, from the entry in its settings. */
  connect({ command, args }) {
    return this.#linux.connect({ words: this.words([command, ...args]) });
  }

  /** Has another Windows program keep a file open. */
  async hold(path) {
    this.write({ "hold.js": "Deno.openSync(Deno.args[0]); console.log(); await Deno.stdin.read(new Uint8Array(1));" });
    const [program, ...args] = this.words(["deno", "run", "-R", "hold.js", path]);
    const holder = this.#linux.spawn(args, { program });
    const reader = holder.stdout.getReader();
    await reader.read();
    reader.releaseLock();
    return {
      async [Symbol.asyncDispose]() {
        await holder.stdin.close();
        await holder.output();
      },
    };
  }

  read(path) {
    return Deno.readTextFileSync(`${DRIVE_C}/${this.folder}/${path}`);
  }

  write(files) {
    lay(`${DRIVE_C}/${this.folder}`, files);
  }

  async [Symbol.asyncDispose]() {
    await this.#linux[Symbol.asyncDispose]();
    Deno.removeSync(`${DRIVE_C}/${this.folder.replace(/\/[^/]*$/, "")}`, { recursive: true });
  }
}

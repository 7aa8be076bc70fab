// Runs operations in this process, for what the executable cannot be told: the time, and many cases quickly.
import { toProblem } from "../../core/base/problem.ts";
import { write } from "../../core/change/write/write.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import { operationModules } from "../../core/operations/runner/registry.ts";
import { newBrainFiles } from "../../core/setup/init/_scaffold.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { Machine } from "./machine.ts";

const AGENT = { kind: "agent", client: "tester", channel: "cli" };
/** The user at a terminal, who agrees to whatever is asked. */
export const USER = { kind: "user", client: "cli", ask: () => Promise.resolve("accept") };

const asReply = (error) => ({ error: toProblem(error).toJSON() });

/** `call` and `writePlan` give `{error}` for a refusal. Their last argument overrides fields of the caller, an agent. */
export function openBrain(machine, now = () => new Date()) {
  const { root, home, env } = machine;
  const host = {
    cwd: home,
    home,
    configDir: `${home}/config`,
    cacheDir: `${home}/cache`,
    machine: "test",
    git: "git",
    env,
    launcher: {},
  };
  const brain = new Brain(root, host, { now });
  const contextOf = (caller) => ({ brain, caller: { ...AGENT, ...caller } });

  async function call(name, input = {}, caller = {}) {
    const { default: operation } = await operationModules[name]();
    return await perform(operation, input, contextOf(caller)).catch(asReply);
  }

  /** Sends changes that no operation would plan down the write path. `changesOf` runs once for each attempt. */
  function writePlan(changesOf, caller = {}) {
    const plan = () => Promise.resolve({ changes: changesOf(), lines: ["test"], result: {} });
    return write(contextOf(caller), { operation: "test", input: {}, plan }).catch(asReply);
  }

  return { brain, call, writePlan, [Symbol.dispose]: () => brain.close() };
}

/** A new brain with these files committed, opened in this process. It needs no build. */
export function inProcessBrain(files = {}, now = undefined) {
  const machine = new Machine();
  machine.write({ ...newBrainFiles(), ...files });
  machine.git("init", "-q");
  machine.git("add", "-A");
  machine.git("commit", "-qm", "Notes");
  const { brain, call, writePlan } = openBrain(machine, now);
  return {
    machine,
    brain,
    call,
    writePlan,
    async [Symbol.asyncDispose]() {
      brain.close();
      await machine[Symbol.asyncDispose]();
    },
  };
}

/** Runs `action` once, just before the brain's next git command that has this word among its arguments. */
export function beforeGit({ git }, word, action) {
  git.spawn = (args, options) => {
    if (!args.includes(word)) return Object.getPrototypeOf(git).spawn.call(git, args, options);
    delete git.spawn;
    action();
    return git.spawn(args, options);
  };
}

/** Runs a write that ends as in a crash: its journal stays on disk, and HEAD has not moved. Gives the journal. */
export async function interruptedWrite(brain, startWrite) {
  const folder = `${brain.stateDir}/journal/write`;
  // A write that merely fails removes its journal, so the journal is set aside until the write is over.
  const setAside = `${brain.host.home}/journal-set-aside`;
  beforeGit(brain, "update-ref", () => {
    Deno.renameSync(folder, setAside);
    throw new Error("Interrupted.");
  });
  await startWrite();
  Deno.renameSync(setAside, folder);
  return { folder, record: JSON.parse(Deno.readTextFileSync(`${folder}/record.json`)) };
}

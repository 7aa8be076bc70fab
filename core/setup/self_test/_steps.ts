// What the self-test proves, in order. Each step throws what went wrong.
import { decode, readText, removeAll, sleep } from "../../base/files.ts";
import { isMapping, parseJson, toList } from "../../base/json.ts";
import { retry, RetryableError } from "../../base/retry.ts";
import { JOURNAL_DIR, STATE_DIR } from "../../formats/paths/layout.ts";
import { expect, type Trial } from "./_trial.ts";

const NOTE = "wiki/tea.md";
const POLL_MS = 5;
/** A hook gives up after two seconds, which a first start on a busy machine can take. */
const HOOK_ATTEMPTS = 3;

function textOf({ root }: Trial, path: string): string {
  return readText(`${root}/${path}`) ?? "";
}

async function expectCommitted({ git }: Trial): Promise<void> {
  expect(await git.text(["status", "--porcelain"]) === "", "The files differ from the last commit.");
}

async function init(trial: Trial): Promise<void> {
  await trial.data(["init", "--dir", trial.root, "--machine", "self-test", "--no-clients"]);
}

async function write(trial: Trial): Promise<void> {
  await trial.data(["write", NOTE, "Oolong"]);
  expect(textOf(trial, NOTE).includes("Oolong"), "The note is not on the disk.");
  await expectCommitted(trial);
}

async function search(trial: Trial): Promise<void> {
  const found = await trial.data(["search", "oolong"]);
  expect(JSON.stringify(found).includes(NOTE), "The note was not found.");
}

async function undo(trial: Trial): Promise<void> {
  const before = textOf(trial, NOTE);
  const { op } = await trial.data(["write", NOTE, "Sencha", "--mode", "append"]);
  expect(textOf(trial, NOTE).includes("Sencha"), "The edit is not on the disk.");
  await trial.data(["undo", "--op", String(op)]);
  expect(textOf(trial, NOTE) === before, "The note did not get its text back.");
}

async function sync(trial: Trial): Promise<void> {
  const { git, home, root } = trial;
  const remote = `${home}/remote.git`;
  await git.text(["init", "--bare", remote]);
  await git.text(["remote", "add", "origin", remote]);
  Deno.writeTextFileSync(`${root}/wiki/by-hand.md`, "Written in an editor\n");
  await trial.data(["sync"]);
  const pushed = await git.text(["ls-remote", "--heads", "origin"]);
  expect(pushed.startsWith(await git.text(["rev-parse", "HEAD"])), "The folder did not get the last commit.");
  await expectCommitted(trial);
}

async function crash(trial: Trial): Promise<void> {
  const { git, root } = trial;
  // Git waits for this lock, which holds the write between its journal and its commit.
  const lock = `${root}/.git/${await git.text(["symbolic-ref", "HEAD"])}.lock`;
  async function isInJournal(): Promise<boolean> {
    await sleep(POLL_MS);
    return isMapping(parseJson(textOf(trial, `${STATE_DIR}/${JOURNAL_DIR}/write/record.json`)));
  }
  Deno.writeTextFileSync(lock, "");
  const args = ["write", NOTE, "Matcha", "--mode", "append"];
  const crashed = await trial.crash(args, isInJournal).finally(() => removeAll(lock));
  expect(crashed && !textOf(trial, NOTE).includes("Matcha"), "The write could not be interrupted.");
  await trial.data(["read", NOTE]);
  expect(textOf(trial, NOTE).includes("Matcha"), "The next command did not finish the write.");
  await expectCommitted(trial);
}

async function mcp(trial: Trial): Promise<void> {
  const clientInfo = { name: "self-test", version: "1" };
  const { result, error } = await trial.askServer([
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "read", arguments: { path: NOTE } } },
  ]);
  expect(isMapping(result) && !result.isError, `The server refused: ${JSON.stringify(error ?? result)}`);
  expect(JSON.stringify(result).includes("Oolong"), "The server's answer does not hold the note.");
}

async function hook(trial: Trial): Promise<void> {
  await trial.data(["remember", "The kettle is descaled on Fridays", "--type", "fact", "--scope", "global"]);
  async function askHook(attempt: number): Promise<void> {
    const prompt = "When is the kettle descaled?";
    const event = { hook_event_name: "UserPromptSubmit", session_id: `test-${attempt}`, cwd: trial.home, prompt };
    const { stdout } = await trial.run(["hook", "claude-code"], JSON.stringify(event));
    if (!decode(stdout).includes("Fridays")) throw new RetryableError("The hook did not give the memory in time.");
  }
  await retry(askHook, { attempts: HOOK_ATTEMPTS, giveUp: (last) => last });
}

async function sandbox(trial: Trial): Promise<void> {
  const probes = toList((await trial.data(["sandbox"])).probes).filter(isMapping);
  expect(probes.length > 0 && probes.every(({ denied }) => denied), "A worker got out of its sandbox.");
}

/** The name is decomposed on the disk, as macOS programs write it, and composed in the call, as people type it. */
async function accents(trial: Trial): Promise<void> {
  const path = "wiki/cabe\u00e7\u00e3o.md";
  Deno.writeTextFileSync(`${trial.root}/${path.normalize("NFD")}`, "Rooibos\n");
  await trial.data(["write", path, "Mate", "--mode", "append"]);
  expect(/Rooibos[^]*Mate/.test(textOf(trial, path.normalize("NFD"))), "The edit did not reach the note.");
  const names = await trial.git.records(["ls-tree", "-r", "-z", "--name-only", "HEAD"]);
  const count = names.filter((name) => name.normalize() === path).length;
  expect(count === 1, `Git has the note under ${count} names.`);
  await expectCommitted(trial);
}

export interface Step {
  name: string;
  run(trial: Trial): Promise<void>;
  /** The steps after it need what it makes. */
  isNeeded?: boolean;
}

export const STEPS: Step[] = [
  { name: "init", run: init, isNeeded: true },
  { name: "write", run: write, isNeeded: true },
  { name: "search", run: search },
  { name: "undo", run: undo },
  { name: "sync", run: sync },
  { name: "crash", run: crash },
  { name: "mcp", run: mcp },
  { name: "hook", run: hook },
  { name: "sandbox", run: sandbox },
  { name: "accents", run: accents },
];

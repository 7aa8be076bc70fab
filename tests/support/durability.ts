// The built executable under many writers at once, and under kill -9.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { statOf } from "../../core/base/files.ts";
import { sendSignal } from "../../core/base/program.ts";
import { BIN, tempBrain } from "./machine.ts";
import { seeded } from "./simulation.ts";
import { converge, Fleet } from "./sync.ts";

/** One process in four is the command line, started for each append. The others are MCP servers. */
export async function appendTogether(processes, appends) {
  await using machine = await tempBrain();
  const path = "wiki/shared.md";
  await machine.json(["write", path, "Start"]);
  const commits = () => Number(machine.git("rev-list", "--count", "HEAD"));
  const before = commits();
  const lines = Array.from({ length: appends }, (_, at) => `line ${at}`);
  await Promise.all(Array.from({ length: processes }, async (_, processIndex) => {
    const server = processIndex % 4 === 0 ? undefined : await machine.connect();
    for (const content of lines.filter((_, at) => at % processes === processIndex)) {
      const result = server
        ? await server.ok("write_page", { path, mode: "append", content })
        : (await machine.json(["write", path, content, "--mode", "append"])).data;
      assert.equal(result?.changed, true, content);
    }
  }));
  const found = machine.read(path).match(/^line \d+$/gm);
  assert.deepEqual(found.toSorted(), lines.toSorted());
  assert.deepEqual([commits() - before, machine.git("status", "--porcelain")], [appends, ""]);
  return { acknowledged: appends, found: found.length };
}

function locksUnder(folder) {
  if (!statOf(folder)) return [];
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    if (isDirectory && name !== "objects") return locksUnder(path);
    return name.endsWith(".lock") ? [path] : [];
  });
}

const REMOTE_NOTES = [0, 1, 2, 3, 4].map((at) => `wiki/remote/${at}.md`);
const generation = (number) => `Generation ${number}\n${"Filling.\n".repeat(500)}End ${number}\n`;

/** Kills the command, or its whole process group, a random time after `ready` holds. Returns its reply if it made one. */
async function runAndKill(peer, args, ready, delay, wholeGroup) {
  const options = { args: ["--json", ...args], env: peer.env, clearEnv: true, cwd: peer.home, detached: true };
  const child = new Deno.Command(BIN, { ...options, stdin: "null", stdout: "piped", stderr: "null" }).spawn();
  let ended = false;
  const output = child.output().finally(() => ended = true);
  while (!ended && !ready()) await sleep(1);
  const began = performance.now();
  await Promise.race([sleep(delay, undefined, { ref: false }), output]);
  if (!ended) sendSignal(wholeGroup ? -child.pid : child.pid, "SIGKILL");
  const { signal, stdout } = await output;
  const text = new TextDecoder().decode(stdout);
  return {
    killed: signal === "SIGKILL",
    took: performance.now() - began,
    reply: text.endsWith("}\n") ? JSON.parse(text) : undefined,
  };
}

/** Kills appends, moves, undos and syncs until `kills` have hit a running process, and checks the brain after each. */
export async function killAtRandom(seed, kills) {
  await using fleet = new Fleet();
  const random = seeded(seed);
  const remoteFiles = (number) => Object.fromEntries(REMOTE_NOTES.map((path) => [path, generation(number)]));
  const [victim, other] = await fleet.pair({
    ...remoteFiles(0),
    "wiki/list.md": "Start\n",
    "wiki/at-0.md": "Moving\n",
    "wiki/link.md": "[[at-0]]\n",
  });
  const journal = `${victim.root}/.cabecao/journal`;
  const expectedLines = new Set();
  const totals = { kills: 0, midJournal: 0, append: 0, move: 0, undo: 0, sync: 0 };
  const durations = new Map();
  const movedNames = () => victim.paths.filter((path) => path.startsWith("wiki/at-"));
  /** Which version each of the remote's notes is at. Fails the test when one is half written. */
  const generations = () =>
    REMOTE_NOTES.map((path) => {
      const number = Number(victim.read(path).match(/\d+/));
      assert.equal(victim.read(path), generation(number), `${path} is torn`);
      return number;
    });

  for (let round = 1; totals.kills < kills; round++) {
    const kind = ["append", "sync", "move", "sync", "undo"][round % 5];
    const line = `line ${round} end`;
    const args = {
      append: () => ["write", "wiki/list.md", line, "--mode", "append"],
      move: () => ["move", movedNames()[0], `wiki/at-${round}.md`],
      undo: async () => {
        const { op } = await victim.call("move", { from: movedNames()[0], to: `wiki/at-${round}.md` });
        return ["undo", "--op", op, "--as", "tester"];
      },
      sync: async () => {
        other.commit(remoteFiles(round));
        // The push of the sync that was killed last may still be landing, and then this one is rejected.
        const { code } = await other.brain.git.attempt(["push", "-q"]);
        if (code !== 0) await other.sync();
        Deno.writeTextFileSync(`${victim.root}/wiki/list.md`, `${line}\n`, { append: true });
        expectedLines.add(line);
        return ["sync"];
      },
    }[kind];
    // Most of a short command is start-up, so two kills in three are timed from its journal, or from the record in it.
    const startingPoints = ["", kind === "sync" ? "sync" : "write", "write/record.json"];
    const from = startingPoints[Math.floor(random() * startingPoints.length)];
    const duration = durations.get(kind + from);
    const delay = duration === undefined ? 60_000 : random() * duration;
    const ready = () => !from || statOf(`${journal}/${from}`);
    const { killed, took, reply } = await runAndKill(victim, await args(), ready, delay, random() < 0.5);
    // The duration follows how long the command takes on this machine, as busy as it is now.
    durations.set(kind + from, killed ? (duration ?? took) * 1.1 : took);
    if (killed) {
      totals.kills++;
      totals[kind]++;
    }
    if (statOf(`${journal}/write/record.json`)) totals.midJournal++;
    const where = `seed ${seed}, round ${round}, ${kind}`;
    if (reply) assert.equal(reply.data?.status, "ok", `${where}: ${JSON.stringify(reply)}`);
    generations();

    const { ok, stderr } = await victim.json(["read", "wiki/link.md"]);
    assert.deepEqual([ok, stderr], [true, ""], where);
    // A push goes on without us, and holds a lock for a moment.
    const locks = () => [`${victim.root}/.git`, fleet.url].flatMap(locksUnder);
    for (let waits = 0; waits < 50 && locks().length > 0; waits++) await sleep(100);
    assert.deepEqual(locks(), [], where);
    assert.equal(new Set(generations()).size, 1, `${where}: half a merge`);
    assert.deepEqual(movedNames(), [`wiki/${victim.read("wiki/link.md").match(/at-\d+/)}.md`], `${where}: half a move`);
    const lines = victim.read("wiki/list.md").match(/^line.*/gm) ?? [];
    if (kind === "append" && (reply || lines.includes(line))) expectedLines.add(line);
    assert.deepEqual(lines, [...expectedLines], where);
    assert.match(victim.git("--no-optional-locks", "status", "--porcelain"), /^( M wiki\/list\.md)?$/, where);
  }

  await converge(victim, other);
  assert.deepEqual([other.read("wiki/list.md").match(/^line.*/gm), other.copies], [[...expectedLines], []]);
  for (const machine of [victim, fleet.hub]) machine.git("fsck", "--strict", "--full");
  return totals;
}

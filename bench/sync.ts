// A sync with nothing to do, beside what it cannot avoid: `git status`, `git fetch` and our own start-up.
// deno task build && deno run -A bench/sync.ts [NOTES]
import { fileURLToPath } from "node:url";
import { removeAll } from "../core/base/files.ts";
import { BIN, newBrain } from "./_cabecao.ts";
import { median, run, timed, turns } from "./_measure.ts";
import { madeNotes, readNotes, sentencesOf } from "./_notes.ts";
import { duration, printTable, RATIO_HEADER, ratioRow } from "./_table.ts";

const NOTES = Number(Deno.args[0] ?? 10_000);
const ROUNDS = 15;
const COMMANDS = {
  sync: [BIN, "sync"],
  status: ["git", "status", "--porcelain"],
  fetch: ["git", "fetch", "--quiet"],
  start: [BIN, "--version"],
};

const scratch = Deno.makeTempDirSync({ prefix: "cabecao-bench-" });
try {
  const sentences = sentencesOf(readNotes(fileURLToPath(new URL("../docs", import.meta.url))));
  const brain = await newBrain(scratch, madeNotes(sentences, NOTES));
  await run(["git", "init", "--quiet", "--bare", `${scratch}/remote`], brain);
  await run(["git", "remote", "add", "origin", `${scratch}/remote`], brain);
  const first = await timed(() => run(COMMANDS.sync, brain));
  const head = await run(["git", "rev-parse", "HEAD"], brain);

  // In turns, so that a busy moment slows all four alike.
  const times: number[][] = Object.values(COMMANDS).map(() => []);
  for (const _round of turns(ROUNDS)) {
    for (const [at, command] of Object.values(COMMANDS).entries()) {
      times[at].push(await timed(() => run(command, brain)));
    }
  }
  if (await run(["git", "rev-parse", "HEAD"], brain) !== head) throw new Error("An idle sync made a commit.");
  const [idle, status, fetch, start] = times.map(median);
  Deno.writeTextFileSync(`${brain.cwd}/wiki/new.md`, "One more note.\n");
  const oneEdit = await timed(() => run(COMMANDS.sync, brain));

  const floor = `status ${duration(status)} + fetch ${duration(fetch)} + start ${duration(start)}`;
  printTable(`Sync of ${NOTES.toLocaleString("en")} notes with a bare folder`, [
    RATIO_HEADER,
    ratioRow("Nothing to do", idle, floor, status + fetch + start, 3),
    ["One new note", duration(oneEdit), "", "", "", ""],
    ["First sync: index, scan and push all", duration(first), "", "", "", ""],
  ]);
} finally {
  removeAll(scratch);
}

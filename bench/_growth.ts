// What must stay quick as a brain grows: a long history, and a note that everything links to.
import { ulid } from "ulid";
import { estimateTokens } from "../core/base/token_budget.ts";
import { BIN, firstAnswer, newBrain, writeAndFind } from "./_cabecao.ts";
import { median, type Place, run, type Server, startServer, timed, timeEach, turns } from "./_measure.ts";
import { duration, printTable, RATIO_HEADER, ratioRow } from "./_table.ts";

const HISTORY_NOTES = 100;
const BACKLINKS = 5_000;

const OPERATIONS_PER_SESSION = 16;

function fastImportData(text: string): string {
  return `data ${text.length}\n${text}\n`;
}

/** The nth operation as cabecao would have committed it, for `git fast-import`. It rewrites one of the notes. */
function operationCommit(n: number, seconds: number): string {
  const note = n % HISTORY_NOTES;
  const session = Math.floor(n / OPERATIONS_PER_SESSION);
  const trailers = { Op: ulid(seconds * 1_000), Session: `session-${session}`, Machine: "bench", Client: "bench" };
  const trailerLines = Object.entries(trailers).map(([name, value]) => `Cabecao-${name}: ${value}\n`);
  return [
    "commit refs/heads/main\n",
    `committer Bench <bench@example.invalid> ${seconds} +0000\n`,
    fastImportData(`vault backup\n\nupdate note: ${note}\n\n${trailerLines.join("")}`),
    n === 0 ? "from refs/heads/main^0\n" : "",
    `M 100644 inline wiki/${note}.md\n`,
    fastImportData(`Version ${n}.\n`),
  ].join("");
}

/** One operation a second, ending a minute ago. */
async function addHistory(brain: Place, operations: number): Promise<void> {
  const start = Math.floor(Date.now() / 1_000) - operations - 60;
  const commits = turns(operations).map((n) => operationCommit(n, start + n));
  await run(["git", "fast-import", "--quiet"], brain, commits.join(""));
  await run(["git", "reset", "-q", "--hard"], brain);
}

export async function historySuite(scratch: string): Promise<void> {
  const sides: { server: Server; firstMs: number; write: number[]; history: number[]; undo: number[] }[] = [];
  for (const operations of [100, 50_000]) {
    const brain = await newBrain(scratch, turns(HISTORY_NOTES).map((n) => [`wiki/${n}.md`, "First version.\n"]));
    await addHistory(brain, operations);
    const server = await startServer([BIN, "mcp"], brain);
    const firstMs = await timed(() => server.call("history", { path: "wiki/0.md" }));
    sides.push({ server, firstMs, write: [], history: [], undo: [] });
  }
  for (const turn of turns(15)) {
    for (const { server, write, history, undo } of sides) {
      write.push(await timed(() => writeAndFind(server, turn)));
      history.push(await timed(() => server.call("history", { path: `wiki/${turn}.md` })));
      undo.push(await timed(() => server.call("undo", {})));
    }
  }
  const [short, long] = sides;
  await Promise.all(sides.map(({ server }) => server.close()));
  printTable("50,000 operations in the history", [
    RATIO_HEADER,
    ...(["write", "history", "undo"] as const).map((name) =>
      ratioRow(name, median(long[name]), "with 100", median(short[name]), 2)
    ),
    ratioRow("The first `history` on a machine", long.firstMs, "with 100", short.firstMs),
  ]);
}

export async function backlinksSuite(scratch: string): Promise<void> {
  const notes: [string, string][] = [["wiki/hub.md", "The centre.\n"]];
  for (const n of turns(BACKLINKS)) notes.push([`wiki/${n % 10}/spoke-${n}.md`, `Part ${n} of [[hub]].\n`]);
  const { server } = await firstAnswer(await newBrain(scratch, notes));
  const calls: [string, Record<string, unknown>][] = [
    ["read", { path: "wiki/hub.md" }],
    ["search", { query: "hub" }],
    ["graph", { node: "hub" }],
    ["graph", { node: "hub", depth: 2 }],
  ];
  const rows = [];
  for (const [tool, input] of calls) {
    const tokens = estimateTokens(await server.call(tool, input));
    const times = await timeEach(turns(9), () => server.call(tool, input));
    rows.push([`${tool} ${JSON.stringify(input)}`, duration(median(times)), String(tokens)]);
  }
  await server.close();
  printTable("A note with 5,000 backlinks", [["Call", "Median", "Tokens in the reply"], ...rows]);
}

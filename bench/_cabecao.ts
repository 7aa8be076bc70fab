// Measures the built executable, through the official MCP client and its command line.
import { fileURLToPath } from "node:url";
import { removeAll } from "../core/base/files.ts";
import { median, newHome, type Place, run, type Server, startServer, timed, timeEach, turns } from "./_measure.ts";
import { type Notes, writeNotes } from "./_notes.ts";
import type { Figures, Queries } from "./_types.ts";

export const BIN = Deno.env.get("CABECAO_BIN") ?? fileURLToPath(new URL("../dist/cabecao", import.meta.url));

const WRITES = 15;
const TYPO_QUERIES = 50;
export const COLD_SEARCH_LIMIT_MS = 15_000;

export interface OurFigures extends Required<Omit<Figures, "peakMiB">>, Pick<Figures, "peakMiB"> {
  /** A server indexes on one thread, to spare its memory. */
  serverIndexMs: number;
  recall: number[];
  typo: number[];
  gitWrite: number[];
}

/** The notes, committed with plain git and adopted in place. `cwd` is the brain. */
export async function newBrain(scratch: string, notes: Notes): Promise<Place> {
  const home = newHome(scratch);
  const brain = { ...home, cwd: `${home.cwd}/brain` };
  writeNotes(brain.cwd, notes);
  await run(["git", "init", "-q"], brain);
  // Straight into one pack, as after a clone.
  await run(["git", "-c", "core.bigFileThreshold=1", "-c", "pack.compression=1", "add", "-A"], brain);
  await run(["git", "commit", "-qm", "Notes"], brain);
  await run([BIN, "init", "--dir", brain.cwd, "--no-clients"], brain);
  return brain;
}

/** The whole run of a command that finds no index, as with the peers' own commands. */
export async function firstIndex(brain: Place, bin = BIN): Promise<number> {
  removeAll(`${brain.cwd}/.cabecao`);
  return await timed(() => run([bin, "reindex"], brain));
}

/** With no index: the start of a server, the whole index and one answer. */
export async function firstAnswer(brain: Place): Promise<{ ms: number; server: Server }> {
  removeAll(`${brain.cwd}/.cabecao`);
  const server = await startServer([BIN, "mcp"], brain);
  return { ms: server.startMs + await timed(() => server.call("search", { query: "note" })), server };
}

/** Saves a new note, and fails unless the very next search finds it. */
export async function writeAndFind(server: Server, turn: number): Promise<void> {
  const path = `wiki/written-${turn}.md`;
  await server.call("write_page", { path, mode: "create", content: `A note about marker${turn}x.\n` });
  const reply = await server.call("search", { query: `marker${turn}x` });
  if (!reply.includes(path)) throw new Error(`${path} was not found`);
}

/** Swaps the third and fourth letters. */
function withTypo(query: string): string {
  return query.replace(/(..)(.)(.)/, "$1$3$2");
}

export async function measureCabecao(brain: Place, queries: Queries): Promise<OurFigures> {
  const firstIndexMs = median([await firstIndex(brain), await firstIndex(brain), await firstIndex(brain)]);
  const { ms: serverIndexMs, server } = await firstAnswer(brain);
  const search = (query: string): Promise<string> => server.call("search", { query });
  const recallFor = (task: string): Promise<string> => server.call("recall", { task });
  await timeEach(queries.warmUp, search);
  await timeEach(queries.warmUp, recallFor);
  const warm = await timeEach(queries.short, search);
  const recall = await timeEach(queries.short, recallFor);
  const long = await timeEach(queries.long, search);
  const typo = await timeEach(queries.short.slice(0, TYPO_QUERIES), (query) => search(withTypo(query)));

  const write: number[] = [];
  const gitWrite: number[] = [];
  for (const turn of turns(WRITES)) {
    write.push(await timed(() => writeAndFind(server, turn)));
    gitWrite.push(await timed(() => plainCommit(brain, turn)));
  }
  const peakMiB = server.peakMiB();
  await server.close();

  const cold = await timeEach(queries.warmUp, (query) => run([BIN, "search", query], brain), COLD_SEARCH_LIMIT_MS);
  const startMs = await medianStart([BIN, "mcp"], brain);
  return { firstIndexMs, serverIndexMs, startMs, cold, warm, long, typo, recall, write, gitWrite, peakMiB };
}

export async function medianStart(command: string[], place: Place, count = 5): Promise<number> {
  const times: number[] = [];
  for (const _turn of turns(count)) {
    const server = await startServer(command, place);
    times.push(server.startMs);
    await server.close();
  }
  return median(times);
}

async function plainCommit(brain: Place, turn: number): Promise<void> {
  const path = `wiki/plain-${turn}.md`;
  Deno.writeTextFileSync(`${brain.cwd}/${path}`, `A note by hand, number ${turn}.\n`);
  await run(["git", "add", path], brain);
  await run(["git", "commit", "-qm", "Add a note"], brain);
}

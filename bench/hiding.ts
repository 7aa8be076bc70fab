// What hiding costs an agent's search and recall: servers and commands on the same notes take turns.
// Usage: deno run -A bench/hiding.ts [NOTES] [AN EARLIER EXECUTABLE]
import { removeAll } from "../core/base/files.ts";
import { BIN, newBrain } from "./_cabecao.ts";
import { median, type Place, run, type Server, startServer, timed } from "./_measure.ts";
import { madeNotes, madeQueries, readNotes, sentencesOf } from "./_notes.ts";
import { printTable, RATIO_HEADER, ratioRow } from "./_table.ts";

const CALLS = 300;
const COMMANDS = 30;
const GOAL = 1.1;
/** One note in twenty is hidden by its folder, and as many by a tag. */
const HIDDEN_EVERY = 20;
const HIDDEN = { paths: ["journal"], tags: ["health"], private: true };

interface Contender {
  bin: string;
  place: Place;
  server: Server;
  times: Map<string, number[]>;
}

function* withHiddenOnes(notes: Iterable<[string, string]>): Generator<[string, string]> {
  let count = 0;
  for (const [path, text] of notes) {
    const turn = count++ % HIDDEN_EVERY;
    if (turn === 0) yield [`journal/${path}`, text];
    else yield [path, turn === 1 ? `${text}\n#health\n` : text];
  }
}

async function newContender(
  bin: string,
  scratch: string,
  notes: [string, string][],
  hidden?: object,
): Promise<Contender> {
  const place = await newBrain(scratch, notes);
  const file = `${place.cwd}/.cabecao.json`;
  Deno.writeTextFileSync(file, JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(file)), hidden }));
  await run([bin, "reindex"], place);
  return { bin, place, server: await startServer([bin, "mcp"], place), times: new Map() };
}

async function takeTurns(
  contenders: Contender[],
  name: string,
  queries: string[],
  work: (contender: Contender, query: string) => Promise<string>,
): Promise<void> {
  for (const [turn, query] of queries.entries()) {
    // Whoever goes first warms the caches for the others.
    for (const contender of turn % 2 === 0 ? contenders : contenders.toReversed()) {
      contender.times.getOrInsert(name, []).push(await timed(() => work(contender, query)));
    }
  }
}

function rowsFor(what: string, ours: Contender, otherName: string, other: Contender): string[][] {
  return [...ours.times].map(([name, times]) =>
    ratioRow(`${name}, ${what}`, median(times), otherName, median(other.times.get(name) ?? []), GOAL)
  );
}

async function benchHiding(count: number, earlierBin: string | undefined): Promise<void> {
  const scratch = Deno.makeTempDirSync({ prefix: "cabecao-bench-" });
  const sentences = sentencesOf(readNotes(`${import.meta.dirname}/../docs`));
  const notes = [...withHiddenOnes(madeNotes(sentences, count))];
  const queries = madeQueries(sentences, CALLS, 3, 1);
  const contenders: Contender[] = [];
  try {
    contenders.push(await newContender(BIN, scratch, notes));
    contenders.push(await newContender(BIN, scratch, notes, HIDDEN));
    if (earlierBin) contenders.push(await newContender(earlierBin, scratch, notes));
    await takeTurns(contenders, "search", queries, ({ server }, query) => server.call("search", { query }));
    await takeTurns(contenders, "recall", queries, ({ server }, task) => server.call("recall", { task }));
    for (const command of ["search", "recall"]) {
      const work = ({ bin, place }: Contender, query: string): Promise<string> => run([bin, command, query], place);
      await takeTurns(contenders, `the command ${command}`, queries.slice(0, COMMANDS), work);
    }
    const [open, hiding, earlier] = contenders;
    const rows = rowsFor("a tenth hidden", hiding, "nothing hidden", open);
    if (earlier) rows.push(...rowsFor("nothing hidden", open, "the earlier build", earlier));
    printTable(`Hiding, on ${count} notes`, [RATIO_HEADER, ...rows]);
  } finally {
    for (const { server } of contenders) await server.close();
    removeAll(scratch);
  }
}

if (import.meta.main) await benchHiding(Number(Deno.args[0] ?? 10_000), Deno.args[1]);

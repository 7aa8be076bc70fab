// The suites that `deno task bench` runs by name. Each prints its tables, with the goal beside every ratio.
import { fileURLToPath } from "node:url";
import { firstIndex, measureCabecao, newBrain, type OurFigures } from "./_cabecao.ts";
import { backlinksSuite, historySuite } from "./_growth.ts";
import { hooksSuite } from "./_hooks.ts";
import { installBasicMemory, installNpmPeers } from "./_install.ts";
import { median, percentile, run, timed, turns } from "./_measure.ts";
import { madeNotes, madeQueries, readNotes, sentencesOf } from "./_notes.ts";
import { measurePeer, PEERS } from "./_peers.ts";
import { queriesSuite } from "./_queries.ts";
import { memoryRow, printFigures, printTable, RATIO_HEADER, ratioRow } from "./_table.ts";
import type { Queries } from "./_types.ts";

const USUAL_NOTES = 10_000;
const MANY_NOTES = 100_000;
/** basic-memory would take too long over all of them. */
const BASIC_MEMORY_NOTES = 1_000;

export interface Settings {
  scratch: string;
  peers: string;
  /** A folder to copy the notes from, instead of making them. */
  notes?: string;
}

interface Material {
  sentences: string[];
  notes: [string, string][];
  queries: Queries;
}

const count = (notes: number): string => `${notes.toLocaleString("en")} notes`;

/** Without a folder, the text is the documentation of the peers and of their dependencies. */
async function materialFor({ peers, notes: folder }: Settings): Promise<Material> {
  if (!folder) await installNpmPeers(peers);
  const source = [...readNotes(folder ?? `${peers}/npm/node_modules`)];
  const sentences = sentencesOf(source);
  const queries = {
    warmUp: madeQueries(sentences, 50, 3, 2),
    short: madeQueries(sentences, 300, 3, 3),
    long: madeQueries(sentences, 100, 10, 4),
  };
  return { sentences, queries, notes: folder ? source : [...madeNotes(sentences, USUAL_NOTES)] };
}

function ownRows({ recall, warm, write, gitWrite }: OurFigures): string[][] {
  return [
    ratioRow("Warm `recall`", median(recall), "our warm search", median(warm), 2),
    ratioRow("Write, committed and searchable", median(write), "git add and commit", median(gitWrite), 1.5),
  ];
}

async function peersSuite(settings: Settings): Promise<void> {
  const { scratch } = settings;
  const { notes, queries } = await materialFor(settings);
  const bins = await installNpmPeers(settings.peers);
  const ours = await measureCabecao(await newBrain(scratch, notes), queries);
  const qmd = await measurePeer(PEERS.qmd, scratch, bins, notes, queries);
  const mcpvault = await measurePeer(PEERS.mcpvault, scratch, bins, notes, queries);
  const memory = await measurePeer(PEERS["server-memory"], scratch, bins, notes, queries);
  printFigures(count(notes.length), { cabecao: ours, qmd, mcpvault, "server-memory": memory });
  printTable(`Ratios on ${count(notes.length)}`, [
    RATIO_HEADER,
    ratioRow("First index", ours.firstIndexMs, "qmd", qmd.firstIndexMs!, 0.15),
    ratioRow("First index by a server", ours.serverIndexMs, "qmd", qmd.firstIndexMs!),
    ratioRow("Cold CLI search", median(ours.cold), "qmd", median(qmd.cold!), 0.4),
    ratioRow("Warm search, median", median(ours.warm), "qmd", median(qmd.warm), 0.35),
    ratioRow("Warm search, p95", percentile(ours.warm, 0.95), "qmd", percentile(qmd.warm, 0.95), 0.5),
    ratioRow("Long query, median", median(ours.long), "qmd", median(qmd.long)),
    ratioRow("Search with a typo", median(ours.typo), "our warm search", median(ours.warm)),
    ratioRow("Start to `tools/list`", ours.startMs, "mcpvault", mcpvault.startMs, 0.6),
    ...ownRows(ours),
    memoryRow(ours.peakMiB, 150),
  ]);
}

async function basicMemorySuite(settings: Settings): Promise<void> {
  const { notes: all, queries } = await materialFor(settings);
  const notes = all.slice(0, BASIC_MEMORY_NOTES);
  const bins = await installBasicMemory(settings.peers);
  printFigures(count(notes.length), {
    cabecao: await measureCabecao(await newBrain(settings.scratch, notes), queries),
    "basic-memory": await measurePeer(PEERS["basic-memory"], settings.scratch, bins, notes, queries),
  });
}

async function floorSuite(settings: Settings): Promise<void> {
  const { notes } = await materialFor(settings);
  const brain = await newBrain(settings.scratch, notes);
  const script = fileURLToPath(new URL("_bare_fts5.ts", import.meta.url));
  const ours: number[] = [];
  const bare: number[] = [];
  for (const turn of turns(7)) {
    ours.push(await firstIndex(brain));
    const load = [Deno.execPath(), "run", "-A", "--no-config", script, brain.cwd, `${brain.env.HOME}/${turn}.db`];
    bare.push(await timed(() => run(load, brain)));
  }
  printTable(`The floor on ${count(notes.length)}`, [
    RATIO_HEADER,
    ratioRow("First index", median(ours), "bare FTS5", median(bare), 5),
  ]);
}

async function scaleSuite(settings: Settings): Promise<void> {
  const { sentences, queries } = await materialFor(settings);
  const measure = async (notes: number): Promise<OurFigures> =>
    await measureCabecao(await newBrain(settings.scratch, madeNotes(sentences, notes)), queries);
  const usual = await measure(USUAL_NOTES);
  const many = await measure(MANY_NOTES);
  const beside = count(USUAL_NOTES);
  printTable(count(MANY_NOTES), [
    RATIO_HEADER,
    ratioRow("First index", many.firstIndexMs, beside, usual.firstIndexMs, 12),
    ratioRow("First index by a server", many.serverIndexMs, beside, usual.serverIndexMs),
    ratioRow("Warm search, median", median(many.warm), beside, median(usual.warm), 5),
    ratioRow("Warm search, p95", percentile(many.warm, 0.95), beside, percentile(usual.warm, 0.95), 5),
    ratioRow("Long query, median", median(many.long), beside, median(usual.long)),
    ratioRow("Cold CLI search", median(many.cold), beside, median(usual.cold)),
    ratioRow("Start to `tools/list`", many.startMs, beside, usual.startMs),
    ...ownRows(many),
    memoryRow(many.peakMiB, 400),
  ]);
}

export const SUITES: Record<string, (settings: Settings) => Promise<void>> = {
  peers: peersSuite,
  "basic-memory": basicMemorySuite,
  floor: floorSuite,
  scale: scaleSuite,
  history: ({ scratch }) => historySuite(scratch),
  hooks: async (settings) => hooksSuite(settings.scratch, (await materialFor(settings)).sentences),
  async queries(settings): Promise<void> {
    const { sentences, queries } = await materialFor(settings);
    await queriesSuite(settings.scratch, sentences, queries, MANY_NOTES);
  },
  backlinks: ({ scratch }) => backlinksSuite(scratch),
};

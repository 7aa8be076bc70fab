// A running server's recall beside its search, and remember beside a plain write, on 10,000 notes of which 2,000 are memories.
// Usage: deno task bench memory [FOLDER], where FOLDER is Markdown whose prose the notes are made of.
import { fileURLToPath } from "node:url";
import { removeAll } from "../core/base/files.ts";
import { TYPE_FOLDERS } from "../core/formats/paths/layout.ts";
import { firstAnswer, newBrain } from "./_cabecao.ts";
import { median, type Server, timed } from "./_measure.ts";
import { madeNotes, madeQueries, type Notes, readNotes, sentencesOf } from "./_notes.ts";
import { printTable, RATIO_HEADER, ratioRow } from "./_table.ts";

const OTHER_NOTES = 8_000;
const MEMORIES = 2_000;
const KINDS = ["gotcha", "fact", "preference", "gotcha", "fact", "procedure", "decision"] as const;
const PROJECTS = 4;
const SCOPE = "project:p0";
const MEMORY_WORDS = 18;
const TASK_WORDS = 8;
const READS = 200;
const WRITES = 40;

function* notesWithMemories(sentences: string[]): Notes {
  yield* madeNotes(sentences, OTHER_NOTES);
  for (const [n, text] of madeQueries(sentences, MEMORIES, MEMORY_WORDS, 1).entries()) {
    const kind = KINDS[n % KINDS.length];
    const scope = n % 5 === 0 ? "global" : `project:p${n % PROJECTS}`;
    yield [
      `${TYPE_FOLDERS[kind]}/m${n}.md`,
      `---\ntype: ${kind}\nscope: ${scope}\ncreated: 2026-01-01\n---\n${text}\n`,
    ];
  }
}

/** The median time of each call. They take turns, so that a drift in the machine's speed touches all alike. */
async function medians(
  texts: string[],
  calls: ((text: string, turn: number) => Promise<unknown>)[],
): Promise<number[]> {
  const times: number[][] = calls.map(() => []);
  for (const [turn, text] of texts.entries()) {
    for (const [at, call] of calls.entries()) times[at].push(await timed(() => call(text, turn)));
  }
  return times.map(median);
}

async function measure(server: Server, sentences: string[]): Promise<void> {
  const [search, json, lines] = await medians(madeQueries(sentences, READS, TASK_WORDS, 2), [
    (query) => server.call("search", { query }),
    (task) => server.call("recall", { task, scope: SCOPE }),
    (task) => server.call("recall", { task, scope: SCOPE, format: "lines" }),
  ]);
  // Two texts joined repeat no memory, so each is saved.
  const starts = madeQueries(sentences, WRITES, MEMORY_WORDS / 2, 3);
  const ends = madeQueries(sentences, WRITES, MEMORY_WORDS / 2, 4);
  const [write, remember] = await medians(starts.map((start, at) => `${start} ${ends[at]}`), [
    (content, turn) => server.call("write_page", { path: `written/w${turn}.md`, content }),
    (content) => server.call("remember", { content, type: "gotcha", scope: SCOPE }),
  ]);
  printTable("10,000 notes, of which 2,000 are memories", [
    RATIO_HEADER,
    ratioRow("recall", json, "search", search, 2),
    ratioRow("recall, in lines", lines, "search", search, 2),
    ratioRow("remember", remember, "write_page", write, 1.5),
  ]);
}

if (import.meta.main) {
  const [folder = fileURLToPath(new URL("../docs", import.meta.url))] = Deno.args;
  const sentences = sentencesOf(readNotes(folder));
  const scratch = Deno.makeTempDirSync({ prefix: "cabecao-bench-" });
  try {
    const { server } = await firstAnswer(await newBrain(scratch, notesWithMemories(sentences)));
    await measure(server, sentences).finally(() => server.close());
  } finally {
    removeAll(scratch);
  }
}

// Finding near duplicates beside the first index of the same notes, and how many planted ones are found.
// Usage: deno run -A bench/consolidation.ts FOLDER [NOTES], where FOLDER is Markdown whose prose the notes are made of.
import { removeAll } from "../core/base/files.ts";
import { findRepeats } from "../core/features/consolidate/repeats.ts";
import { today } from "../core/formats/notes/mod.ts";
import { NoteIndex } from "../core/store/index/mod.ts";
import { BIN, firstIndex, newBrain } from "./_cabecao.ts";
import { median, run, timed } from "./_measure.ts";
import { madeNotes, readNotes, sentencesOf } from "./_notes.ts";
import { duration, printTable, RATIO_HEADER, ratioRow } from "./_table.ts";

const ROUNDS = 3;
const COPY_EVERY = 50;
const DROP_EVERY = 5;
const COPIES = "copies/";

/** Every fiftieth note gets a copy that lacks each fifth word. */
function* withCopies(notes: Iterable<[string, string]>): Generator<[string, string]> {
  let count = 0;
  for (const [path, text] of notes) {
    yield [path, text];
    if (count++ % COPY_EVERY > 0) continue;
    const words = text.slice(text.indexOf("\n## ")).split(" ");
    yield [COPIES + path, words.filter((_, at) => at % DROP_EVERY > 0).join(" ")];
  }
}

async function measure(sentences: string[], count: number): Promise<void> {
  const scratch = Deno.makeTempDirSync({ prefix: "cabecao-bench-" });
  try {
    const brain = await newBrain(scratch, withCopies(madeNotes(sentences, count)));
    const root = brain.cwd;
    const stateDir = `${root}/.cabecao`;
    const indexing: number[] = [];
    const finding: number[] = [];
    let groups: string[][] = [];
    for (let round = 0; round < ROUNDS; round++) {
      indexing.push(await firstIndex(brain));
      const index = new NoteIndex({ root, stateDir, scope: { noteDirs: ["."], generated: [] }, watch: false });
      await index.refresh();
      const started = performance.now();
      const { duplicates } = findRepeats(index, today(new Date()));
      finding.push(performance.now() - started);
      groups = duplicates.map(({ items }) => items.map(({ row }) => row.path));
      index.close();
    }
    const found = groups.flatMap((paths) => paths.filter((path) => paths.includes(COPIES + path))).length;
    printTable(`${count.toLocaleString("en")} notes`, [
      RATIO_HEADER,
      ratioRow("Near duplicates", median(finding), "first index", median(indexing), 1),
    ]);
    console.log(`\nFound ${found} of ${Math.ceil(count / COPY_EVERY)} planted copies, among ${groups.length} groups.`);
    await run([BIN, "status"], brain);
    const whole = await timed(() => run([BIN, "consolidate", "start"], brain));
    console.log(`\`cabecao consolidate start\`, with its lint: ${duration(whole)}`);
  } finally {
    removeAll(scratch);
  }
}

if (import.meta.main) {
  const [folder, notes = "10000"] = Deno.args;
  if (!folder) throw new Error("Name a folder of Markdown to make the notes from.");
  const sentences = sentencesOf(readNotes(folder));
  for (const count of [Math.ceil(Number(notes) / 4), Number(notes)]) await measure(sentences, count);
}

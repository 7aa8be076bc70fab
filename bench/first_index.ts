// The first index of a vault by this build, beside that by an earlier executable. The runs take turns.
// Usage: deno run -A bench/first_index.ts EARLIER_EXECUTABLE VAULT
import { removeAll } from "../core/base/files.ts";
import { firstIndex, newBrain } from "./_cabecao.ts";
import { median, turns } from "./_measure.ts";
import { readNotes } from "./_notes.ts";

const ROUNDS = 7;

const [earlier, vault] = Deno.args;
if (!vault) throw new Error("Name an earlier executable and a folder of notes.");

const scratch = Deno.makeTempDirSync();
try {
  const brain = await newBrain(scratch, readNotes(vault));
  const before: number[] = [];
  const now: number[] = [];
  for (const _round of turns(ROUNDS)) {
    before.push(await firstIndex(brain, Deno.realPathSync(earlier)));
    now.push(await firstIndex(brain));
  }
  const ratio = median(now) / median(before);
  console.log(`First index: ${median(now).toFixed(0)} ms, ${ratio.toFixed(2)} times the earlier executable's.`);
} finally {
  removeAll(scratch);
}

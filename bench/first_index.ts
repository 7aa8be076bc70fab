// The first index of a vault by this build, beside that by an earlier executable. The runs take turns.
// Usage: deno run -A bench/first_index.ts EARLIER_EXECUTABLE VAULT
import { removeAll } from "../core/base/files.ts";
import { BIN } from "./_cabecao.ts";
import { median, newHome, run, timed, turns } from "./_measure.ts";
import { readNotes, writeNotes } from "./_notes.ts";

const ROUNDS = 7;

const [earlier, vault] = Deno.args;
if (!vault) throw new Error("Name an earlier executable and a folder of notes.");

const scratch = Deno.makeTempDirSync();
try {
  const place = newHome(scratch);
  const root = `${scratch}/brain`;
  writeNotes(root, readNotes(vault));
  await run([earlier, "init", "--dir", root, "--no-clients"], place);

  const firstIndex = (bin: string): Promise<number> => {
    removeAll(`${root}/.cabecao`);
    return timed(() => run([bin, "reindex", "--brain", root], place));
  };
  const before: number[] = [];
  const now: number[] = [];
  for (const _round of turns(ROUNDS)) {
    before.push(await firstIndex(earlier));
    now.push(await firstIndex(BIN));
  }
  const ratio = median(now) / median(before);
  console.log(`First index: ${median(now).toFixed(0)} ms, ${ratio.toFixed(2)} times the earlier executable's.`);
} finally {
  removeAll(scratch);
}

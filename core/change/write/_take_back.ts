// Takes back a commit whose files could not all be put in place, so that a failed write has changed nothing.
import { parentOf, statOf, writeDurably } from "../../base/files.ts";
import type { FileChange } from "../../formats/merge/diff.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { inBatches, journalPaths, type JournalRecord, moveHead, placeAll, syncFile, writeJournal } from "./_journal.ts";

/** What each path's permissions were before the commit. */
type Modes = Map<string, number | null | undefined>;

const PERMISSION_BITS = 0o777;

async function stageOldContents({ git }: Brain, changes: FileChange[], stage: string, modes: Modes): Promise<void> {
  // A link or a large file was never read, and stands as a NUL and a description. Git's index still has the old one.
  const fromGit = changes.filter(({ after }) => after?.[0] === 0).map(({ path }) => `${path}\0`).join("");
  if (fromGit !== "") await git.bytes(["checkout-index", `--prefix=${stage}/`, "-z", "--stdin"], { input: fromGit });
  await inBatches(changes, async ({ path, after }) => {
    if (!after) return;
    const staged = `${stage}/${path}`;
    const checkedOut = statOf(staged);
    if (checkedOut?.isSymlink) return;
    Deno.mkdirSync(parentOf(staged), { recursive: true });
    await (checkedOut ? syncFile(staged) : writeDurably(staged, after));
    const mode = modes.get(path);
    if (mode && Deno.build.os !== "windows") Deno.chmodSync(staged, mode & PERMISSION_BITS);
  });
}

/** `made` are the changes that reached the work tree. The way back has a record of its own, which a crash replays. */
export async function takeBack(brain: Brain, record: JournalRecord, made: FileChange[], modes: Modes): Promise<void> {
  const { parent, commit, entries } = record;
  const reversed = made.map(({ path, before, after }) => ({ path, before: after, after: before }));
  const stageName = `${record.stage}-back`;
  const stage = `${journalPaths(brain).folder}/${stageName}`;
  await stageOldContents(brain, reversed, stage, modes);
  if (parent === undefined) {
    await brain.git.bytes(["update-ref", "-d", "HEAD", commit]);
  } else {
    const wayBack = { parent: commit, commit: parent, entries, stage: stageName };
    await moveHead(brain, await writeJournal(brain, wayBack, reversed));
  }
  await placeAll(brain, reversed, stage);
}

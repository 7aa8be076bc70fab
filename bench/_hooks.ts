// What a person waits for at every prompt, beside an empty Deno and as the brain grows.
import { sleep } from "../core/base/files.ts";
import { BIN, newBrain } from "./_cabecao.ts";
import { median, type Place, run, timed, turns } from "./_measure.ts";
import { madeNotes, type Notes, seededRandom } from "./_notes.ts";
import { printTable, RATIO_HEADER, ratioRow } from "./_table.ts";

const TINY_NOTES = 10;
const LARGE_NOTES = [10_000, 100_000];
/** One note in so many is a memory. */
const NOTES_PER_MEMORY = 5;
const MEMORY_FOLDERS = ["facts", "gotchas", "procedures", "preferences"];
const WARM_UP_TURNS = 3;
const TURNS = 41;
/** A file or a folder that changed within two seconds is read again by every command. */
const SETTLING_MS = 2_500;

function memoryText(sentences: string[], n: number): string {
  return sentences[Math.floor(seededRandom(n * 7_919)() * sentences.length)];
}

function* notesAndMemories(sentences: string[], count: number): Notes {
  const memories = count / NOTES_PER_MEMORY;
  yield* madeNotes(sentences, count - memories);
  for (const n of turns(memories)) {
    yield [`memory/${MEMORY_FOLDERS[n % MEMORY_FOLDERS.length]}/memory-${n}.md`, `${memoryText(sentences, n)}\n`];
  }
}

/** `cwd` is a project beside the brain. */
async function projectWithBrain(scratch: string, sentences: string[], count: number): Promise<Place> {
  const brain = await newBrain(scratch, notesAndMemories(sentences, count));
  await sleep(SETTLING_MS);
  await run([BIN, "reindex"], brain);
  const cwd = `${brain.env.HOME}/shop`;
  await run(["git", "init", "-q", cwd], brain);
  return { cwd, env: brain.env };
}

/** Each prompt is a new session's first, which is the dearest, and must bring a memory. */
async function promptHook(place: Place, prompt: string): Promise<void> {
  const event = { hook_event_name: "UserPromptSubmit", session_id: crypto.randomUUID(), cwd: place.cwd, prompt };
  const reply = await run([BIN, "hook", "claude-code"], place, JSON.stringify(event));
  if (reply === "") throw new Error(`The hook added nothing to: ${prompt}`);
}

/** Takes turns, so that a busy moment costs every side the same. */
async function medians(works: ((turn: number) => Promise<unknown>)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (const turn of turns(WARM_UP_TURNS + TURNS)) {
    for (const [at, work] of works.entries()) times[at].push(await timed(() => work(turn)));
  }
  return times.map((all) => median(all.slice(WARM_UP_TURNS)));
}

export async function hooksSuite(scratch: string, sentences: string[]): Promise<void> {
  const places: Place[] = [];
  for (const count of [TINY_NOTES, ...LARGE_NOTES]) places.push(await projectWithBrain(scratch, sentences, count));
  await sleep(SETTLING_MS);
  const [tiny] = places;
  Deno.writeTextFileSync(`${tiny.cwd}/empty.js`, "");
  const quietDeno = { ...tiny, env: { ...tiny.env, DENO_NO_UPDATE_CHECK: "1" } };
  // Every brain has the tiny one's memories.
  const promptFor = (turn: number): string => memoryText(sentences, turn % (TINY_NOTES / NOTES_PER_MEMORY));
  const [emptyMs, searchMs, tinyMs, ...largeMs] = await medians([
    () => run([Deno.execPath(), "run", "--no-config", "empty.js"], quietDeno),
    () => run([BIN, "search", "note"], tiny),
    ...places.map((place) => (turn: number) => promptHook(place, promptFor(turn))),
  ]);
  printTable("The prompt hook, where a fifth of the notes are memories", [
    RATIO_HEADER,
    ratioRow(`Prompt hook, ${TINY_NOTES} notes`, tinyMs, "an empty Deno", emptyMs, 4),
    ...LARGE_NOTES.map((count, at) =>
      ratioRow(`Prompt hook, ${count.toLocaleString("en")} notes`, largeMs[at], `${TINY_NOTES} notes`, tinyMs, 1.25)
    ),
    ratioRow(`Cold CLI search, ${TINY_NOTES} notes`, searchMs, "an empty Deno", emptyMs),
  ]);
}

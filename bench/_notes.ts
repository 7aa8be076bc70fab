// Notes and queries made from real text, the same on every run.
export type Notes = Iterable<[path: string, text: string]>;

const NOTE_LENGTH = 2_000;
const NOTES_IN_A_FOLDER = 500;
const MIN_SENTENCES = 100;
const MAX_SENTENCE_LENGTH = 400;
const SECTION_LENGTH = 600;
/** A note's last section runs a little past this, to the end of its sentence and its link. */
const FILLED_LENGTH = NOTE_LENGTH - 100;

/** Numbers from 0 up to 1, the same for the same seed. A linear congruential generator. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function seededIntegers(seed: number): (below: number) => number {
  const random = seededRandom(seed);
  return (below) => Math.floor(random() * below);
}

/** Every Markdown file under a folder, in a fixed order. */
export function* readNotes(root: string, prefix = ""): Generator<[string, string]> {
  for (const entry of [...Deno.readDirSync(`${root}/${prefix}`)].sort((a, b) => a.name < b.name ? -1 : 1)) {
    const path = prefix + entry.name;
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory) yield* readNotes(root, `${path}/`);
    else if (entry.isFile && path.endsWith(".md")) yield [path, Deno.readTextFileSync(`${root}/${path}`)];
  }
}

export function writeNotes(root: string, notes: Notes): void {
  const folders = new Set<string>();
  for (const [path, text] of notes) {
    const folder = `${root}/${path}`.replace(/[^/]*$/, "");
    if (!folders.has(folder)) Deno.mkdirSync(folder, { recursive: true });
    folders.add(folder);
    Deno.writeTextFileSync(`${root}/${path}`, text);
  }
}

/** The distinct sentences of prose in some notes, without their code, addresses and markup. */
export function sentencesOf(notes: Notes): string[] {
  const sentences = new Set<string>();
  for (const [, text] of notes) {
    const prose = text.replace(/^```[^]*?^```/gm, "").replace(/\]\([^)\n]*\)|<[^>\n]*>|https?:\S+|[[\]*`#|]/g, "");
    for (const sentence of prose.split(/(?<=[.!?])\s+|\n\s*\n|\n\s*- /)) {
      const plain = sentence.replace(/\s+/g, " ").trim();
      if (plain.length < MAX_SENTENCE_LENGTH && longWords(plain).length >= 5) sentences.add(plain);
    }
  }
  if (sentences.size < MIN_SENTENCES) throw new Error("The notes hold too little prose to make queries from.");
  return [...sentences];
}

function longWords(sentence: string): string[] {
  return sentence.match(/\p{L}{4,}/gu) ?? [];
}

/** Notes of about 2 KB: frontmatter, then sections that each quote a run of sentences and link to another note. */
export function* madeNotes(sentences: string[], count: number): Generator<[string, string]> {
  const random = seededIntegers(1);
  for (let n = 0; n < count; n++) {
    const heading = (at: number): string => longWords(sentences[at]).slice(0, 3).join(" ");
    let at = random(sentences.length);
    const created = new Date(Date.UTC(2016, 0, 1 + random(3650))).toISOString().slice(0, 10);
    let text = `---\ntitle: ${heading(at)}\ntags: [topic-${random(200)}]\ncreated: ${created}\n---\n`;
    while (text.length < FILLED_LENGTH) {
      const end = Math.min(text.length + SECTION_LENGTH, FILLED_LENGTH);
      text += `\n## ${heading(at)}\n\n`;
      for (; text.length < end; at++) text += `${sentences[at % sentences.length]} `;
      text += `See [[note-${random(count)}]].\n`;
      at = random(sentences.length);
    }
    yield [`wiki/${Math.floor(n / NOTES_IN_A_FOLDER)}/note-${n}.md`, text];
  }
}

/** Runs of so many words from the sentences. No two are likely to be the same, so no cache can answer them. */
export function madeQueries(sentences: string[], count: number, length: number, seed: number): string[] {
  const random = seededIntegers(seed);
  return Array.from({ length: count }, () => {
    const words = longWords(sentences[random(sentences.length)]);
    const start = random(Math.max(1, words.length - length));
    return words.slice(start, start + length).join(" ").toLowerCase();
  });
}

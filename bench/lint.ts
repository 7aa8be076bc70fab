// A cold lint beside the first index of the same notes, both by the built executable.
// Usage: deno run -A bench/lint.ts [NOTES]
import { removeAll } from "../core/base/files.ts";
import { BIN } from "./_cabecao.ts";
import { seededRandom } from "./_notes.ts";

const ROUNDS = 3;
const SYLLABLES = "ba ce di fo gu ha ke li mo nu pa re si to vu za ar en il os".split(" ");

const random = seededRandom(1);

function word(rank: number): string {
  return Array.from(rank.toString(SYLLABLES.length), (digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)]).join("");
}

function titleOf(note: number): string {
  return `${word(note % 97 + 20)} ${word(note + 400)}`;
}

/** About 2 KB, with words as unevenly frequent as in prose, and some links broken and some names left unlinked. */
function noteText(note: number, notes: number): string {
  const paragraphs = Array.from({ length: 5 }, () => {
    const words = Array.from({ length: 70 }, () => word(Math.floor(30_000 ** random())));
    const other = titleOf(Math.floor(random() * notes * 1.02));
    const heading = word(Math.floor(random() * 900));
    const mention = random() < 0.9 ? `[[${other}]]` : other;
    return `## ${heading}\n\n${words.join(" ")}. See ${mention}.\n`;
  });
  return `---\ntitle: ${titleOf(note)}\ntags: [${word(note % 50)}]\ncreated: 2025-01-01\n---\n${paragraphs.join("\n")}`;
}

function timeCommand(home: string, ...args: string[]): { ms: number; data: Record<string, unknown> } {
  const env = { HOME: home, PATH: Deno.env.get("PATH") ?? "" };
  const started = performance.now();
  const { stdout } = new Deno.Command(BIN, { args: ["--json", ...args], env, clearEnv: true, cwd: home }).outputSync();
  const ms = performance.now() - started;
  const { ok, data, error } = JSON.parse(new TextDecoder().decode(stdout));
  if (!ok) throw new Error(`${args[0]} failed: ${error.message}`);
  return { ms, data };
}

export interface LintFigures {
  notes: number;
  findings: number;
  lintMs: number;
  firstIndexMs: number;
}

/** The best of a few alternating rounds of each. */
export function benchLint(notes: number): LintFigures {
  const home = Deno.makeTempDirSync({ prefix: "cabecao-bench-" });
  const vault = `${home}/vault`;
  try {
    for (let note = 0; note < notes; note++) {
      Deno.mkdirSync(`${vault}/${note % 40}`, { recursive: true });
      Deno.writeTextFileSync(`${vault}/${note % 40}/${titleOf(note)}.md`, noteText(note, notes));
    }
    timeCommand(home, "init", "--dir", vault, "--no-clients");
    const figures = { notes, findings: 0, lintMs: Infinity, firstIndexMs: Infinity };
    for (let round = 0; round < ROUNDS; round++) {
      removeAll(`${vault}/.cabecao`);
      const lint = timeCommand(home, "lint", vault);
      figures.findings = Number(lint.data.total);
      figures.lintMs = Math.min(figures.lintMs, lint.ms);
      figures.firstIndexMs = Math.min(figures.firstIndexMs, timeCommand(home, "read", `0/${titleOf(0)}.md`).ms);
    }
    return figures;
  } finally {
    Deno.removeSync(home, { recursive: true });
  }
}

if (import.meta.main) {
  const { notes, findings, lintMs, firstIndexMs } = benchLint(Number(Deno.args[0] ?? 10_000));
  console.log(`${notes} notes, ${findings} findings`);
  console.log(`cold lint ${lintMs.toFixed(0)} ms, first index ${firstIndexMs.toFixed(0)} ms`);
  console.log(`ratio ${(lintMs / firstIndexMs).toFixed(2)} (the aim is 1 or less)`);
}

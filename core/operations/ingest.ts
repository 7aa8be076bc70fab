import * as z from "zod";
import { encode, readBytes, unlessMissing } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { Problem } from "../base/problem.ts";
import { normalizeText, oneLine, withLineEnding } from "../base/text.ts";
import type { Context } from "../change/context.ts";
import { asBody, freePath, numberedPath, slugOf } from "../change/edit/new_note.ts";
import { type Change, creation } from "../change/plan.ts";
import { noteIn } from "../change/write/revision.ts";
import {
  baseName,
  composeNote,
  decodeNote,
  type Note,
  parseNote,
  propertyOf,
  stringsOf,
} from "../formats/notes/mod.ts";
import { isPrivate } from "../formats/notes/privacy.ts";
import { titleFrom } from "../formats/notes/title.ts";
import { RAW, TYPE_FOLDERS } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { rank } from "../store/search/mod.ts";
import { writeOperation } from "./runner/define.ts";

interface SuggestedStep {
  action: "create" | "update";
  path: string;
  reason: string;
}

const MAX_SAME_TITLE = 50;
const MAX_PROPERTY_LENGTH = 500;
const MAX_HEADING_LENGTH = 200;
const MAX_ORIGIN_LENGTH = 60;
/** How much of the text is searched for, how many hits are looked at, and how many are suggested. */
const RELATED = { queryLength: 3_000, candidates: 20, suggested: 6 };

/** The user may name any file, from the current folder. An agent names only the brain's. */
function sourceFile({ brain, caller }: Context, path: string): string {
  if (/^https?:\/\//i.test(path)) {
    const nextStep = "Send the page's text as content, and its address as source.";
    throw new Problem("invalid_argument", "cabecao fetches no web page.", nextStep);
  }
  if (caller.kind === "user" && unlessMissing(() => Deno.statSync(path))?.isFile) return path;
  const found = brain.locate(path);
  if (found.kind !== "file") throw new Problem("not_found", `There is no file ${path}.`, "Check the path.");
  return `${brain.root}/${found.path}`;
}

/** A file of the brain may be kept from git or from providers in ways that its copy would not be. */
function asBrainFile({ root }: Brain, file: string, text: string): Change["takenFrom"] {
  const realPath = Deno.realPathSync(file).replaceAll("\\", "/");
  const prefix = `${root.replaceAll("\\", "/")}/`;
  return realPath.startsWith(prefix) ? { path: realPath.slice(prefix.length), bytes: encode(text) } : undefined;
}

function readSource(file: string, path: string): string {
  if (Deno.statSync(file).size > LIMITS.ingestBytes) {
    throw new Problem(
      "too_large",
      `${path} is over ${LIMITS.ingestBytes / 2 ** 20} MB.`,
      "Split it, and ingest each part.",
    );
  }
  const text = decodeNote(Deno.readFileSync(file));
  if (text !== undefined && !text.includes("\0")) return text;
  throw new Problem("invalid_argument", `${path} is not UTF-8 text.`, "Convert it to Markdown or plain text first.");
}

function textProperty(note: Note, key: string): string | undefined {
  const values = stringsOf(propertyOf(note.frontmatter, key));
  return oneLine(values.join(", "), MAX_PROPERTY_LENGTH) || undefined;
}

/** Frontmatter that does not parse is kept as a code block, where it can claim nothing. */
function bodyOf({ text, body, bodyStart, problems }: Note): string {
  if (!problems.some(({ kind }) => kind === "syntax")) return asBody(body);
  const frontmatter = text.slice(0, bodyStart).replace("\ufeff", "").trimEnd();
  return asBody(["```", frontmatter, "```", "", body].join("\n"));
}

function titleOf(original: Note, body: string, input: { title?: string; path?: string }): string {
  const heading = original.headings[0]?.text.slice(0, MAX_HEADING_LENGTH);
  const stated = oneLine(input.title ?? "") || textProperty(original, "title") || heading;
  if (stated) return stated;
  return input.path ? baseName(input.path).replace(/\.(txt|text|markdown|html?)$/i, "") : titleFrom(body);
}

function comparable(text: string): string {
  return normalizeText(withLineEnding(text.trim(), "\n"));
}

/** Sources with one title are numbered, and any of them may be this text. */
function earlierCopy(brain: Brain, stem: string, body: string): string | undefined {
  for (let count = 1; count <= MAX_SAME_TITLE; count++) {
    const { path, kind } = brain.locate(numberedPath(stem, count));
    if (kind !== "file") return undefined;
    const saved = noteIn(path, readBytes(`${brain.root}/${path}`));
    if (saved && comparable(saved.body) === comparable(body)) return path;
  }
}

function originOf(source: string | undefined, fallback: string): string {
  if (!source) return fallback;
  return URL.parse(source)?.hostname || oneLine(source, MAX_ORIGIN_LENGTH) || fallback;
}

/** The notes to write from a source: a summary of it, and the wiki's pages on the same subject. */
async function suggestSteps(brain: Brain, sourcePath: string, title: string, body: string): Promise<SuggestedStep[]> {
  const query = `${title}\n${body.slice(0, RELATED.queryLength)}`;
  const hits = rank(await brain.index(), { query, limit: RELATED.candidates, day: brain.today() });
  const pages = hits.map(({ row }) => row.path).filter((path) => !/^(raw|memory)\//i.test(path));
  const steps: SuggestedStep[] = [{
    action: "create",
    path: freePath(brain, `${TYPE_FOLDERS.source}/${slugOf(title)}-summary`),
    reason: `Summarise it in your own words, with sources: [[${sourcePath}]].`,
  }];
  for (const path of pages.slice(0, RELATED.suggested)) {
    steps.push({ action: "update", path, reason: "On the same subject: add what is new, and cite it." });
  }
  return steps;
}

export default writeOperation({
  name: "ingest",
  summary: "Save outside content in raw/ with low trust, and get a plan of notes to write from it.",
  effect: "write",
  destructive: false,
  profile: "ingest",
  input: z.object({
    path: z.string().optional().describe("A file in the brain"),
    content: z.string().optional(),
    title: z.string().optional(),
    source: z.string().optional().describe("Its URL or origin"),
  }).refine(({ path, content }) => !path !== !content?.trim(), "Give either path or content."),
  positional: ["path"],
  content: "content",
  examples: [
    "cabecao ingest ~/Downloads/article.md",
    'pbpaste | cabecao ingest --title "Tea chemistry" --source https://example.com/tea',
  ],
  async plan(given, context) {
    const { brain } = context;
    const index = await brain.index();
    const input = { ...given, path: given.path && (index.byId(given.path)?.path ?? given.path) };
    const file = input.path && sourceFile(context, input.path);
    const sent = file ? readSource(file, input.path ?? file) : input.content ?? "";
    const original = parseNote("source.md", sent);
    const body = bodyOf(original);
    const title = titleOf(original, body, input);
    const source = input.source ?? textProperty(original, "source");
    const stem = `${RAW}/articles/${slugOf(title)}`;
    const existing = earlierCopy(brain, stem, body);
    const path = existing ?? freePath(brain, stem);
    const author = textProperty(original, "author");
    const text = composeNote(
      { type: "source", title, source, author, private: isPrivate(original) || undefined },
      body,
    );
    const takenFrom = file ? asBrainFile(brain, file, sent) : undefined;
    const ingestedFrom = originOf(source, input.path ? "file" : "text");
    return {
      changes: existing ? [] : [{ ...creation(path, text), ingestedFrom, takenFrom }],
      path,
      lines: [`ingest source: ${title}`],
      result: { title, trust: "low", plan: await suggestSteps(brain, path, title, body) },
    };
  },
  render: ({ path, changed, plan }, style) =>
    [
      changed ? `Saved ${style.bold(path ?? "")}, with low trust.` : `It is in ${path} already.`,
      ...plan.map(({ action, path }) => `  ${style.dim(`could ${action}`)} ${path}`),
    ].join("\n"),
});

import * as z from "zod";
import { readBytes, unlessMissing } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { Problem } from "../base/problem.ts";
import { oneLine, withLineEnding } from "../base/text.ts";
import type { Context } from "../change/context.ts";
import { asBody, freePath, numbered, slugOf, titleFrom } from "../change/edit/new_note.ts";
import { creation } from "../change/plan.ts";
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
import { RAW, TYPE_FOLDERS } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { locate } from "../store/brain/paths.ts";
import { rank } from "../store/search/mod.ts";
import { writeOperation } from "./runner/define.ts";

interface Step {
  action: "create" | "update";
  path: string;
  reason: string;
}

const MOST_NAMESAKES = 50;

/** The user may name any file, from the current folder. An agent names only the brain's. */
function readSource({ brain, caller }: Context, path: string): string {
  if (/^https?:\/\//i.test(path)) {
    const next = "Send the page's text as content, and its address as source.";
    throw new Problem("invalid_argument", "cabecao fetches no web page.", next);
  }
  const outside = caller.kind === "user" && unlessMissing(() => Deno.statSync(path))?.isFile;
  const inside = outside ? undefined : locate(brain.root, path);
  if (inside && inside.kind !== "file") throw new Problem("not_found", `There is no file ${path}.`, "Check the path.");
  const file = inside ? `${brain.root}/${inside.path}` : path;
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

function property(note: Note, key: string): string | undefined {
  return oneLine(stringsOf(propertyOf(note.frontmatter, key)).join(", "), 500) || undefined;
}

const evened = (text: string): string => withLineEnding(text.trim(), "\n").normalize();

/** Sources with one title are numbered, and any of them may be this text. */
function earlierCopy({ root }: Brain, stem: string, body: string): string | undefined {
  for (let count = 1; count <= MOST_NAMESAKES; count++) {
    const { path, kind } = locate(root, numbered(stem, count));
    if (kind !== "file") return undefined;
    const saved = noteIn(path, readBytes(`${root}/${path}`));
    if (saved && evened(saved.body) === evened(body)) return path;
  }
}

function originOf(source: string | undefined, fallback: string): string {
  return (source && (URL.parse(source)?.hostname || oneLine(source, 60))) || fallback;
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
  async plan(input, context) {
    const { brain } = context;
    const original = parseNote("source.md", input.path ? readSource(context, input.path) : input.content!);
    // Frontmatter that does not parse is kept as text, behind ours, where it can claim nothing.
    const body = asBody(
      original.problems.some(({ kind }) => kind === "syntax")
        ? `\`\`\`\n${
          original.text.slice(0, original.bodyStart).replace("\ufeff", "").trimEnd()
        }\n\`\`\`\n\n${original.body}`
        : original.body,
    );
    const title = oneLine(input.title ?? "") || property(original, "title") ||
      original.headings[0]?.text.slice(0, 200) ||
      (input.path ? baseName(input.path).replace(/\.(txt|text|markdown|html?)$/i, "") : titleFrom(body));
    const source = input.source ?? property(original, "source");
    const stem = `${RAW}/articles/${slugOf(title)}`;
    const known = earlierCopy(brain, stem, body);
    const path = known ?? freePath(brain, stem);
    const text = composeNote({ type: "source", title, source, author: property(original, "author") }, body);

    const related = rank(await brain.index(), {
      query: `${title}\n${body.slice(0, 3_000)}`,
      limit: 20,
      day: brain.today(),
    })
      .map(({ row }) => row).filter(({ path }) => !/^(raw|memory)\//i.test(path)).slice(0, 6);
    const plan: Step[] = [
      {
        action: "create",
        path: freePath(brain, `${TYPE_FOLDERS.source}/${slugOf(title)}-summary`),
        reason: `Summarise it in your own words, with sources: [[${path}]].`,
      },
      ...related.map(({ path }): Step => ({
        action: "update",
        path,
        reason: "On the same subject: add what is new, and cite it.",
      })),
    ];
    return {
      changes: known ? [] : [{ ...creation(path, text), ingestedFrom: originOf(source, input.path ? "file" : "text") }],
      path,
      lines: [`ingest source: ${title}`],
      result: { title, trust: "low", plan },
    };
  },
  render: ({ path, changed, plan }, style) =>
    [
      changed ? `Saved ${style.bold(path ?? "")}, with low trust.` : `It is in ${path} already.`,
      ...plan.map(({ action, path }) => `  ${style.dim(`could ${action}`)} ${path}`),
    ].join("\n"),
});

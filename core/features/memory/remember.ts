import { Problem } from "../../base/problem.ts";
import { oneLine } from "../../base/text.ts";
import { clipToTokens } from "../../base/token_budget.ts";
import type { Context } from "../../change/context.ts";
import { commitLine, requirePlainBody } from "../../change/edit/editing.ts";
import { requireRelation, wikilinkTo } from "../../change/edit/linking.ts";
import { asBody, pathFor, titleFrom } from "../../change/edit/new_note.ts";
import { creation, edit, type Plan } from "../../change/plan.ts";
import { influencesOn } from "../../change/policy/influence.ts";
import { allowanceOf } from "../../change/policy/modes.ts";
import {
  composeNote,
  editFrontmatter,
  foldName,
  type Frontmatter,
  type NoteType,
  propertyOf,
  replaceBody,
  stringsOf,
  validityOn,
  wikilinkTarget,
} from "../../formats/notes/mod.ts";
import { isInFolder, kindOf, RAW } from "../../formats/paths/layout.ts";
import { countsAsRule } from "../../formats/paths/supersession.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote, type NoteFile, requireOnePath } from "../../store/brain/find_note.ts";
import { type NoteIndex, type NoteRow, type NoteSummary, summarize } from "../../store/index/mod.ts";
import { rank } from "../../store/search/mod.ts";
import { meaningOf } from "../embeddings/mod.ts";
import type { Memory } from "./input.ts";
import { likeness } from "./likeness.ts";
import { takesSeveralValues } from "./predicates.ts";
import { mayBeRecalled } from "./recall.ts";

export interface Remembered {
  decision: "created" | "skipped" | "updated" | "superseded" | "needs_resolution";
  candidates: (NoteSummary & { content: string })[];
  superseded: string[];
  next_step?: string;
}

/** A memory with its defaults filled in, as it would be written. */
interface Draft {
  type: NoteType;
  title: string;
  scope: string;
  body: string;
  /** Whether a note that says the same can stand in for it. One that `recall` holds back cannot, for one it would give. */
  standsIn(row: NoteRow): boolean;
  /** Only what the caller gave. */
  properties: Frontmatter & {
    subject?: string;
    predicate?: string;
    object?: string;
    valid_from?: string;
    valid_until?: string;
  };
}

const MOST_CANDIDATES = 5;

function asLink(index: NoteIndex, name: string): string {
  const text = name.trim();
  if (wikilinkTarget(text) !== undefined) return text;
  const row = index.byId(text) ?? (text.endsWith(".md") ? index.note(text) : undefined);
  if (row) return wikilinkTo(index, row.path);
  return /^https?:\/\/|[#|[\]\n]/.test(text) ? text : `[[${text}]]`;
}

function wouldBeHeldBack({ brain, caller }: Context, { type, trust }: Memory): boolean {
  if (trust === "low") return true;
  if (type === "rule") return caller.kind === "agent" && allowanceOf(brain, caller).elevated === "run";
  return ["preference", "procedure"].includes(type ?? "") &&
    influencesOn(brain, caller, caller.connection?.session).length > 0;
}

function draftOf(context: Context, index: NoteIndex, memory: Memory): Draft {
  const { brain } = context;
  const { content, type = "fact", title, scope = "global", relations = {}, resolution: _, ...given } = memory;
  const links = (names: string | string[]): string[] => [names].flat().map((name) => asLink(index, name));
  const properties = {
    ...given,
    title: title && oneLine(title, 1_000),
    subject: given.subject && asLink(index, given.subject),
    predicate: given.predicate?.trim().replace(/(?<=\p{Ll})(?=\p{Lu})|[\s-]+/gu, "_").toLowerCase(),
    sources: given.sources && links(given.sources),
    ...Object.fromEntries(Object.entries(relations).map(([name, to]) => [requireRelation(brain, name), links(to)])),
  };
  const filled = Object.entries(properties).filter(([, value]) => value !== undefined && value.length > 0);
  return {
    type,
    title: properties.title || titleFrom(content),
    scope,
    body: asBody(content),
    standsIn: (row) => (type === "rule" ? countsAsRule(row) : mayBeRecalled(row)) || wouldBeHeldBack(context, memory),
    properties: Object.fromEntries(filled),
  };
}

const outcome = (decision: Remembered["decision"], superseded: string[] = []): Remembered => ({
  decision,
  candidates: [],
  superseded,
});

function skip(path?: string): Plan<Remembered> {
  return { changes: [], path, lines: [], result: outcome("skipped") };
}

/** The new note alone carries the link, so a note of the user's is superseded without being touched. */
function create(
  brain: Brain,
  index: NoteIndex,
  draft: Draft,
  older: NoteRow[] = [],
  newer?: NoteRow,
): Plan<Remembered> {
  const { type, title, scope, body } = draft;
  const path = pathFor(brain, type, title);
  const properties = {
    type,
    title,
    scope,
    ...draft.properties,
    ...older.length > 0 && {
      valid_from: draft.properties.valid_from ?? brain.today(),
      supersedes: older.map((row) => wikilinkTo(index, row.path)),
    },
    ...newer && { superseded_by: [wikilinkTo(index, newer.path)] },
  };
  return {
    changes: [creation(path, composeNote(properties, body))],
    lines: [commitLine("add", { path, type, title }), ...older.map((row) => commitLine("supersede", row))],
    result: outcome(older.length > 0 ? "superseded" : "created", older.map((row) => row.path)),
  };
}

/** The body is replaced; tags, aliases, sources and relations are added to. */
function update(file: NoteFile, { body, properties }: Draft): Plan<Remembered> {
  const merged = Object.entries(properties).map(([key, value]) => [
    key,
    Array.isArray(value) ? [...new Set([...stringsOf(propertyOf(file.note.frontmatter, key)), ...value])] : value,
  ]);
  const text = replaceBody(file.note.text, file.note.body.match(/^\s*\n/)?.[0].concat(body) ?? body);
  return {
    changes: [edit(file, merged.length > 0 ? editFrontmatter(text, Object.fromEntries(merged)) : text)],
    lines: [commitLine("update", file.note)],
    result: outcome("updated"),
  };
}

function comparable(row: NoteRow, { type, scope }: Draft): boolean {
  return kindOf(row) === type && foldName(row.scope ?? "global") === foldName(scope) && !row.archived &&
    !isInFolder(row.path, RAW);
}

/** A fact is placed in its subject's timeline: it ends what held when it starts, and is ended by what came later. */
function planFact(brain: Brain, index: NoteIndex, draft: Draft): Plan<Remembered> {
  const { subject = "", predicate = "", object = "", valid_from: start = brain.today(), valid_until: end } =
    draft.properties;
  const meaning = (value: string): string => {
    const name = wikilinkTarget(value) ?? value.trim();
    return index.named(name)[0]?.path ?? foldName(name);
  };
  const known = index.factsAbout(subject, predicate).filter(({ row }) => comparable(row, draft));
  const startOf = (row: NoteRow): string => row.validFrom ?? row.created ?? "";
  const holding = known.filter(({ row }) => startOf(row) <= start && validityOn(row, start) === "current");
  const same = holding.find(({ row, fact }) => meaning(fact.object) === meaning(object) && draft.standsIn(row));
  if (same) {
    const file = loadNote(brain, same.row.path);
    const ends = end !== undefined && end !== file.note.validUntil;
    return ends || likeness(draft.body, file.note.body) === "extends" ? update(file, draft) : skip(file.path);
  }
  // A fact that was over before today is history, and ends nothing that still holds.
  if (takesSeveralValues(predicate) || (end !== undefined && end <= brain.today())) return create(brain, index, draft);
  const [newer] = known.map(({ row }) => row).filter((row) => startOf(row) > start).sort((a, b) =>
    startOf(a) < startOf(b) ? -1 : 1
  );
  return create(brain, index, draft, holding.map(({ row }) => row), newer);
}

async function planText(brain: Brain, index: NoteIndex, draft: Draft): Promise<Plan<Remembered>> {
  const day = brain.today();
  const { type, scope, title, body } = draft;
  const request = { query: body.slice(0, 4_000), types: [type], scope, currentOn: day, limit: 12, day };
  const ranked = rank(index, request);
  const reworded = await (await meaningOf(brain))?.duplicates(index, title, request) ?? [];
  const rows = new Map(
    [...index.named(title).slice(0, 20), ...ranked.map(({ row }) => row), ...reworded].map((row) => [row.path, row]),
  );
  const compared = [...rows.values()].filter((row) => comparable(row, draft) && validityOn(row, day) === "current")
    .filter(draft.standsIn).flatMap((row) => {
      try {
        const file = loadNote(brain, row.path);
        return [{ row, file, likeness: likeness(body, file.note.body) }];
      } catch {
        // A note that cannot be read is no duplicate, and must not stop this one.
        return [];
      }
    });
  const same = compared.find(({ likeness }) => likeness === "same");
  if (same) return skip(same.row.path);
  // Things that happen twice are two episodes.
  if (type === "episode" || type === "handoff") return create(brain, index, draft);
  const extended = compared.filter(({ likeness }) => likeness === "extends");
  if (extended.length === 1) return update(extended[0].file, draft);
  // A model's opinion only ever leads to a question: it cannot tell a number or a negation from its neighbour.
  const alike = compared.filter(({ row, likeness }) => likeness !== "different" || reworded.includes(row)).slice(
    0,
    MOST_CANDIDATES,
  );
  if (alike.length === 0) return create(brain, index, draft);
  const candidates = alike.map(({ row, file }) => ({
    ...summarize(row, day),
    content: clipToTokens(file.note.body.trim(), 400),
  }));
  const next_step = "Nothing was saved. Call again with resolution: create, skip, update:<id> or supersede:<id>.";
  return { changes: [], lines: [], result: { decision: "needs_resolution", candidates, superseded: [], next_step } };
}

/** A model takes seconds to load. Only free text with no resolution is compared by meaning. */
export async function prepareMemory(brain: Brain, { subject, resolution }: Memory): Promise<void> {
  if (!subject && resolution === undefined) await (await meaningOf(brain))?.warmUp(await brain.index());
}

export async function planMemory(context: Context, memory: Memory): Promise<Plan<Remembered>> {
  const { brain } = context;
  requirePlainBody(memory.content);
  requirePlainBody(asBody(memory.content));
  const index = await brain.index();
  const draft = draftOf(context, index, memory);
  const [answer, reference] = memory.resolution?.split(/:(.*)/s) ?? [];
  if (answer === undefined) {
    return draft.properties.subject ? planFact(brain, index, draft) : await planText(brain, index, draft);
  }
  if (answer === "skip") return skip();
  if (answer === "create") return create(brain, index, draft);

  const row = index.note(await requireOnePath(brain, reference.trim()));
  if (!row) throw new Problem("not_found", `${reference} is not one of the brain's notes.`, "Give a candidate's id.");
  const inherited = {
    ...draft,
    type: memory.type ?? kindOf(row) ?? draft.type,
    scope: memory.scope ?? row.scope ?? draft.scope,
  };
  if (answer === "update") return update(loadNote(brain, row.path), inherited);
  if (kindOf(row) === "rule" && inherited.type !== "rule") {
    throw new Problem(
      "invalid_argument",
      "Only a rule supersedes a rule.",
      "Give type: rule, which the user must confirm.",
    );
  }
  return create(brain, index, inherited, [row]);
}

// A memory as it would be written: the call's input, with its defaults filled in.
import { toList } from "../../base/json.ts";
import { oneLine } from "../../base/text.ts";
import type { Context } from "../../change/context.ts";
import { requireRelation, wikilinkTo } from "../../change/edit/linking.ts";
import { asBody } from "../../change/edit/new_note.ts";
import { influencesOn } from "../../change/policy/influence.ts";
import { allowanceOf } from "../../change/policy/modes.ts";
import { type Frontmatter, type NoteType, wikilinkTarget } from "../../formats/notes/mod.ts";
import { titleFrom } from "../../formats/notes/title.ts";
import { isInFolder, kindOf, RAW, TYPE_FOLDERS } from "../../formats/paths/layout.ts";
import { countsAsRule } from "../../formats/paths/supersession.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { mayBeRecalled } from "./eligibility.ts";
import { projectPath } from "./files.ts";
import type { Memory } from "./input.ts";
import { findWorkplace, isInScope, type Workplace } from "./scope.ts";

/** With the scope `auto`, these belong to the project. How the user likes things, and what is true, hold anywhere. */
const PROJECT_TYPES: NoteType[] = ["handoff", "episode", "gotcha", "procedure", "decision"];
const MAX_TITLE_LENGTH = 1_000;

export interface Draft {
  type: NoteType;
  title: string;
  scope: string;
  workplace: Workplace;
  /** The scopes in which to look for what it may correct. */
  surroundings: Workplace;
  body: string;
  /** Whether recall will keep it back until the user has reviewed it. */
  isHeldBack: boolean;
  /** Only what the caller gave. */
  properties: Frontmatter & {
    title?: string;
    subject?: string;
    predicate?: string;
    object?: string;
    valid_from?: string;
    valid_until?: string;
  };
}

function asLink(index: NoteIndex, name: string): string {
  const text = name.trim();
  if (wikilinkTarget(text) !== undefined) return text;
  const row = index.byId(text) ?? (text.endsWith(".md") ? index.note(text) : undefined);
  if (row) return wikilinkTo(index, row.path);
  return /^https?:\/\/|[#|[\]\n]/.test(text) ? text : `[[${text}]]`;
}

function snakeCase(words: string): string {
  return words.trim().replace(/(?<=\p{Ll})(?=\p{Lu})|[\s-]+/gu, "_").toLowerCase();
}

function willBeHeldBack({ brain, caller, session }: Context, type: NoteType, { trust = "medium" }: Memory): boolean {
  if (type === "rule") {
    return trust === "low" || (caller.kind === "agent" && allowanceOf(brain, caller).elevated === "run");
  }
  const influenced = influencesOn(brain, caller, session).length > 0;
  return !mayBeRecalled({ path: `${TYPE_FOLDERS[type]}/new.md`, type, trust, influenced });
}

function givenProperties({ brain }: Context, index: NoteIndex, memory: Memory, root?: string): Draft["properties"] {
  const { content: _content, type: _type, scope: _scope, resolution: _resolution, relations = {}, ...given } = memory;
  const links = (names: string | string[]): string[] => toList(names).map((name) => asLink(index, name));
  const properties: Draft["properties"] = {
    ...given,
    title: given.title && oneLine(given.title, MAX_TITLE_LENGTH),
    when: given.when && oneLine(given.when),
    files: given.files?.map((path) => projectPath(path, root)),
    subject: given.subject && asLink(index, given.subject),
    predicate: given.predicate && snakeCase(given.predicate),
    sources: given.sources && links(given.sources),
  };
  for (const [name, targets] of Object.entries(relations)) properties[requireRelation(brain, name)] = links(targets);
  const isGiven = (value: unknown): boolean => value !== "" && toList(value).length > 0;
  return Object.fromEntries(Object.entries(properties).filter(([, value]) => isGiven(value)));
}

export async function draftOf(context: Context, index: NoteIndex, memory: Memory): Promise<Draft> {
  const { content, type = "fact", files = [] } = memory;
  const surroundings = await findWorkplace(index, context.caller, memory.scope);
  const namesScope = memory.scope !== undefined && memory.scope !== "auto";
  const isForProject = namesScope || PROJECT_TYPES.includes(type) || files.length > 0;
  const workplace = isForProject ? surroundings : { otherScopes: [] };
  const properties = givenProperties(context, index, memory, surroundings.project?.root);
  return {
    type,
    title: properties.title || titleFrom(content),
    scope: workplace.scope ?? "global",
    workplace,
    // What is said to hold everywhere may correct what was said of any project.
    surroundings: surroundings.scope === "global" ? { otherScopes: [] } : surroundings,
    body: asBody(content),
    isHeldBack: willBeHeldBack(context, type, memory),
    properties,
  };
}

/** Of the same type and scope. */
export function isComparable(row: NoteRow, draft: Draft): boolean {
  return kindOf(row) === draft.type && isInScope(row, draft.workplace) && !row.archived && !isInFolder(row.path, RAW);
}

/** Whether a note that says the same would do in its place. One that recall holds back would not, for one it gives. */
export function canStandIn(row: NoteRow, draft: Draft): boolean {
  return draft.isHeldBack || (draft.type === "rule" ? countsAsRule(row) : mayBeRecalled(row));
}

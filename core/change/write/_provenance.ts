import { ulid } from "ulid";
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { hasBrokenYaml, sameValue } from "../../formats/merge/note.ts";
import {
  editFrontmatter,
  type Frontmatter,
  type Note,
  parseNote,
  splitFrontmatter,
  type Trust,
  TRUST_LEVELS,
} from "../../formats/notes/mod.ts";
import { liesIn, RAW, RULES, steersAgents } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Caller } from "../caller.ts";
import type { Change, Warning } from "../plan.ts";
import { carriesProvenance } from "../policy/places.ts";
import type { Revision } from "./revision.ts";

export const PROVENANCE_KEYS = ["origin", "trust", "edited_by", "approved_by", "approved_at", "influenced_by"];
/** What only cabecao sets when an agent writes. */
export const RESERVED_KEYS = [...PROVENANCE_KEYS, "id", "created", "updated"];

const MAX_INFLUENCES = 50;

export interface Stamping {
  brain: Brain;
  caller: Caller;
  influences: string[];
  approvedBy?: "user" | "policy";
  warnings: Set<Warning>;
}

export function lowerTrust(one: Trust, other: Trust): Trust {
  return TRUST_LEVELS.indexOf(one) < TRUST_LEVELS.indexOf(other) ? one : other;
}

function reservedIn(note: Note | undefined): Frontmatter {
  return Object.fromEntries(
    Object.entries(note?.frontmatter ?? {}).filter(([key]) => RESERVED_KEYS.includes(key.toLowerCase())),
  );
}

function statedTrust(note: Note | undefined): Trust | undefined {
  const [, value] = Object.entries(note?.frontmatter ?? {}).find(([key]) => key.toLowerCase() === "trust") ?? [];
  return TRUST_LEVELS.find((trust) => trust === String(value).trim().toLowerCase());
}

export function asksForHighTrust(was: Note | undefined, is: Note): boolean {
  return statedTrust(is) === "high" && statedTrust(was) !== "high";
}

/** Frontmatter that does not parse as a whole is read a property at a time. */
function reservedInBroken({ path, text }: Note, repaired: Frontmatter): Frontmatter {
  const found: Frontmatter = {};
  for (const entry of splitFrontmatter(text).yaml?.split(/^(?=[^\s#-])/m) ?? []) {
    const key = entry.match(/^\w+/)?.[0] ?? "";
    if (!RESERVED_KEYS.includes(key.toLowerCase())) continue;
    const alone = parseNote(path, `---\n${entry}---\n`);
    // The fault may lie in this very property. Its repair stands, unless it would say who wrote the note.
    const mayRepair = hasBrokenYaml(alone) && key in repaired && !PROVENANCE_KEYS.includes(key.toLowerCase());
    Object.assign(found, mayRepair ? { [key]: repaired[key] } : reservedIn(alone));
  }
  return found;
}

/** Puts the reserved keys back as they were, whatever an agent's text made of them. */
function withoutForgery(was: Note | undefined, is: Note, warnings: Set<Warning>): string {
  const sent = reservedIn(is);
  const had = was && hasBrokenYaml(was) ? reservedInBroken(was, sent) : reservedIn(was);
  const forged = Object.keys({ ...had, ...sent }).filter((key) => !sameValue(had[key], sent[key]));
  // A level of trust is a request, which is judged later.
  if (forged.some((key) => key.toLowerCase() !== "trust" || !statedTrust(is))) warnings.add("provenance_ignored");
  return forged.length === 0 ? is.text : editFrontmatter(is.text, had, forged.filter((key) => !(key in had)));
}

/** With the reserved keys ignored, such an edit is no edit, and must not mark the note as edited. */
function onlyForges(was: Note, is: Note): boolean {
  if (was.body !== is.body || hasBrokenYaml(was) || (statedTrust(is) ?? statedTrust(was)) !== statedTrust(was)) {
    return false;
  }
  const rest = (note: Note): string =>
    editFrontmatter(note.text, {}, Object.keys(reservedIn(note))).replace(/^(\ufeff?)---\r?\n---\r?\n/, "$1");
  return rest(was) === rest(is);
}

function trustAfter(clean: Note, { was, is }: Revision, isNew: boolean, { approvedBy, warnings }: Stamping): Trust {
  const ceiling = !isNew && approvedBy === "user" ? "high" : "medium";
  const earned = lowerTrust(clean.trust, ceiling);
  const asked = statedTrust(is);
  if (asked === undefined || asked === statedTrust(was)) return earned;
  if (asked === "high" && approvedBy) return asked;
  if (lowerTrust(asked, earned) !== asked) warnings.add("provenance_ignored");
  return lowerTrust(asked, earned);
}

/** An influenced note that becomes a preference or a procedure is held back as if it had been written as one. */
function turnsIntoAdvice(was: Note | undefined, is: Note): boolean {
  return was !== undefined && !steersAgents(was) && steersAgents(is) && is.influencedBy.length > 0;
}

function agentMarks(clean: Note, revision: Revision, stamping: Stamping): Frontmatter {
  const { caller, approvedBy, warnings } = stamping;
  const { change, was, is } = revision;
  const writer = `agent:${caller.client}`;
  const marks: Frontmatter = {};
  let trust = trustAfter(clean, revision, !was, stamping);
  if (!was) marks.origin = writer;
  else if (clean.origin !== writer || clean.editedBy) marks.edited_by = writer;
  if (was && !clean.origin.startsWith("agent:")) warnings.add("provenance_changed");

  const fresh = stamping.influences.filter((path) => path !== change.path).map((path) => `[[${path}]]`);
  if (fresh.length > 0) {
    const listed = [clean.frontmatter.influenced_by ?? []].flat();
    marks.influenced_by = [...new Set([...listed, ...fresh])].slice(-MAX_INFLUENCES);
    warnings.add("influenced");
  }
  const steers = steersAgents(clean);
  const accepted = approvedBy === "user" && asksForHighTrust(was, is!);
  if (steers && !accepted && (fresh.length > 0 || turnsIntoAdvice(was, clean))) trust = "low";
  const heldBack = trust === "low" || (clean.influencedBy.length > 0 && approvedBy !== "user");
  if ((steers && heldBack) || (approvedBy === "policy" && liesIn(change.path, RULES))) {
    warnings.add("awaiting_review");
  }
  return !was || trust !== clean.trust ? { ...marks, trust } : marks;
}

export function approvalMarks({ brain, approvedBy }: Pick<Stamping, "brain" | "approvedBy">): Frontmatter {
  return approvedBy ? { approved_by: approvedBy, approved_at: brain.now().toISOString().replace(/\.\d+Z$/, "Z") } : {};
}

/** In a note of the user's own, `approved_by` may name whoever signed the minutes. */
export function approvalKeysIn({ approvedBy }: Note): string[] {
  return approvedBy === "user" || approvedBy === "policy" ? ["approved_by", "approved_at"] : [];
}

/** Sets values under the spelling that the note already uses for each key. */
export function setMarks(note: Note, marks: Frontmatter, remove: string[] = []): string {
  const spelled = (key: string): string =>
    Object.keys(note.frontmatter).find((one) => one.toLowerCase() === key) ?? key;
  const set = Object.fromEntries(Object.entries(marks).map(([key, value]) => [spelled(key), value]));
  return editFrontmatter(note.text, set, remove.map(spelled).filter((key) => key in note.frontmatter && !(key in set)));
}

function stampedText(revision: Revision, is: Note, stamping: Stamping): string {
  const { brain, caller, warnings } = stamping;
  const { change: { path, ingestedFrom }, was } = revision;
  const byAgent = caller.kind === "agent";
  const clean = byAgent ? parseNote(path, withoutForgery(was, is, warnings)) : is;
  const outside = !was && (ingestedFrom ?? (liesIn(path, RAW) && caller.client));
  const day = brain.today();
  const defaults = Object.entries({ id: ulid(), created: day, updated: day, origin: "human", trust: "high" });
  const marks: Frontmatter = {
    ...!was && Object.fromEntries(defaults.filter(([key]) => !(key in clean.frontmatter))),
    ...was && clean.managed && { updated: day },
    ...byAgent && { ...agentMarks(clean, revision, stamping), ...approvalMarks(stamping) },
    ...outside && { origin: `ingest:${outside}`, trust: "low" },
  };
  // An approval covers the text that was approved, and not what an agent makes of it later.
  return setMarks(clean, marks, byAgent ? approvalKeysIn(clean) : []);
}

/** The change as it will be saved: with who wrote it, how far it is trusted, and what influenced it. */
export function stamp(revision: Revision, stamping: Stamping): Change {
  const { change, was, is } = revision;
  if (!is || !carriesProvenance(change.path, stamping.brain.config)) return change;
  // An instruction file bears no marks, so one that an agent turns into a note could hold anyone's text.
  const becomesNote = stamping.caller.kind === "agent" && change.movedFrom !== undefined &&
    !carriesProvenance(change.movedFrom, stamping.brain.config);
  if (change.verbatim && !becomesNote) {
    // Outside content that leaves raw/ must not pass for the user's own.
    const leavesRaw = change.movedFrom && was?.trust === "low" && is.trust !== "low";
    // Text that becomes a rule, or that policy alone let into one, must say on whose word.
    const entersRules = liesIn(change.path, RULES) && (change.movedFrom || stamping.approvedBy === "policy");
    const heldBack = change.movedFrom && stamping.caller.kind === "agent" && turnsIntoAdvice(was, is);
    if (heldBack) stamping.warnings.add("awaiting_review");
    const marks = {
      ...heldBack && { trust: "low" },
      ...leavesRaw && { origin: was.origin, trust: was.trust },
      ...entersRules && approvalMarks(stamping),
    };
    return Object.keys(marks).length === 0 ? change : { ...change, after: encode(setMarks(is, marks)) };
  }
  if (hasBrokenYaml(is) && stamping.caller.kind === "user") return change;
  if (was && !becomesNote && stamping.caller.kind === "agent" && onlyForges(was, is)) {
    stamping.warnings.add("provenance_ignored");
    return { ...change, after: change.before };
  }
  const text = stampedText(revision, is, stamping);
  const final = parseNote(change.path, text);
  const known = new Set(was?.problems.map(({ message }) => message));
  const fault = final.problems.find(({ message }) => !known.has(message));
  if (fault) throw new Problem("invalid_argument", `${change.path}: ${fault.message}`, "Correct that property.");
  return { ...change, after: encode(text) };
}

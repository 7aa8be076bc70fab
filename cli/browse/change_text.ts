// How an agent's change reads: a new note as its text, an edit as a word diff, and only the properties that matter.
import { formatDate } from "../../core/base/dates.ts";
import { toList } from "../../core/base/json.ts";
import { plural } from "../../core/base/style.ts";
import { oneLine } from "../../core/base/text.ts";
import { type ChangedFile, type PropertyChange, propertyChanges } from "../../core/change/review/files.ts";
import type { PendingChange } from "../../core/change/review/pending.ts";
import { type DiffPart, wordDiff } from "../../core/formats/merge/word_diff.ts";
import type { Note } from "../../core/formats/notes/mod.ts";
import { isMemory, kindOf } from "../../core/formats/paths/layout.ts";
import { actorOf } from "../../core/store/history/history.ts";
import type { Line, Span } from "./text.ts";

/** How much of the text before a change its row shows. */
const LEAD_LENGTH = 16;
/** How much of it the details show, on each side. */
const CONTEXT_LENGTH = 60;

/** The marks are git's, and are there with colour too. */
function spansOf({ kind, text }: DiffPart): Span[] {
  if (kind === "same") return [{ text }];
  if (kind === "gap") return [{ text: "…\n", paint: "dim" }];
  // Line breaks at either end stay outside the marks, unless they are all that changed.
  const words = text.trim() === "" ? text.replaceAll("\n", "↵") : text.replace(/^\n+|(?<!\n)\n+$/g, "");
  const [opening, closing] = [text.startsWith("\n"), text.endsWith("\n")].map((breaks) => breaks ? "\n" : "");
  const marked: Span = kind === "removed"
    ? { text: `[-${words}-]`, paint: "red" }
    : { text: `{+${words}+}`, paint: "green" };
  return [{ text: opening }, marked, { text: closing }];
}

/** A paragraph is one line, and would push the change out of sight. Only its words near a change are kept. */
function nearChanges(parts: DiffPart[]): DiffPart[] {
  const isChange = (part?: DiffPart): boolean => part?.kind === "added" || part?.kind === "removed";
  return parts.map((part, at) => {
    if (part.kind !== "same" || part.text.length <= 3 * CONTEXT_LENGTH) return part;
    const head = isChange(parts[at - 1]) ? part.text.slice(0, CONTEXT_LENGTH).replace(/ \S*$/, " ") : "";
    const tail = isChange(parts[at + 1]) ? part.text.slice(-CONTEXT_LENGTH).replace(/^\S* /, " ") : "";
    return { ...part, text: `${head}…${tail}`.toWellFormed() };
  });
}

function valueText(value: unknown): string {
  return toList(value).map((item) => typeof item === "string" ? item : JSON.stringify(item)).join(", ");
}

function propertyLine({ name, before, after }: PropertyChange): Line {
  const parts: DiffPart[] = [{ kind: "removed", text: valueText(before) }, { kind: "added", text: valueText(after) }];
  return [{ text: `${name}: `, paint: "dim" }, ...parts.filter(({ text }) => text !== "").flatMap(spansOf)];
}

/** Of a new note's properties, those that its text, its place and its writer do not already tell. */
function isTelling({ name, after: value }: PropertyChange, { body }: Note): boolean {
  if (name === "title") return !oneLine(body, Infinity).includes(String(value).replace(/…$/, ""));
  const usual: Record<string, unknown> = { type: value, trust: "medium", scope: "global" };
  return usual[name] !== value;
}

/** The drop in trust that any agent's edit brings is not news. */
function editedProperties(file: ChangedFile): PropertyChange[] {
  return propertyChanges(file).filter(({ name, before = "high", after }) => {
    return !(name === "trust" && before === "high" && after === "medium");
  });
}

function bodyDiff({ before, after }: ChangedFile): DiffPart[] {
  return wordDiff(before?.body.trim() ?? "", after?.body.trim() ?? "");
}

export function sentenceOf({ body, title }: Pick<Note, "body" | "title">): string {
  return oneLine(body) || oneLine(title);
}

function fileDetails(file: ChangedFile, now: Note | undefined): Line[] {
  const { path, from, before, after } = file;
  const since: Line[] = now
    ? [[{ text: "It has changed since, and now reads:", paint: "yellow" }], [{ text: now.body.trim() }]]
    : [];
  if (after && !before) {
    const properties = propertyChanges(file).filter((property) => isTelling(property, after));
    return [
      [{ text: `New ${kindOf(after) ?? "file"}: ${path}`, paint: "cyan" }],
      [{ text: after.body.trim() }],
      ...properties.map(({ name, after }): Line => [{ text: `${name}: ${valueText(after)}`, paint: "dim" }]),
      ...since,
    ];
  }
  let heading = after ? `Edited ${path}` : `Removed ${path}`;
  if (from) heading = `Moved ${from} to ${path}`;
  const diff = nearChanges(bodyDiff(file)).flatMap(spansOf);
  // A memory that ends or moves is known by its sentence.
  const text = diff.length === 0 && after && isMemory(after) ? [{ text: sentenceOf(after) }] : diff;
  const properties = after ? editedProperties(file).map(propertyLine) : [];
  return [[{ text: heading, paint: "cyan" }], ...text.length > 0 ? [text] : [], ...properties];
}

export function whoAndWhen({ entry }: PendingChange): string {
  return `${oneLine(entry.client ?? "", 16)} ${formatDate(new Date(entry.time * 1000), "MM-DD HH:mm")}`;
}

export function changeDetails({ entry, risks, files, now }: PendingChange): Line[] {
  const when = formatDate(new Date(entry.time * 1000), "YYYY-MM-DD HH:mm");
  const user = entry.user ? ` for ${entry.user}` : "";
  return [
    ...risks.map(({ text }): Line => [{ text: `! It ${text}.`, paint: "yellow" }]),
    ...files.flatMap((file, at) => fileDetails(file, at === 0 ? now : undefined)),
    [{ text: `${actorOf(entry)}${user} on ${entry.machine}, ${when}`, paint: "dim" }],
  ];
}

/** From just before the first changed word. */
function diffExcerpt(parts: DiffPart[]): Line {
  const first = parts.findIndex(({ kind }) => kind === "added" || kind === "removed");
  const line = parts.slice(0, first).map(({ text }) => text).join("").split("\n").at(-1) ?? "";
  const lead = line.length > LEAD_LENGTH ? `…${line.slice(-LEAD_LENGTH).replace(/^\S* /, "").toWellFormed()}` : line;
  return [{ text: lead }, ...parts.slice(first).flatMap(spansOf)];
}

function fileLabel(file: ChangedFile, now: Note | undefined): Line {
  const { path, from, before, after } = file;
  if (!after) return [{ text: `${path} is removed` }];
  if (!before) return [{ text: isMemory(after) ? sentenceOf(now ?? after) : `${path}: ${sentenceOf(now ?? after)}` }];
  const name = isMemory(after) ? sentenceOf(after) : path;
  if (from) return [{ text: isMemory(before) ? sentenceOf(before) : `${from} to ${path}` }];
  const diff = bodyDiff(file);
  if (diff.length > 0) return [{ text: isMemory(after) ? "" : `${oneLine(after.title, 24)}: ` }, ...diffExcerpt(diff)];
  const [property] = editedProperties(file);
  return property ? [{ text: `${oneLine(name, 24)}: ` }, ...propertyLine(property)] : [{ text: `Confirmed: ${name}` }];
}

export function changeLabel({ risks, files, now }: PendingChange): Line {
  const label: Line = files.length > 0 ? fileLabel(files[0], now) : [{ text: "A change to no file" }];
  if (files.length > 1) label.unshift({ text: `(${plural(files.length, "file")}) `, paint: "dim" });
  const reasons = [...new Set(risks.map(({ label }) => label))];
  if (reasons.length > 0) label.unshift({ text: `! ${reasons.slice(0, 2).join(", ")}: `, paint: "yellow" });
  return label;
}

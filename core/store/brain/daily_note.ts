// The day's note, in the folder, format and template that the vault's Obsidian settings name.
import { addDays, type Day, formatDate, formatDateWithWeeks } from "../../base/dates.ts";
import { readText, statOf } from "../../base/files.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { baseName, parseDay } from "../../formats/notes/mod.ts";
import type { Brain } from "./brain.ts";

/** No file on Windows has a colon in its name, so this takes no note's place. */
const REFERENCE = /^daily:\s*(.*)$/i;
const DAYS_FROM_TODAY = new Map([["", 0], ["today", 0], ["yesterday", -1], ["tomorrow", 1]]);
const DEFAULT_FORMAT = "YYYY-MM-DD";
/** `{{date}}`, `{{time:HH:mm}}`, `{{date+1d:YYYY-MM-DD}}`. */
const VARIABLE = /\{\{\s*(title|date|time|yesterday|tomorrow)\s*(?:([+-]\d{1,4})([dw]))?\s*(?::([^}]*))?\}\}/gi;

export interface DailyNote {
  day: Day;
  /** It may not exist yet. */
  path: string;
  /** The format of its name. */
  format: string;
  /** As the settings name it. */
  template?: string;
}

/** The settings in a file of `.obsidian`, or none when there is no such file. */
function readSettings({ root }: Brain, name: string): Record<string, unknown> {
  const path = `.obsidian/${name}`;
  const parts = path.split("/");
  if (!statOf(`${root}/${path}`)) return {};
  // The sandbox would follow a link out of the brain.
  if (parts.some((_, at) => statOf([root, ...parts.slice(0, at + 1)].join("/"))?.isSymlink)) {
    throw new Problem("unsafe_path", `${path} lies behind a symbolic link.`, "Put a copy of its target in its place.");
  }
  const settings = parseJson((readText(`${root}/${path}`) ?? "").replace(/^\ufeff/, "").trim() || "{}");
  if (isMapping(settings)) return settings;
  throw new Problem(
    "invalid_argument",
    `${path} is not a JSON object.`,
    "Correct it, or save Obsidian's settings again.",
  );
}

function textOf(setting: unknown): string | undefined {
  return typeof setting === "string" ? setting.trim() || undefined : undefined;
}

/** The note that `daily:today` or `daily:2026-01-31` names. Undefined for any other reference. */
export function dailyNote(brain: Brain, reference: string): DailyNote | undefined {
  const when = REFERENCE.exec(reference)?.[1].toLowerCase();
  if (when === undefined) return undefined;
  const offset = DAYS_FROM_TODAY.get(when);
  const day = offset === undefined ? parseDay(when) : addDays(brain.today(), offset);
  if (!day) return undefined;

  // The Periodic Notes plugin takes over from the built-in one.
  const { daily } = readSettings(brain, "plugins/periodic-notes/data.json");
  const settings = isMapping(daily) && daily.enabled ? daily : readSettings(brain, "daily-notes.json");
  const format = textOf(settings.format) ?? DEFAULT_FORMAT;
  const name = formatDateWithWeeks(momentOn(day, brain.now()), format);
  const folder = textOf(settings.folder) ?? defaultFolder(brain);
  const parts = `${folder}/${name}.md`.split("/").filter((part) => part && part !== ".");
  return { day, path: brain.locate(parts.join("/")).path, format, template: textOf(settings.template) };
}

/** Obsidian's is the top folder, which not every brain keeps notes in. */
function defaultFolder({ config: { noteDirs } }: Brain): string {
  return noteDirs.includes(".") ? "." : `${noteDirs[0]}/daily`;
}

/** That day, at the time that it is now. */
function momentOn(day: Day, now: Date): Date {
  return new Date(`${day}T${formatDate(now, "HH:mm:ss")}`);
}

/** A template's text with its variables filled in. Templater's `<% code %>` is never run. */
export function fillTemplate(brain: Brain, note: DailyNote, template: string): string {
  const settings = readSettings(brain, "templates.json");
  return template.replace(VARIABLE, (_, typed: string, count = "0", unit = "d", ownFormat?: string) => {
    const name = typed.toLowerCase();
    if (name === "title") return baseName(note.path);
    const offset = (DAYS_FROM_TODAY.get(name) ?? 0) + Number(count) * (unit.toLowerCase() === "w" ? 7 : 1);
    let format = note.format;
    if (name === "date") format = textOf(settings.dateFormat) ?? DEFAULT_FORMAT;
    if (name === "time") format = textOf(settings.timeFormat) ?? "HH:mm";
    return formatDateWithWeeks(momentOn(addDays(note.day, offset), brain.now()), textOf(ownFormat) ?? format);
  });
}

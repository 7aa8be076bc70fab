// The `hidden` section of the brain's settings: what the user keeps from every agent.
import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { CONFIG_FILE } from "../paths/layout.ts";

export const HIDDEN_SECTION = "hidden";

export interface HiddenList {
  /** Files and folders, from the brain's root. `.` is all of it. */
  paths: string[];
  /** Without `#`. Each covers the tags that are nested under it. */
  tags: string[];
  /** Whether every private note is hidden. */
  private: boolean;
}

export const NOTHING_HIDDEN: HiddenList = { paths: [], tags: [], private: false };

/** Agents get this message, so it quotes nothing from the section. */
function invalidList(why: string): Problem {
  return new Problem(
    "invalid_config",
    `Every note is hidden from agents, because "${HIDDEN_SECTION}" in ${CONFIG_FILE} is not valid: ${why}.`,
    'The user corrects it in an editor. Its form is {"paths": ["journal"], "tags": ["health"], "private": true}.',
  );
}

/** A path as the list holds it. Undefined when it does not lie in the brain. */
export function plainHiddenPath(path: string): string | undefined {
  if (path.includes("\0") || /^([\\/]|~[\\/]|[a-z]:[\\/])/i.test(path)) return undefined;
  const parts = path.normalize().split(/[\\/]/).filter((part) => part !== "");
  if (parts.length === 0 || parts.includes("..") || path.trim() === "") return undefined;
  return parts.filter((part) => part !== ".").join("/") || ".";
}

/** A tag as the list holds it. Undefined when no note could have it. */
export function plainHiddenTag(tag: string): string | undefined {
  const plain = tag.trim().normalize().replace(/^#|\/$/g, "");
  return plain === "" || /[,#*\n]/.test(plain) ? undefined : plain;
}

function entriesOf(value: unknown, key: string, plain: (entry: string) => string | undefined, what: string): string[] {
  if (!Array.isArray(value)) throw invalidList(`"${key}" must be a list`);
  return value.map((entry, at) => {
    const checked = typeof entry === "string" ? plain(entry) : undefined;
    if (checked === undefined) throw invalidList(`entry ${at + 1} of "${key}" is not ${what}`);
    return checked;
  });
}

/** The section's name in any letter case, so that a misspelling is neither overlooked nor shown to an agent. */
export function isHiddenSection(key: string): boolean {
  return key.toLowerCase() === HIDDEN_SECTION;
}

/** Throws when the section is not valid: a mistake in it must never show a note. */
export function readHiddenList(settings: Record<string, unknown>): HiddenList {
  if (Object.keys(settings).some((key) => isHiddenSection(key) && key !== HIDDEN_SECTION)) {
    throw invalidList("its name must be in lower case");
  }
  const section = settings[HIDDEN_SECTION] ?? {};
  if (!isMapping(section)) throw invalidList("it must be an object");
  const { paths = [], tags = [], private: hidesPrivate = false, ...others } = section;
  if (Object.keys(others).length > 0) throw invalidList('it has a key other than "paths", "tags" and "private"');
  if (typeof hidesPrivate !== "boolean") throw invalidList('"private" must be true or false');
  return {
    paths: entriesOf(paths, "paths", plainHiddenPath, "a path from the brain's root"),
    tags: entriesOf(tags, "tags", plainHiddenTag, "a tag"),
    private: hidesPrivate,
  };
}

/** Why the section is not valid, if so. */
export function faultInHiddenList(settings: Record<string, unknown>): Problem | undefined {
  try {
    readHiddenList(settings);
    return undefined;
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

export function isEmptyList(list: HiddenList): boolean {
  return list.paths.length === 0 && list.tags.length === 0 && !list.private;
}

/** The entries of both, each once, in an order that is the same on every machine. */
export function joinLists(one: HiddenList, other: HiddenList): HiddenList {
  return {
    paths: [...new Set([...one.paths, ...other.paths])].sort(),
    tags: [...new Set([...one.tags, ...other.tags])].sort(),
    private: one.private || other.private,
  };
}

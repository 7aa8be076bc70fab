import { namesIn, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { foldName } from "../../formats/notes/mod.ts";
import { DOT_CONTROL_FILES } from "../../formats/paths/layout.ts";

export interface Located {
  /** As the disk spells it, as far as it exists. */
  path: string;
  kind: "file" | "folder" | "missing";
}

const MAX_PATH = 1_024;
const LISTING_LIFE_MS = 20;

function unsafe(why: string): Problem {
  return new Problem("unsafe_path", `That path ${why}.`, "Give a path inside the brain, such as wiki/concepts/tea.md.");
}

const listings = new Map<string, { changed?: number; until: number; names: string[] }>();

/** One write asks about its folder several times in an instant, and a folder may hold a whole vault. */
function twinsIn(folder: string, name: string): string[] {
  const changed = statOf(folder)?.mtime?.getTime();
  for (const [listed, { until }] of listings) if (until < performance.now()) listings.delete(listed);
  if (!listings.has(folder) || listings.get(folder)?.changed !== changed) {
    listings.set(folder, { changed, names: namesIn(folder), until: performance.now() + LISTING_LIFE_MS });
  }
  const folded = foldName(name);
  const mayMatch = (entry: string): boolean => entry.length === folded.length || /[^\0-\x7f]/.test(entry);
  return listings.get(folder)!.names.filter((entry) => mayMatch(entry) && foldName(entry) === folded).sort();
}

/** The entry of `folder` that has this name: exactly, else in another Unicode form, else in another letter case. */
function entryNamed(folder: string, name: string): { name: string; info?: Deno.FileInfo } {
  const nameable = new TextEncoder().encode(name).length <= 255 &&
    !(Deno.build.os === "windows" && /[<>:"|?*]/.test(name));
  const info = nameable ? statOf(`${folder}/${name}`) : undefined;
  if (info?.isSymlink) return { name, info };
  // Where the file system ignores case or has short names, the real path holds the true spelling.
  if (info) {
    return {
      name: Deno.realPathSync(`${folder}/${name}`).split(Deno.build.os === "windows" ? "\\" : "/").pop()!,
      info,
    };
  }
  const twins = twinsIn(folder, name);
  const twin = twins.find((entry) => entry.normalize() === name.normalize()) ?? twins[0];
  return twin === undefined ? { name } : { name: twin, info: statOf(`${folder}/${twin}`) };
}

/**
 * The one check for every path that a caller names, to read or to write. The sandbox does not stop a symbolic link
 * inside the brain from leading out of it, so this does.
 */
export function locate(root: string, requested: string): Located {
  if (/^([\\/]|~[\\/]|[a-z]:[\\/])/i.test(requested)) throw unsafe("is absolute");
  if (requested.includes("\0")) throw unsafe("holds a NUL character");
  const pieces = requested.split(/[\\/]/);
  if (pieces.includes("..")) throw unsafe("leaves the brain");
  if (pieces.some((piece) => piece.startsWith(".")) && !DOT_CONTROL_FILES.includes(requested)) {
    throw unsafe("has a part that starts with a dot");
  }
  const parts = Deno.build.os === "windows" ? pieces : requested.split("/");
  if (requested.length > MAX_PATH || parts.includes("")) {
    const why = parts.includes("") ? "is empty or has an empty part" : `is longer than ${MAX_PATH} characters`;
    throw new Problem("invalid_path", `That path ${why}.`, "Give one such as wiki/concepts/tea.md.");
  }

  let kind: Located["kind"] = "folder";
  for (let at = 0; at < parts.length; at++) {
    if (kind !== "folder") return { path: parts.join("/"), kind: "missing" };
    const { name, info } = entryNamed([root, ...parts.slice(0, at)].join("/"), parts[at]);
    if (info?.isSymlink) throw unsafe("passes through a symbolic link");
    if (info && !info.isFile && !info.isDirectory) throw unsafe("is not an ordinary file");
    if (name.startsWith(".") && name !== requested) throw unsafe("has a part that starts with a dot");
    parts[at] = name;
    kind = !info ? "missing" : info.isFile ? "file" : "folder";
  }
  return { path: parts.join("/"), kind };
}

/** Puts a folder through the path check. The root counts as no folder. */
export function checkedFolder(root: string, folder: string | undefined): string | undefined {
  const plain = folder?.replace(/^\.(\/|$)/, "").replace(/\/$/, "");
  return plain ? locate(root, plain).path : undefined;
}

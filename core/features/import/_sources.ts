// Finds what a path holds, and reads it.
import { namesIn, statOf, unlessMissing } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import type { Context } from "../../change/context.ts";
import { isMarkdown } from "../../formats/notes/mod.ts";
import { isInFolder, RAW } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type MemoryFile, readMemoryFolder, scopeOfProject } from "./_claude_code.ts";
import type { SourceContents } from "./_item.ts";
import { readMemoryServer } from "./_memory_server.ts";

/** A file or folder: where it is, and what the caller calls it. */
interface Source {
  path: string;
  shown: string;
  /** Whether a path below this one is hidden from the caller. */
  hides(path: string): boolean;
}

function childOf({ path, shown, hides }: Source, name: string): Source {
  return { path: `${path}/${name}`, shown: `${shown.replace(/[\\/]$/, "")}/${name}`, hides };
}

function isFolder({ path, hides }: Source): boolean {
  return statOf(path)?.isDirectory === true && !hides(path);
}

function realPathParts({ path }: Source): string[] {
  return Deno.realPathSync(path).split(/[\\/]/);
}

function readUtf8({ path, shown }: Omit<Source, "hides">): string {
  if (Deno.statSync(path).size > LIMITS.ingestBytes) {
    throw new Problem("too_large", `${shown} is over ${LIMITS.ingestBytes / 2 ** 20} MB.`, "Import it in parts.");
  }
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new Problem("invalid_argument", `${shown} is not UTF-8 text.`, "Save it as UTF-8, then try again.");
  }
}

/** Takes `~/.claude`, its `projects`, one project's folder, or a memory folder itself. */
function memoryFolders(folder: Source): Source[] {
  const names = namesIn(folder.path).sort();
  const projects = childOf(folder, "projects");
  if (names.includes("MEMORY.md") || realPathParts(folder).at(-1) === "memory") return [folder];
  if (isFolder(projects)) return memoryFolders(projects);
  const subfolders = names.map((name) => childOf(folder, name)).filter(isFolder);
  return [folder, ...subfolders].map((project) => childOf(project, "memory")).filter(isFolder);
}

/** The paths of all files below a folder, without dot-files. Links are not followed. */
function listFiles(folder: Source, prefix = ""): string[] {
  const names = namesIn(`${folder.path}/${prefix}`).filter((name) => !name.startsWith(".")).sort();
  const paths = names.map((name) => prefix + name).filter((path) => !folder.hides(childOf(folder, path).path));
  return paths.flatMap((path) => isFolder(childOf(folder, path)) ? listFiles(folder, `${path}/`) : [path]);
}

function readFolder(folder: Source, home: string): SourceContents {
  const files: MemoryFile[] = [];
  const omitted: SourceContents = { items: [], skipped: [], ignored: [] };
  for (const name of listFiles(folder)) {
    const { path, shown: place } = childOf(folder, name);
    if (!statOf(path)?.isFile) {
      omitted.skipped.push({ place, reason: "is a symbolic link, or no ordinary file" });
    } else if (!isMarkdown(name)) {
      omitted.ignored.push({ place, reason: "is not Markdown" });
    } else {
      try {
        files.push({ place, name, text: readUtf8({ path, shown: "it" }) });
      } catch (error) {
        omitted.skipped.push({ place, reason: `cannot be read: ${toProblem(error).message.replace(/\.$/, "")}` });
      }
    }
  }
  // A folder with a name of its own must not pass for its neighbours, whose memories it would supersede.
  const project = realPathParts(folder).findLast((name) => name !== "memory") ?? "";
  return mergeContents([readMemoryFolder(project, scopeOfProject(project, home), files), omitted]);
}

export function mergeContents(sources: SourceContents[]): SourceContents {
  return {
    items: sources.flatMap(({ items }) => items),
    skipped: sources.flatMap(({ skipped }) => skipped),
    ignored: sources.flatMap(({ ignored }) => ignored),
  };
}

function read(source: Source, home: string): SourceContents {
  const info = unlessMissing(() => Deno.statSync(source.path));
  if (info?.isFile) return readMemoryServer(source.shown, readUtf8(source));
  const folders = info?.isDirectory ? memoryFolders(source) : [];
  if (folders.length > 0) return mergeContents(folders.map((folder) => readFolder(folder, home)));
  throw new Problem(
    "not_found",
    info ? `${source.shown} holds no memory folder.` : `There is no file or folder ${source.shown}.`,
    "Name the memory server's memory.jsonl, or Claude Code's ~/.claude/projects.",
  );
}

function pathInBrain(brain: Brain, named: string): string {
  try {
    const { path, kind } = brain.locate(named.replace(/^\.\/|\/$/g, ""));
    if (kind === "missing") throw new Problem("not_found", `The brain has no file or folder ${named}.`, "");
    return path;
  } catch (error) {
    const { code, message } = toProblem(error);
    throw new Problem(
      code,
      message,
      "An agent names only paths in the brain. Pass JSONL on stdin with `import -`, or ask the user to run this.",
    );
  }
}

/** The user may name any path, from the current folder. An agent names only the brain's. */
export function readSource({ brain, caller }: Context, shown: string): SourceContents {
  const { root, host, hiding } = brain;
  const isUser = caller.kind === "user";
  const path = isUser ? shown : pathInBrain(brain, shown);
  const base = isUser ? host.cwd : root;
  const isAbsolute = /^([a-z]:)?[\\/]/i.test(path);
  const absolute = isAbsolute ? path : `${base}/${path}`;
  const hides = (file: string): boolean => !isUser && hiding.hides(file.slice(root.length + 1));
  const contents = read({ path: absolute, shown, hides }, host.home);
  const outside = isInFolder(`${absolute}/`, `${root}/${RAW}`);
  return { ...contents, items: contents.items.map((item) => ({ ...item, outside })) };
}

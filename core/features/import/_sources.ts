// Finds what a path holds, and reads it.
import { namesIn, statOf, unlessMissing } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import type { Context } from "../../change/context.ts";
import { isMarkdown } from "../../formats/notes/mod.ts";
import { liesIn, RAW } from "../../formats/paths/layout.ts";
import { locate } from "../../store/brain/paths.ts";
import { type MemoryFile, readMemoryFolder, scopeOfProject } from "./_claude_code.ts";
import type { Reading } from "./_item.ts";
import { readMemoryServer } from "./_memory_server.ts";

/** A file or folder: where it is, and what the caller calls it. */
interface Source {
  path: string;
  shown: string;
}

const inside = ({ path, shown }: Source, name: string): Source => ({
  path: `${path}/${name}`,
  shown: `${shown.replace(/[\\/]$/, "")}/${name}`,
});
const isFolder = ({ path }: Source): boolean => statOf(path)?.isDirectory ?? false;
const namesOnTheWayTo = ({ path }: Source): string[] => Deno.realPathSync(path).split(/[\\/]/);

function textOf({ path, shown }: Source): string {
  if (Deno.statSync(path).size > LIMITS.ingestBytes) {
    throw new Problem("too_large", `${shown} is over ${LIMITS.ingestBytes / 2 ** 20} MB.`, "Import it in parts.");
  }
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Problem("invalid_argument", `${shown} is not UTF-8 text.`, "Save it as UTF-8, then try again.");
  }
}

/** Takes `~/.claude`, its `projects`, one project's folder, or a memory folder itself. */
function memoryFolders(folder: Source): Source[] {
  const names = namesIn(folder.path).sort();
  const projects = inside(folder, "projects");
  if (names.includes("MEMORY.md") || namesOnTheWayTo(folder).at(-1) === "memory") return [folder];
  if (isFolder(projects)) return memoryFolders(projects);
  return [folder, ...names.map((name) => inside(folder, name)).filter(isFolder)]
    .map((project) => inside(project, "memory")).filter(isFolder);
}

function readFolder(folder: Source, home: string): Reading {
  const files: MemoryFile[] = [];
  const left: Reading = { items: [], skipped: [], ignored: [] };
  const walk = (prefix: string): void => {
    for (const name of namesIn(`${folder.path}/${prefix}`).filter((name) => !name.startsWith(".")).sort()) {
      const file = inside(folder, prefix + name);
      const [place, info] = [file.shown, statOf(file.path)];
      if (info?.isDirectory) walk(`${prefix}${name}/`);
      else if (!info?.isFile) left.skipped.push({ place, reason: "is a symbolic link, or no ordinary file" });
      else if (!isMarkdown(name)) left.ignored.push({ place, reason: "is not Markdown" });
      else {
        try {
          files.push({ place, name: prefix + name, text: textOf({ ...file, shown: "it" }) });
        } catch (error) {
          left.skipped.push({ place, reason: `cannot be read: ${toProblem(error).message.replace(/\.$/, "")}` });
        }
      }
    }
  };
  walk("");
  // A folder with a name of its own must not pass for its neighbours, whose memories it would supersede.
  const project = namesOnTheWayTo(folder).findLast((name) => name !== "memory") ?? "";
  return joined([readMemoryFolder(project, scopeOfProject(project, home), files), left]);
}

export function joined(readings: Reading[]): Reading {
  return {
    items: readings.flatMap(({ items }) => items),
    skipped: readings.flatMap(({ skipped }) => skipped),
    ignored: readings.flatMap(({ ignored }) => ignored),
  };
}

function read(source: Source, home: string): Reading {
  const info = unlessMissing(() => Deno.statSync(source.path));
  if (info?.isFile) return readMemoryServer(source.shown, textOf(source));
  const folders = info?.isDirectory ? memoryFolders(source) : [];
  if (folders.length > 0) return joined(folders.map((folder) => readFolder(folder, home)));
  throw new Problem(
    "not_found",
    info ? `${source.shown} holds no memory folder.` : `There is no file or folder ${source.shown}.`,
    "Name the memory server's memory.jsonl, or Claude Code's ~/.claude/projects.",
  );
}

function pathInBrain(root: string, named: string): string {
  try {
    const { path, kind } = locate(root, named.replace(/^\.\/|\/$/g, ""));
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
export function readSource({ brain: { root, host }, caller }: Context, shown: string): Reading {
  const path = caller.kind === "user" ? shown : pathInBrain(root, shown);
  const base = caller.kind === "user" ? host.cwd : root;
  const whole = /^([a-z]:)?[\\/]/i.test(path) ? path : `${base}/${path}`;
  const reading = read({ path: whole, shown }, host.home);
  const outside = liesIn(`${whole}/`, `${root}/${RAW}`);
  return { ...reading, items: reading.items.map((item) => ({ ...item, outside })) };
}

// Looks at the project and at the client's settings for a hook, which may read neither.
import { readText, statOf, unlessMissing } from "../../../core/base/files.ts";
import { Git } from "../../../core/base/git/git.ts";
import { gitDirsOf } from "../../../core/base/git/git_dir.ts";
import { hookRuleNamed } from "../../../core/features/hooks/clients.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath, exists, unlessUnreachable } from "../machine.ts";
import { expand } from "./clients.ts";
import { repositoryContaining } from "./project.ts";

const GIT_TIME_LIMIT_MS = 300;
const GLOB_CHARACTER = /[*?[{]/;

/** The part of a path or a glob that must exist for anything to match it. Empty when there is none. */
function fixedPart(file: string): string {
  const parts = file.replace(/^\.?\//, "").split("/");
  const firstGlob = parts.findIndex((part) => GLOB_CHARACTER.test(part));
  return parts.slice(0, firstGlob < 0 ? undefined : firstGlob).join("/");
}

/** A name with no folder matches at any depth. When git cannot say, none is taken for missing. */
async function foundNowhere(names: string[], root: string, { host }: Launch): Promise<string[]> {
  if (names.length === 0 || !host.git || !exists(`${root}/.git`)) return names;
  const patterns = names.flatMap((name) => [`:(glob)**/${name}`, `:(glob)**/${name}/**`]);
  const command = ["--no-literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"];
  const listing = await new Git(root, host).maybe([...command, ...patterns], { timeoutMs: GIT_TIME_LIMIT_MS });
  if (listing === undefined) return [];
  const paths = listing.split("\0");
  return names.filter((name) => !paths.some((path) => path.split("/").includes(name) && exists(`${root}/${path}`)));
}

export default {
  resolve({ host }: Launch, folder: string, paths: string[]): { path: string; isFile: boolean }[] {
    const from = { cwd: absolutePath(folder, host), home: host.home };
    return paths.map((given) => absolutePath(given, from))
      .map((path) => ({ path, isFile: unlessUnreachable(() => Deno.statSync(path).isFile) ?? false }));
  },

  async missing(launch: Launch, root: string, files: string[]): Promise<string[]> {
    const inProject = files.filter((file) => !/^[~!]|(^|\/)\.\.(\/|$)/.test(file));
    // A leading slash stands for the project's top, or begins the whole path of a file outside it.
    const existsOutside = (file: string): boolean => file.startsWith("/") && exists(`/${fixedPart(file)}`);
    const absent = inProject.filter((file) => !exists(`${root}/${fixedPart(file)}`) && !existsOutside(file));
    const bareNames = absent.filter((file) => !file.includes("/"));
    return [...absent.filter((file) => file.includes("/")), ...await foundNowhere(bareNames, root, launch)];
  },

  repositoryStamp({ host }: Launch, folder: string): string {
    const real = absolutePath(folder, host);
    const workTree = repositoryContaining(real, host.home);
    const dirs = workTree && unlessMissing(() => gitDirsOf(workTree));
    if (!dirs) return real;
    // Git replaces these files whole, so each change gives another inode.
    const stats = [`${dirs.common}/config`, `${dirs.own}/HEAD`].map((path) => statOf(path));
    return JSON.stringify([workTree, ...stats.map((file) => [file?.ino, file?.size, file?.mtime])]);
  },

  /** It matches the text, since the parser for settings with comments would slow every prompt. */
  isInstalled({ host }: Launch, client: string): boolean {
    const { name, file } = hookRuleNamed(client);
    const command = new RegExp(String.raw`cabecao[^/\\\s"']*\W+(args\W+)?hook\W+${name}\b(?!\W+--plugin)`);
    return command.test(readText(expand(file, host)) ?? "");
  },
} satisfies Service<"hook">;

// How each OS spells a path, and where it keeps a user's folders. Nothing here touches the disk.
import { onNetworkShare } from "../../core/base/problem.ts";

type Env = Record<string, string>;

/** The variable that names a folder, and the folder's usual place in the home folder. */
interface Place {
  variable?: string;
  usual: string;
}

export interface OsPaths {
  /** The one spelling in which paths are compared and split, with `/` between folders. */
  spell(path: string): string;
  isAbsolute(path: string): boolean;
  /** The entries of PATH. */
  split(list: string): string[];
  /** What a program's file name has after the program's name. */
  programEndings: string[];
  homeVariable: string;
  config: Place;
  cache: Place;
}

/** Takes what cmd and PowerShell write, and also Git Bash's `/c/notes` and an editor's `/c:/notes`. */
function spellForWindows(path: string): string {
  const slashed = path.replaceAll("\\", "/");
  const unprefixed = slashed.replace(/^\/\/\?\/UNC\//i, "//").replace(/^\/\/\?\//, "");
  const drive = /^(?:\/([a-z]):?|([a-z]):)(?:\/|$)/i.exec(unprefixed);
  if (!drive) return unprefixed;
  const letter = drive[1] ?? drive[2];
  return `${letter.toUpperCase()}:/${unprefixed.slice(drive[0].length)}`;
}

const LINUX: OsPaths = {
  spell: (path) => path,
  isAbsolute: (path) => path.startsWith("/"),
  split: (list) => list.split(":"),
  programEndings: [""],
  homeVariable: "HOME",
  config: { variable: "XDG_CONFIG_HOME", usual: ".config" },
  cache: { variable: "XDG_CACHE_HOME", usual: ".cache" },
};

const BY_OS: Record<string, OsPaths> = {
  darwin: { ...LINUX, config: { usual: "Library/Application Support" }, cache: { usual: "Library/Caches" } },
  windows: {
    spell: spellForWindows,
    isAbsolute: (path) => /^([a-z]:)?\//i.test(path),
    split: (list) => list.split(";").map((entry) => spellForWindows(entry.replaceAll('"', ""))),
    programEndings: [".exe", ".cmd"],
    homeVariable: "USERPROFILE",
    config: { variable: "APPDATA", usual: "AppData/Roaming" },
    cache: { variable: "LOCALAPPDATA", usual: "AppData/Local" },
  },
};

/** Any other system is treated like Linux. */
export function pathsOf(os: string = Deno.build.os): OsPaths {
  return BY_OS[os] ?? LINUX;
}

/** Gives a brain's folder back, unless it is one that the sandbox cannot open. A mapped drive resolves to a share. */
export function requireLocal(folder: string, os: string = Deno.build.os): string {
  if (os === "windows" && spellForWindows(folder).startsWith("//")) throw onNetworkShare();
  return folder;
}

/** The OS's folder for settings or for downloads, plus `cabecao`. */
export function osFolder(kind: "config" | "cache", home: string, env: Env, os: string = Deno.build.os): string {
  const { variable, usual } = pathsOf(os)[kind];
  const named = variable && env[variable];
  const folder = named || `${home}/${usual}`;
  return `${folder}/cabecao`;
}

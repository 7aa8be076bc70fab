// Links to the page that a site generator makes of a note: `kiln.html`, `/guide/kiln/`, `../kiln/`.
import { type Candidates, foldPath, linkKey, normalized, relativePath } from "./_link_keys.ts";
import { folderOf, isMarkdown } from "./names.ts";

/** Notes that are their folder's page. */
const INDEX_KEYS = ["index", "_index", "readme"];
const HTML_EXTENSION = /\.html?$/i;
/** Folders that generators take for the top of the site. Any folder above the linking note can be that too. */
const SITE_ROOT = /(?:^|\/)(?:content|docs|pages|public|src|static)\/$/;

/** Where a link starts from. `page` is the folder that MkDocs and Hugo make of the linking note. */
export type SiteBase = { kind: "folder" | "page" } | { kind: "root"; folder: string };

function isIndex(path: string): boolean {
  return isMarkdown(path) && INDEX_KEYS.includes(linkKey(path));
}

/** The page's address as a folder, which is empty or ends in a slash. */
function pageFolder(path: string): string {
  return isIndex(path) ? folderOf(path) : `${path.slice(0, -".md".length)}/`;
}

/** The addresses at which a site serves a file, folded. Each ends in a slash, unless it is the top. */
function addressesOf(file: string): string[] {
  if (!isMarkdown(file)) return [`${foldPath(file)}/`];
  const stem = file.slice(0, -".md".length);
  const page = pageFolder(file);
  return [page, `${page}index.html/`, `${stem}/`, `${stem}.html/`, `${stem}.htm/`, `${file}/`].map(foldPath);
}

function addressAt(folder: string, target: string): string {
  const path = foldPath(normalized(folder + target));
  return path === "" ? "" : `${path}/`;
}

function rootLeadingTo(target: string, fromPath: string, file: string): SiteBase | undefined {
  const wanted = addressAt("", target);
  for (const address of addressesOf(file)) {
    if (!`/${address}`.endsWith(`/${wanted}`)) continue;
    const depth = address.split("/").length - wanted.split("/").length;
    const folder = file.split("/", depth).map((name) => `${name}/`).join("");
    if (fromPath.startsWith(folder) || SITE_ROOT.test(folder)) return { kind: "root", folder };
  }
  return undefined;
}

/** From where `target` leads to `file`, if it does on a site. */
export function siteBaseOf(target: string, fromPath: string, file: string): SiteBase | undefined {
  // In a repository, a link to a folder means the folder, whether or not it has a README.
  const meansFolder = linkKey(file) === "readme" && !/\.\w+$/.test(target);
  if (target.startsWith("/")) {
    const base = rootLeadingTo(target, fromPath, file);
    return meansFolder && base?.kind === "root" && base.folder === "" ? undefined : base;
  }
  if (meansFolder) return undefined;
  const addresses = addressesOf(file);
  const byFolder = addresses.includes(addressAt(folderOf(fromPath), target));
  const byPage = !isMarkdown(target) && addresses.includes(addressAt(pageFolder(fromPath), target));
  // A link that would go past the top from its folder was written for the page.
  const stepsUp = target.split("/").filter((part) => part === "..").length;
  if (byPage && (!byFolder || stepsUp >= fromPath.split("/").length)) return { kind: "page" };
  return byFolder ? { kind: "folder" } : undefined;
}

/** A site may have thousands of index notes, so each list of them is sorted by folder once. */
const indexesByFolder = new WeakMap<readonly string[], Map<string, string[]>>();

function indexNotesOf(folderKey: string, candidates: Candidates): string[] {
  return INDEX_KEYS.map(candidates).flatMap((paths) => {
    const byFolder = indexesByFolder.getOrInsertComputed(paths, () => {
      return Map.groupBy(paths, (path) => linkKey(folderOf(path)));
    });
    return byFolder.get(folderKey) ?? [];
  });
}

/** The files that could be at the target's address. */
function filesAt(target: string, fromPath: string, candidates: Candidates): Set<string> {
  const page = target.replace(/(?<=^|\/)index\.html?$/i, "").replace(HTML_EXTENSION, "");
  const starts = target.startsWith("/") ? [""] : [folderOf(fromPath), pageFolder(fromPath)];
  const keys = starts.map((folder) => linkKey(normalized(folder + page)));
  // The top of the site is one of the folders above the note.
  if (normalized(page) === "" && target.startsWith("/")) keys.push(...folderOf(fromPath).split("/").map(linkKey));
  return new Set(keys.flatMap((key) => [...candidates(key), ...indexNotesOf(key, candidates)]));
}

/** Lower is better: the note's folder, then its page, then the nearest root above it, then any other root. */
function rankOf(base: SiteBase, fromPath: string): number {
  if (base.kind !== "root") return base.kind === "folder" ? 0 : 1;
  return fromPath.startsWith(base.folder) ? -base.folder.length : base.folder.length;
}

export function resolveOnSite(target: string, fromPath: string, candidates: Candidates): string | undefined {
  let best: { file: string; rank: number } | undefined;
  for (const file of [...filesAt(target, fromPath, candidates)].sort()) {
    const base = siteBaseOf(target, fromPath, file);
    if (!base) continue;
    const rank = rankOf(base, fromPath);
    if (!best || rank < best.rank) best = { file, rank };
  }
  return best?.file;
}

/** The keys that links to a note's page have, besides the note's own. */
export function siteKeysOf(path: string): string[] {
  if (!isMarkdown(path)) return [];
  const key = linkKey(path);
  const keys = [`${key}.html`, `${key}.htm`, "index.html", ".", ".."];
  return isIndex(path) ? [...keys, linkKey(folderOf(path)), ""] : keys;
}

/** The address of `toPath`, spelled as `target` is: with `.md`, with `.html`, with a final slash, or bare. */
function addressLike(target: string, toPath: string): string {
  if (!isMarkdown(toPath) || isMarkdown(target)) return toPath;
  const page = pageFolder(toPath);
  const extension = HTML_EXTENSION.exec(target)?.[0];
  if (extension) return isIndex(toPath) ? `${page}index${extension}` : page.slice(0, -1) + extension;
  return target.endsWith("/") ? page : page.slice(0, -1);
}

/** How a link that was written as `target`, from `base`, leads from `fromPath` to `toPath`. */
export function siteTargetFor(target: string, base: SiteBase, fromPath: string, toPath: string): string {
  const address = addressLike(target, toPath);
  if (base.kind === "root") {
    const root = toPath.startsWith(base.folder) ? base.folder : "";
    return `/${address.slice(root.length)}`;
  }
  const relative = relativePath(base.kind === "page" ? pageFolder(fromPath) : folderOf(fromPath), address);
  const needsDot = relative === "" || (target.startsWith("./") && !relative.startsWith("../"));
  return needsDot ? `./${relative}` : relative;
}

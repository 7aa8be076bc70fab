// The files that `init` writes, and the folders that it refuses to make a brain of.
import { Problem } from "../../base/problem.ts";
import { SCHEMA_VERSION } from "../../formats/config/brain_config.ts";
import { GUIDE } from "../../formats/config/guide.ts";
import { foldName, isMarkdown } from "../../formats/notes/mod.ts";
import { ARCHIVE, CONFIG_FILE, STATE_DIR, TYPE_FOLDERS } from "../../formats/paths/layout.ts";

const GUIDES = { "AGENTS.md": GUIDE, "CLAUDE.md": "@AGENTS.md\n" };
const PROJECT_MANIFEST =
  /^(package\.json|deno\.jsonc?|cargo\.toml|go\.mod|pyproject\.toml|setup\.py|pom\.xml|build\.gradle(\.kts)?|cmakelists\.txt|gemfile|composer\.json|mix\.exs|package\.swift|pubspec\.yaml|.*\.(sln|csproj|cabal))$/i;
const SOURCE_FILE =
  /\.([cm]?[jt]sx?|py|rs|go|java|kt|scala|c|cc|cpp|h|hpp|cs|rb|php|swift|exs?|hs|dart|lua|vue|svelte)$/i;

/** Beside a project's manifest, a folder needs this many notes for each source file to count as a vault. */
const MIN_NOTES_PER_SOURCE = 10;

function asJson(config: object): string {
  return JSON.stringify(config, null, 2) + "\n";
}

export function newBrainFiles(): Record<string, string> {
  const folders = [
    ...Object.values(TYPE_FOLDERS),
    ARCHIVE,
    ...["articles", "meetings", "pdfs", "assets"].map((name) => `raw/${name}`),
  ];
  return {
    [CONFIG_FILE]: asJson({ schemaVersion: SCHEMA_VERSION, noteDirs: ["wiki", "memory", "raw"], indexMd: true }),
    ...GUIDES,
    "index.md": "",
    "log.md": "",
    ".gitignore": [`${STATE_DIR}/`, ".obsidian/workspace*.json", ".trash/", ".DS_Store", ""].join("\n"),
    ".gitattributes": "/log.md merge=union\n",
    ...Object.fromEntries(folders.map((folder) => [`${folder}/.gitkeep`, ""])),
  };
}

/** The least that makes a vault a brain. No name that the user already has is taken. */
export function adoptionFiles(rootNames: string[]): Record<string, string> {
  const taken = new Set(rootNames.map(foldName));
  const freeName = (name: string): string => taken.has(name) ? freeName(`cabecao-${name}`) : name;
  const guides = Object.entries(GUIDES).filter(([name]) => !taken.has(foldName(name)));
  const config = {
    schemaVersion: SCHEMA_VERSION,
    noteDirs: ["."],
    indexMd: taken.has("index.md") ? freeName("index.md") : true,
    logMd: taken.has("log.md") ? freeName("log.md") : undefined,
    scaffold: guides.map(([name]) => name),
  };
  return { [CONFIG_FILE]: asJson(config), ...Object.fromEntries(guides) };
}

/** A vault may hold a few scripts, and a site generator's manifest. A program's repository is mostly the reverse. */
export function refuseUnlessNotes(folder: string, files: string[]): void {
  const visible = files.filter((path) => !/(^|\/)\./.test(path));
  const notes = visible.filter(isMarkdown).length;
  const sources = visible.filter((path) => SOURCE_FILE.test(path)).length;
  const hasManifest = visible.some((path) => !path.includes("/") && PROJECT_MANIFEST.test(path));
  const isCode = sources > notes || (hasManifest && notes < MIN_NOTES_PER_SOURCE * (sources + 1));
  // A repository made on a hosting site often starts with a licence and nothing else.
  const isBlank = visible.every((path) => /^(licen[cs]e|copying)/i.test(path));
  if (!isCode && (notes > 0 || isBlank)) return;
  const why = isCode ? "looks like a code repository, not like notes" : "holds files, but no Markdown notes";
  throw new Problem("invalid_argument", `${folder} ${why}.`, "Give the brain a folder of its own with --dir.");
}

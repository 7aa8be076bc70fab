// Finds the low-trust notes that a reply shows anything of, whichever operation made it. A file's name counts: that of
// an ingested page is made from its title.
import { decode, isFileSystemError, statOf } from "../../base/files.ts";
import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { generatedPaths } from "../../formats/config/brain_config.ts";
import { isMarkdown, parseNote } from "../../formats/notes/mod.ts";
import { isInFolder, RAW } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { mentionsFile } from "../../store/hiding/mentions.ts";
import type { LoggedChange } from "../../store/history/history.ts";
import type { Context } from "../context.ts";
import { recordInfluences } from "./influence.ts";

/** A note's own words, which are as trusted as the note is. Its properties could claim anything. */
const OWN_WORDS = new Set(["content", "snippet", "title", "frontmatter", "outgoing_links", "as_lines"]);
const NOTE_EXTENSION = /\.md/i;
/** No note is of low trust, outside raw/, without one of these words. */
const MAY_BE_LOW = /low|ingest/i;
/** How the catalog and the log show outside content. */
const LISTS_LOW_TRUST = /\(low trust\)|ingest source:|\braw\//;
/** A summary has room for the titles of no more than this. */
const MAX_CHANGES_IN_SUMMARY = 20;

/** What a reply holds that may be of low trust. */
interface Findings {
  /** The notes that say what their trust is, and whether it is low. */
  described: Map<string, boolean>;
  texts: Set<string>;
  /** The summary of each commit that it lists. */
  summaries: Map<string, string>;
}

/** A command may hand on the reply of an operation, whose reader is marked already. */
const examined = new WeakSet<object>();

function collect(value: unknown, findings: Findings): void {
  if (typeof value === "string") findings.texts.add(value);
  if (typeof value !== "object" || value === null || examined.has(value)) return;
  if (isMapping(value)) {
    const { path, trust, summary } = value;
    const commit = value.commit ?? value.op;
    if (typeof path === "string" && typeof trust === "string") {
      findings.described.set(path, trust === "low" || findings.described.get(path) === true);
    }
    // Cabecao wrote these names into the note, from the titles of what its writer had read.
    if (isMapping(value.frontmatter)) collect(value.frontmatter.influenced_by, findings);
    if (typeof commit === "string" && typeof summary === "string") findings.summaries.set(commit, summary);
  }
  for (const [key, inner] of Object.entries(value)) {
    // The notice is our own, and looking for the file that it names would cost every reply a millisecond.
    if (!OWN_WORDS.has(key) && key !== "data_notice") collect(inner, findings);
  }
}

function possiblePaths(text: string): string[] {
  const paths: string[] = [];
  if (!NOTE_EXTENSION.test(text)) return paths;
  for (const line of text.split("\n")) {
    mentionsFile(line, (path) => {
      if (isMarkdown(path)) paths.push(path);
      return false;
    });
  }
  return paths;
}

/** Undefined unless these words are the path of a file that the reader may see. */
function textAt(brain: Brain, path: string): string | undefined {
  try {
    if (!statOf(`${brain.root}/${path}`)?.isFile || brain.locate(path).kind !== "file") return undefined;
    return decode(Deno.readFileSync(`${brain.root}/${path}`));
  } catch (error) {
    // The system or the path check has refused the name.
    if (error instanceof Problem || error instanceof TypeError || isFileSystemError(error)) return undefined;
    throw error;
  }
}

function isLowTrust(path: string, text: string): boolean {
  return (isInFolder(path, RAW) || MAY_BE_LOW.test(text)) && parseNote(path, text).trust === "low";
}

/** Undefined when the reader sees no such file. */
function isLowTrustAt(brain: Brain, path: string): boolean | undefined {
  const text = textAt(brain, path);
  return text === undefined ? undefined : isLowTrust(path, text);
}

function namedInTexts(brain: Brain, { described, texts }: Findings, known: string): string[] {
  const paths = new Set([...texts].filter((text) => !described.has(text)).flatMap(possiblePaths));
  const untold = [...paths].filter((path) => !described.has(path) && !known.includes(JSON.stringify(path)));
  // A source that is gone is still named in the audit log.
  return untold.filter((path) => isLowTrustAt(brain, path) ?? (texts.has(path) && isInFolder(path, RAW)));
}

function generatedWithLowTrust(brain: Brain, { described }: Findings): string[] {
  const atRoot = [...described.keys()].filter((path) => !path.includes("/"));
  if (atRoot.length === 0) return [];
  const generated = generatedPaths(brain.config).filter((path) => atRoot.includes(path));
  return generated.filter((path) => LISTS_LOW_TRUST.test(textAt(brain, path) ?? ""));
}

/** An operation's summary holds the titles of its notes, which may have moved or gone since. */
async function namedInSummaries(brain: Brain, { summaries }: Findings): Promise<string[]> {
  if (summaries.size === 0) return [];
  const history = await brain.history();
  const found: string[] = [];
  const gone: LoggedChange[] = [];
  // A note's history names it in every entry.
  const isLowByPath = new Map<string, boolean | undefined>();
  for (const [commit, summary] of summaries) {
    const entry = history.find(commit);
    if (!entry) continue;
    const changes = history.changesOf(entry).filter(({ path }) => isMarkdown(path));
    const isOperation = entry.op !== undefined && entry.client !== "manual";
    const named = isOperation ? changes : changes.filter(({ path }) => summary.includes(path));
    for (const change of named.slice(0, MAX_CHANGES_IN_SUMMARY)) {
      const path = history.pathNow(change.path, entry);
      const isLow = isLowByPath.getOrInsertComputed(path, () => isLowTrustAt(brain, path));
      if (isLow === undefined) gone.push(change);
      else if (isLow) found.push(path);
    }
  }
  if (gone.length === 0) return found;

  const { readVersions } = await import("../../store/history/summary.ts");
  const versions = await readVersions(brain.git, gone);
  for (const { path, before, after } of gone) {
    const bytes = versions.get(after ?? before ?? "");
    if (bytes && isLowTrust(path, decode(bytes))) found.push(path);
  }
  return found;
}

/**
 * Records, for an agent, every low-trust note that the reply shows. `known` is what the caller has named itself: to be
 * told such a name again is to learn nothing.
 */
export async function markReader(
  { brain, caller }: Context,
  session: string | undefined,
  reply: object,
  known: unknown,
): Promise<void> {
  if (caller.kind === "user") return;
  const findings: Findings = { described: new Map(), texts: new Set(), summaries: new Map() };
  collect(reply, findings);
  const shown = new Set([
    ...findings.described.keys().filter((path) => findings.described.get(path)),
    ...namedInTexts(brain, findings, JSON.stringify(known)),
    ...generatedWithLowTrust(brain, findings),
    ...await namedInSummaries(brain, findings),
  ]);
  recordInfluences(brain, caller, session, shown);
  examined.add(reply);
}

// The automatic handoff: what the last session was doing, kept on this machine for when the agent saved nothing.
import { namesIn } from "../../base/files.ts";
import { hashOf } from "../../base/hash.ts";
import { oneLine } from "../../base/text.ts";
import type { Project } from "../../change/caller.ts";
import { loadScanner, redact, redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { HookCall } from "./call.ts";
import {
  folderIn,
  isExpired,
  KEPT_MS,
  readRecord,
  textOrNone,
  textsOf,
  writableFolder,
  writeRecord,
} from "./state_files.ts";

const MAX_REQUEST_LENGTH = 500;
/** A secret that begins in the kept part of a request may run on for this long, as a private key does. */
const SCANNED_LENGTH = 8_000;
const OTHER_BRANCH_REQUEST_LENGTH = 80;
const MAX_FILES_LENGTH = 700;
const MAX_BRANCH_LENGTH = 200;

export interface AutomaticHandoff {
  /** When the session last stopped. */
  time: string;
  /** When its last request or edit came. */
  activeAt: number;
  branch?: string;
  request?: string;
  files: string[];
}

/** All of a prompt that is ever written down: its start, with each secret taken out. */
export async function keptRequest({ root }: Brain, prompt: string): Promise<string> {
  const scanner = await loadScanner(root);
  const finds = scanner.scan(prompt.slice(0, SCANNED_LENGTH), { honourAllow: false })
    .filter(({ start }) => start < MAX_REQUEST_LENGTH);
  const end = Math.max(MAX_REQUEST_LENGTH, ...finds.map((find) => find.end));
  const kept = redact(prompt.slice(0, end), finds).toWellFormed();
  // On one line, a label and a value that stood apart may look like a secret to whoever scans next.
  return redactName(oneLine(prompt.length > end ? `${kept}…` : kept, Infinity), scanner);
}

export async function keptPaths({ root }: Brain, paths: string[]): Promise<string[]> {
  const scanner = await loadScanner(root);
  return paths.map((path) => redactName(path, scanner));
}

/** How the file names of a project's handoffs begin. Without a project, the folder stands in. */
function prefixOf({ folder }: HookCall, project: Project | undefined): string {
  return `${hashOf(project ? `project:${project.name.toLowerCase()}` : folder)}.`;
}

/** A session that did nothing leaves the handoff of the one before it. */
export async function writeHandoff(call: HookCall): Promise<void> {
  const { brain, session: { request, edited, activeAt } } = call;
  if (request === undefined && edited.length === 0) return;
  const project = await call.project;
  const [branch] = project?.branch ? await keptPaths(brain, [project.branch]) : [];
  const handoff: AutomaticHandoff = { time: brain.now().toISOString(), activeAt, branch, request, files: edited };
  const name = `${prefixOf(call, project)}${hashOf(branch ?? "")}.json`;
  writeRecord(`${writableFolder(brain.stateDir, "handoffs")}/${name}`, handoff);
}

function readHandoff(path: string, now: Date): AutomaticHandoff | undefined {
  const { time, activeAt, branch, request, files } = readRecord(path) ?? {};
  const isCurrent = typeof time === "string" && now.getTime() - Date.parse(time) <= KEPT_MS && !isExpired(path, now);
  if (!isCurrent) return undefined;
  return {
    time,
    activeAt: Number(activeAt),
    branch: textOrNone(branch),
    request: textOrNone(request),
    files: textsOf(files),
  };
}

/** This branch's, else the project's latest. */
export function latestHandoff(call: HookCall, project: Project | undefined): AutomaticHandoff | undefined {
  const folder = folderIn(call.brain.stateDir, "handoffs");
  const prefix = prefixOf(call, project);
  const handoffs = namesIn(folder).filter((name) => name.startsWith(prefix) && name.endsWith(".json"))
    .flatMap((name) => readHandoff(`${folder}/${name}`, call.brain.now()) ?? [])
    .sort((a, b) => b.activeAt - a.activeAt);
  return handoffs.find(({ branch }) => branch === project?.branch) ?? handoffs[0];
}

/** Another branch's work is only named, as `recall` does with saved handoffs. */
export function handoffLines({ time, branch, request, files }: AutomaticHandoff, here: string | undefined): string[] {
  const minute = `${time.slice(0, "0000-00-00T00:00".length).replace("T", " ")} UTC`;
  const stopped = `The last session stopped at ${minute}${branch ? `, on ${oneLine(branch, MAX_BRANCH_LENGTH)}` : ""}.`;
  if (branch !== here) {
    const about = request ? ` Its last request: ${oneLine(request, OTHER_BRANCH_REQUEST_LENGTH)}` : "";
    return ["# Automatic handoff of another branch", stopped + about];
  }
  const lines = ["# Automatic handoff", stopped];
  if (request) lines.push(`Its last request, which may be done: ${oneLine(request, 2 * MAX_REQUEST_LENGTH)}`);
  if (files.length > 0) lines.push(`Files edited, latest first: ${oneLine(files.join(", "), MAX_FILES_LENGTH)}`);
  return lines;
}

// How the hooks stand in each client's files.
import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import type { HookRule } from "../../features/hooks/schema.ts";
import { extractBrain, programWords } from "./_entry.ts";
import { HookSettings } from "./_hook_settings.ts";
import { hasOurPlugin, hookEditor } from "./_hooks.ts";
import { parseSettings, sameJson } from "./_settings_text.ts";
import { readUtf8 } from "./foreign_file.ts";
import type { Client, ForeignFile } from "./places.ts";

export interface InstalledHooks {
  isOtherCopy: boolean;
  /** The brain that they name. */
  brain?: string;
  /** Only for a client that records the user's approvals: whether one is missing. */
  awaitsApproval?: boolean;
}

export function usesPlugin({ rule, hooksFile }: Client): boolean {
  if (!rule.hooks?.plugins || !hooksFile) return false;
  try {
    return hasOurPlugin(rule.hooks, readUtf8(hooksFile.target) ?? "");
  } catch (error) {
    // The client cannot read such a file either. The check of the hooks names the fault.
    if (error instanceof Problem) return false;
    throw error;
  }
}

/** Codex keys each approval by the file, the event in snake case, and the places of the group and the handler. */
function awaitsApproval(client: Client, rule: HookRule, hooksFile: ForeignFile, text: string): boolean | undefined {
  if (!rule.trust?.approvals) return undefined;
  let approvals: unknown = parseSettings(readUtf8(client.file.target) ?? "", client.rule.format);
  for (const key of rule.trust.approvals) approvals = isMapping(approvals) ? approvals[key] : undefined;
  const approved = Object.entries(isMapping(approvals) ? approvals : {})
    .filter(([, state]) => isMapping(state) && state.trusted_hash !== undefined)
    .map(([key]) => key.replaceAll("\\", "/"));
  return new HookSettings(rule).ours(text).some(({ event, path: [, , group, , handler] }) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return ![hooksFile.path, hooksFile.target].some((file) => approved.includes(`${file}:${name}:${group}:${handler}`));
  });
}

/** Undefined when the client's files have none of ours. Throws when they cannot be read. */
export function installedHooks(client: Client, executable: string): InstalledHooks | undefined {
  const { rule: { hooks: rule }, hooksFile } = client;
  if (!rule || !hooksFile) return undefined;
  const text = readUtf8(hooksFile.target) ?? "";
  const words = hookEditor(rule).wordsIn(text);
  if (!words) return undefined;
  const { brain, rest } = extractBrain(words);
  const program = rest.slice(0, rest.indexOf("hook"));
  const isThisCopy = sameJson(program, programWords(executable)) || sameJson(program, ["cabecao"]);
  return { isOtherCopy: !isThisCopy, brain, awaitsApproval: awaitsApproval(client, rule, hooksFile, text) };
}

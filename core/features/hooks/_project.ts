// Asking git for the project would take a fifth of a prompt's time, so the answer is kept while git's files are as they
// were.
import { hashOf } from "../../base/hash.ts";
import { isMapping } from "../../base/json.ts";
import type { Project } from "../../change/caller.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { HookHost } from "./call.ts";
import type { Moment } from "./schema.ts";
import { folderIn, readRecord, textOrNone, textsOf, writableFolder, writeRecord } from "./state_files.ts";

function storedProject(stored: unknown): Project | undefined {
  if (!isMapping(stored)) return undefined;
  const { name, otherNames, root, branch } = stored;
  return { name: String(name), otherNames: textsOf(otherNames), root: String(root), branch: textOrNone(branch) };
}

/** A start and a stop always ask, since a setting may come from a file that the stamp does not cover. */
export async function projectFor(
  { stateDir }: Brain,
  { launcher }: HookHost,
  moment: Moment,
  folder: string,
): Promise<Project | undefined> {
  if (moment === "compact") return undefined;
  const name = `${hashOf(folder)}.json`;
  const stamp = await launcher.hook.repositoryStamp(folder);
  const stored = readRecord(`${folderIn(stateDir, "projects")}/${name}`);
  if (stored?.stamp === stamp && moment !== "start" && moment !== "stop") return storedProject(stored.project);
  const project = await launcher.project.find([folder], "any_folder");
  writeRecord(`${writableFolder(stateDir, "projects")}/${name}`, { stamp, project });
  return project;
}

import { type ProblemJson, toProblem } from "../../base/problem.ts";

/** What happened to one file. */
export interface FileChange {
  path: string;
  action: "added" | "updated" | "unchanged" | "removed" | "absent" | "failed";
  backup?: string;
  error?: ProblemJson;
}

export function failedChange(path: string, error: unknown): FileChange {
  return { path, action: "failed", error: toProblem(error).toJSON() };
}

/** One file that cannot be edited never stops the others. */
export async function tryChange(path: string, edit: () => Promise<Omit<FileChange, "path">>): Promise<FileChange> {
  try {
    return { path, ...await edit() };
  } catch (error) {
    return failedChange(path, error);
  }
}

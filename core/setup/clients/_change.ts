import { type ProblemJson, toProblem } from "../../base/problem.ts";

/** What happened to one file. */
export interface FileChange {
  path: string;
  action: "added" | "updated" | "unchanged" | "removed" | "absent" | "failed";
  backup?: string;
  error?: ProblemJson;
}

/** One file that cannot be edited never stops the others. */
export async function tryChange(path: string, edit: () => Promise<Omit<FileChange, "path">>): Promise<FileChange> {
  try {
    return { path, ...await edit() };
  } catch (error) {
    return { path, action: "failed", error: toProblem(error).toJSON() };
  }
}

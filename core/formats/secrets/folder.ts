// Scans files where they lie, in a brain or in any other folder.
import { parentOf, statOf } from "../../base/files.ts";
import { errorMessage, Problem } from "../../base/problem.ts";
import type { Scanner, SecretFind } from "./mod.ts";

export interface ScanTarget {
  /** A real, absolute path to a file or a folder. */
  path: string;
  /** What the report calls it. Empty for a folder given alone, whose files go by their paths inside it. */
  shown: string;
  /** The folder whose own rules apply. */
  root: string;
}

export interface ReportedSecret {
  path: string;
  line: number;
  column: number;
  rule: string;
  /** Set when the secret is in the file's name, or in a commit's message, and not in a file's content. */
  in?: "name" | "commit_message";
  /** The first commit that holds it. */
  commit?: string;
}

export interface ScanReport {
  secrets: ReportedSecret[];
  files: number;
  bytes: number;
  /** Left out by design. */
  skipped: { path: string; reason: string }[];
  /** Should have been scanned and could not be, so the result is not clean. */
  unchecked: { path: string; reason: string }[];
}

/** Never committed. Every other dot-folder is scanned, since that is where editors' plugins keep their keys. */
const LOCAL_FOLDERS = new Set([".git", ".cabecao"]);

const PIECE_BYTES = 1024 * 1024;

export function emptyReport(): ScanReport {
  return { secrets: [], files: 0, bytes: 0, skipped: [], unchecked: [] };
}

export function joinShown(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

function statTarget({ path, shown }: ScanTarget): Deno.FileInfo {
  const entry = statOf(path);
  if (!entry) throw new Problem("not_found", `There is nothing at ${shown || path}.`, "Name a file or a folder.");
  return entry;
}

/** The folder that a target is, or is in. */
export function folderOf(target: ScanTarget): string {
  return statTarget(target).isDirectory ? target.path : parentOf(target.path);
}

/** Scans a file of the user's a piece at a time. `name` is what the report calls it. */
export function scanOnDisk(scanner: Scanner, path: string, name: string): { finds: SecretFind[]; size: number } {
  using file = Deno.openSync(path);
  const expectedSize = file.statSync().size;
  const scan = scanner.open({ honourAllow: true, path: name });
  let size = 0;
  while (true) {
    const bytesLeft = Math.max(1, expectedSize - size);
    const piece = new Uint8Array(size > expectedSize ? PIECE_BYTES : Math.min(PIECE_BYTES, bytesLeft));
    const count = file.readSync(piece);
    if (!count) return { finds: scan.end(), size };
    scan.write(piece.subarray(0, count));
    size += count;
  }
}

/** Adds to `report` what is in the target's files now. */
export function scanFiles(target: ScanTarget, scanner: Scanner, report: ScanReport): void {
  function visit(path: string, shown: string, entry: Omit<Deno.DirEntry, "name">): void {
    try {
      if (entry.isDirectory) visitFolder(path, shown);
      else if (entry.isFile) scanFile(path, shown);
      else report.skipped.push({ path: shown, reason: entry.isSymlink ? "symbolic link" : "not a regular file" });
    } catch (error) {
      if (error instanceof Problem) throw error;
      const reason = errorMessage(error).replace(/ \(os error.*/s, "");
      report.unchecked.push({ path: shown || ".", reason });
    }
  }

  function visitFolder(path: string, shown: string): void {
    for (const entry of [...Deno.readDirSync(path)].sort((a, b) => a.name < b.name ? -1 : 1)) {
      const inner = joinShown(shown, entry.name);
      if (entry.name === "node_modules") report.skipped.push({ path: inner, reason: "installed packages" });
      else if (!LOCAL_FOLDERS.has(entry.name)) visit(`${path}/${entry.name}`, inner, entry);
    }
  }

  function scanFile(path: string, shown: string): void {
    for (const { rule, column } of scanner.scan(shown, { honourAllow: false })) {
      report.secrets.push({ path: shown, line: 1, column, rule, in: "name" });
    }
    const { finds, size } = scanOnDisk(scanner, path, shown);
    for (const { line, column, rule } of finds) {
      report.secrets.push({ path: shown, line, column, rule });
    }
    report.files++;
    report.bytes += size;
  }

  visit(target.path, target.shown, statTarget(target));
}

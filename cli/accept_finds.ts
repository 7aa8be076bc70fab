// `scan --allow`: the user goes through the finds, and those that are no secrets are recorded.
import { statOf } from "../core/base/files.ts";
import { Problem } from "../core/base/problem.ts";
import { ACCEPTED_FILE, readAccepted, withAccepted } from "../core/formats/secrets/accepted.ts";
import { type FileScanOptions, type FoundValue, redactName, type Scanner } from "../core/formats/secrets/mod.ts";
import type { Cli } from "./command.ts";

/** A scanner that also keeps each distinct value that it finds in a file's content. */
export function collecting(scanner: Scanner, values: Map<string, FoundValue>): Scanner {
  function withCollector(options: FileScanOptions): FileScanOptions {
    function onFind(found: FoundValue): void {
      options.onFind?.(found);
      values.getOrInsert(found.value, found);
    }
    return { ...options, onFind };
  }
  return {
    scan: scanner.scan,
    scanBytes: (bytes, options) => scanner.scanBytes(bytes, withCollector(options)),
    open: (options) => scanner.open(withCollector(options)),
  };
}

/** Saved at once, so that an answer outlasts a closed terminal. */
function record(root: string, { value, rule }: FoundValue): void {
  const path = `${root}/${ACCEPTED_FILE}`;
  if (statOf(path)?.isFile === false) {
    throw new Problem("unsafe_path", `${ACCEPTED_FILE} is not an ordinary file.`, "Delete it, then try again.");
  }
  Deno.writeTextFileSync(path, withAccepted(readAccepted(root), value, rule));
}

/** Gives how many the user accepted, and whether they stopped before the end. */
export async function acceptFinds(
  { terminal, style }: Cli,
  root: string,
  scanner: Scanner,
  finds: FoundValue[],
): Promise<{ accepted: number; quit: boolean }> {
  let accepted = 0;
  for (const [at, found] of finds.entries()) {
    const place = `${redactName(found.path ?? "", scanner)}:${found.line}:${found.column}`;
    terminal.say(`\n${at + 1} of ${finds.length}  ${style.bold(place)}  ${style.red(found.rule)}`);
    terminal.say(`  ${found.excerpt()}`);
    const choice = await terminal.choose(["allow", "skip", "quit"], style);
    if (choice === undefined || choice === "quit") return { accepted, quit: true };
    if (choice === "skip") continue;
    record(root, found);
    accepted++;
  }
  return { accepted, quit: false };
}

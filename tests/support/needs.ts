// What a test needs that some systems lack. Where it is missing, the test is skipped, and its name says why.
//
//   Deno.test(needs("terminal", "mode asks before it loosens"), async () => { … });
//   Deno.test(needs("symlinks program:git-lfs", "…"), async () => { … });
import { findProgram } from "../../cli/launcher/machine.ts";

interface Need {
  isMet: boolean;
  words: string;
}

const POSIX = Deno.build.os !== "windows";
const ENV = { PATH: Deno.env.get("PATH") ?? "" };

const NEEDS: Record<string, Need> = {
  terminal: { isMet: POSIX, words: "a pseudo-terminal" },
  shell: { isMet: POSIX, words: "a POSIX shell" },
  symlinks: { isMet: POSIX, words: "symbolic links" },
  permissions: { isMet: POSIX, words: "POSIX file modes" },
  signals: { isMet: POSIX, words: "POSIX signals" },
  names: { isMet: POSIX, words: "file names that Windows forbids" },
  fifos: { isMet: POSIX, words: "named pipes" },
  unlinking: { isMet: POSIX, words: "removing a file that is open" },
  case: { isMet: Deno.build.os === "linux", words: "a disk that tells letter case apart" },
  linux: { isMet: Deno.build.os === "linux", words: "Linux" },
  mounts: { isMet: Deno.build.os === "linux" && Deno.uid() === 0, words: "root on Linux, to mount a disk" },
  bundle: { isMet: !Deno.env.has("CABECAO_BIN"), words: "the portable build in dist" },
  noWine: { isMet: !Deno.env.has("UNDER_WINE"), words: "a real system, not Wine" },
  /** The other way round: these drive Wine from outside. */
  wine: { isMet: Deno.env.has("WINE_IS_RUNNING"), words: "`deno task test:windows`" },
};

function needOf(key: string): Need {
  const program = key.match(/^program:(.+)/)?.[1];
  return program ? { isMet: findProgram(program, ENV) !== undefined, words: program } : NEEDS[key];
}

/** The options of `Deno.test`. `wanted` has keys of `NEEDS`, or `program:NAME`, with spaces between. */
export function needs(wanted: string, name: string): { name: string; ignore: boolean } {
  const missing = wanted.split(" ").filter(Boolean).map(needOf).filter(({ isMet }) => !isMet);
  if (missing.length === 0) return { name, ignore: false };
  return { name: `${name} (needs ${missing.map(({ words }) => words).join(" and ")})`, ignore: true };
}

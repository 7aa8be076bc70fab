// What a test needs that some systems lack. Where it is missing, the test is skipped, and its name says why.
//
//   Deno.test(needs("terminal", "mode asks before it loosens"), async () => { … });
const POSIX = Deno.build.os !== "windows";

const NEEDS = {
  terminal: { isMet: POSIX, words: "a pseudo-terminal" },
  shell: { isMet: POSIX, words: "a POSIX shell" },
  symlinks: { isMet: POSIX, words: "symbolic links" },
  permissions: { isMet: POSIX, words: "POSIX file modes" },
  signals: { isMet: POSIX, words: "POSIX signals" },
  names: { isMet: POSIX, words: "file names that Windows forbids" },
  fifos: { isMet: POSIX, words: "named pipes" },
  linux: { isMet: Deno.build.os === "linux", words: "Linux" },
  /** The other way round: these drive Wine from outside. */
  wine: { isMet: Deno.env.has("WINE_IS_RUNNING"), words: "`deno task test:windows`" },
};

/** The options of `Deno.test`. `wanted` is a key of `NEEDS`, or several with spaces between. */
export function needs(wanted: string, name: string): { name: string; ignore: boolean } {
  const missing = wanted.split(" ").map((key) => NEEDS[key]).filter(({ isMet }) => !isMet);
  if (missing.length === 0) return { name, ignore: false };
  return { name: `${name} (needs ${missing.map(({ words }) => words).join(" and ")})`, ignore: true };
}

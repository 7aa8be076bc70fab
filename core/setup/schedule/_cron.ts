import { decodeNote } from "../../formats/notes/mod.ts";
import type { SchedulerMaker } from "./_scheduler.ts";

/** Cron starts its count again each hour and each day, so only these intervals come out even. */
const EVEN_MINUTES = [1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440];

/** Cron takes a bare `%` for a line break. Escaped outside the quotes, it reaches the program the same under every cron. */
const quoted = (word: string): string => `'${word.replace(/['%]/g, "'\\$&'")}'`;

function timesOf(wanted: number): string {
  const minutes = EVEN_MINUTES.findLast((even) => even <= wanted)!;
  return minutes < 60 ? `*/${minutes} * * * *` : minutes < 1440 ? `0 */${minutes / 60} * * *` : "0 12 * * *";
}

export const cron: SchedulerMaker = (crontab, { name, command, env }) => {
  const isOurs = (line: string): boolean => line.trimEnd().endsWith(`# ${name}`);
  // Writing replaces the whole table, so one that could not be read must never pass for empty.
  const readTable = async (): Promise<string[]> => {
    const listed = await crontab.attempt(["-l"]);
    if (!listed.ok && !/no crontab|No such file/i.test(listed.stderr)) throw crontab.problem(listed);
    const text = decodeNote(listed.stdout);
    if (text === undefined) throw crontab.problem({ ...listed, stderr: "the table is not UTF-8 text" });
    return text === "" ? [] : text.replace(/\n$/, "").split("\n");
  };
  const replaceOurs = async (lines: string[]): Promise<void> => {
    const table = [...(await readTable()).filter((line) => !isOurs(line)), ...lines];
    await crontab.run(["-"], table.map((line) => `${line}\n`).join(""));
  };
  return {
    name: "cron",
    usable: () => Promise.resolve(true),
    async read() {
      const line = (await readTable()).find(isOurs);
      if (line === undefined) return undefined;
      const [, minutes, hours] = line.match(/^[#\s]*(?:\*\/(\d+)|\d+ \*\/(\d+))/) ?? [];
      return { minutes: Number(minutes ?? Number(hours ?? 24) * 60), active: !line.startsWith("#"), definition: line };
    },
    install(minutes) {
      const words = [...Object.entries(env).map(([key, value]) => `${key}=${quoted(value)}`), ...command.map(quoted)];
      return replaceOurs([`${timesOf(minutes)} ${words.join(" ")} >/dev/null 2>&1 # ${name}`]);
    },
    remove: () => replaceOurs([]),
  };
};

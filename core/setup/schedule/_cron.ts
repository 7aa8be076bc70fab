import { decodeNote } from "../../formats/notes/mod.ts";
import { MINUTES_PER_DAY, MINUTES_PER_HOUR, type SchedulerFactory } from "./_scheduler.ts";

/** Cron starts its count again each hour and each day, so only these intervals come out even. */
const EVEN_MINUTES = [1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440];
const DAILY_AT_NOON = "0 12 * * *";

/** Cron takes a bare `%` for a line break. Escaped outside the quotes, it reaches the program the same under every cron. */
function quote(word: string): string {
  return `'${word.replace(/['%]/g, "'\\$&'")}'`;
}

/** The five time fields for the longest even interval that is no longer than the one wanted. */
function cronExpression(wantedMinutes: number): string {
  const minutes = EVEN_MINUTES.findLast((even) => even <= wantedMinutes) ?? EVEN_MINUTES[0];
  if (minutes < MINUTES_PER_HOUR) return `*/${minutes} * * * *`;
  if (minutes < MINUTES_PER_DAY) return `0 */${minutes / MINUTES_PER_HOUR} * * *`;
  return DAILY_AT_NOON;
}

/** The reverse of `cronExpression`, for a line that may be commented out. */
function intervalOf(line: string): number {
  const [, minutes, hours] = line.match(/^[#\s]*(?:\*\/(\d+)|\d+ \*\/(\d+))/) ?? [];
  if (minutes) return Number(minutes);
  return hours ? Number(hours) * MINUTES_PER_HOUR : MINUTES_PER_DAY;
}

export const cron: SchedulerFactory = (crontab, { name, command, env }) => {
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
    const table = await readTable();
    const others = table.filter((line) => !isOurs(line));
    await crontab.run(["-"], [...others, ...lines].map((line) => `${line}\n`).join(""));
  };
  return {
    name: "cron",
    usable: () => Promise.resolve(true),
    async read() {
      const table = await readTable();
      const line = table.find(isOurs);
      if (line === undefined) return undefined;
      return { minutes: intervalOf(line), active: !line.startsWith("#"), definition: line };
    },
    install(minutes) {
      const assignments = Object.entries(env).map(([key, value]) => `${key}=${quote(value)}`);
      const commandLine = [...assignments, ...command.map(quote)].join(" ");
      return replaceOurs([`${cronExpression(minutes)} ${commandLine} >/dev/null 2>&1 # ${name}`]);
    },
    remove: () => replaceOurs([]),
  };
};

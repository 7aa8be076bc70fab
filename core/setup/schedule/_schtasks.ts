import { Problem } from "../../base/problem.ts";
import { MINUTES_PER_DAY, MINUTES_PER_HOUR, type SchedulerFactory } from "./_scheduler.ts";

const MAX_COMMAND_LENGTH = 261;

function quote(word: string): string {
  if (/^[\w-]+$/.test(word)) return word;
  // A backslash before the closing quote would escape it.
  return `"${word.replace(/\\$/, "\\\\")}"`;
}

/** A daily task has no repetition interval. */
function intervalOf(xml: string): number {
  const [, hours = "0", minutes = "0"] = xml.match(/<Interval>PT(?:(\d+)H)?(?:(\d+)M)?/) ?? [];
  const total = Number(hours) * MINUTES_PER_HOUR + Number(minutes);
  return total > 0 ? total : MINUTES_PER_DAY;
}

export const schtasks: SchedulerFactory = (program, { name, command }) => ({
  name: "schtasks",
  usable: () => Promise.resolve(true),
  async read() {
    const { ok, text } = await program.attempt(["/query", "/tn", name, "/xml"]);
    if (!ok) return undefined;
    return { minutes: intervalOf(text), active: !text.includes("<Enabled>false"), definition: text };
  },
  async install(minutes) {
    const line = command.map(quote).join(" ");
    if (line.length > MAX_COMMAND_LENGTH) {
      throw new Problem(
        "too_large",
        `Task Scheduler takes a command of up to ${MAX_COMMAND_LENGTH} characters, and this one has ${line.length}.`,
        "Move cabecao or the brain to a shorter path.",
      );
    }
    const every = minutes < MINUTES_PER_DAY ? ["/sc", "minute", "/mo", String(minutes)] : ["/sc", "daily"];
    await program.run(["/create", ...every, "/tn", name, "/tr", line, "/f"]);
  },
  remove: () => program.run(["/delete", "/tn", name, "/f"]),
});

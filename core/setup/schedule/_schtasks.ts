import { Problem } from "../../base/problem.ts";
import type { SchedulerMaker } from "./_scheduler.ts";

const MAX_COMMAND = 261;
const DAY = 1440;

export const schtasks: SchedulerMaker = (program, { name, command }) => ({
  name: "schtasks",
  usable: () => Promise.resolve(true),
  async read() {
    const { ok, text } = await program.attempt(["/query", "/tn", name, "/xml"]);
    if (!ok) return undefined;
    const [, hours = 0, minutes = 0] = text.match(/<Interval>PT(?:(\d+)H)?(?:(\d+)M)?/) ?? [];
    return {
      minutes: Number(hours) * 60 + Number(minutes) || DAY,
      active: !text.includes("<Enabled>false"),
      definition: text,
    };
  },
  async install(minutes) {
    // A backslash before the closing quote would escape it.
    const line = command.map((word) => /^[\w-]+$/.test(word) ? word : `"${word.replace(/\\$/, "\\\\")}"`).join(" ");
    if (line.length > MAX_COMMAND) {
      throw new Problem(
        "too_large",
        `Task Scheduler takes a command of up to ${MAX_COMMAND} characters, and this one has ${line.length}.`,
        "Move cabecao or the brain to a shorter path.",
      );
    }
    const every = minutes < DAY ? ["/sc", "minute", "/mo", String(minutes)] : ["/sc", "daily"];
    await program.run(["/create", ...every, "/tn", name, "/tr", line, "/f"]);
  },
  remove: () => program.run(["/delete", "/tn", name, "/f"]),
});

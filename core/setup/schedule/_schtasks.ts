import { parentOf, removeAll } from "../../base/files.ts";
import { escapeXml, MINUTES_PER_DAY, MINUTES_PER_HOUR, type SchedulerFactory } from "./_scheduler.ts";

/** Gives the program a console with no window. Otherwise one would flash up at each run. */
const HEADLESS = { program: "%SystemRoot%\\System32\\conhost.exe", flag: "--headless" };

function quote(word: string): string {
  if (/^[\w-]+$/.test(word)) return word;
  // A backslash before the closing quote would escape it.
  return `"${word.replace(/\\$/, "\\\\")}"`;
}

/** A daily task has no repetition interval, or one in days. */
function intervalOf(xml: string): number {
  const [, hours = "0", minutes = "0"] = xml.match(/<Interval>PT(?:(\d+)H)?(?:(\d+)M)?/) ?? [];
  const total = Number(hours) * MINUTES_PER_HOUR + Number(minutes);
  return total > 0 ? total : MINUTES_PER_DAY;
}

/** Only a task that is made from XML can be told to run on battery. */
function taskXml(command: string[], minutes: number): string {
  return [
    '<?xml version="1.0" encoding="UTF-16"?>',
    '<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">',
    "  <Triggers><TimeTrigger>",
    "    <StartBoundary>2020-01-01T00:00:00</StartBoundary>",
    `    <Repetition><Interval>PT${minutes}M</Interval></Repetition>`,
    "  </TimeTrigger></Triggers>",
    "  <Settings>",
    "    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>",
    "    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>",
    "    <StartWhenAvailable>true</StartWhenAvailable>",
    "  </Settings>",
    "  <Actions><Exec>",
    `    <Command>${HEADLESS.program}</Command>`,
    `    <Arguments>${escapeXml([HEADLESS.flag, ...command].map(quote).join(" "))}</Arguments>`,
    "  </Exec></Actions>",
    "</Task>",
  ].join("\r\n");
}

/** Little-endian, as on every machine that runs Windows, with a byte order mark. */
function utf16(text: string): Uint8Array {
  const units = `\uFEFF${text}`.split("").map((unit) => unit.charCodeAt(0));
  return new Uint8Array(Uint16Array.from(units).buffer);
}

export const schtasks: SchedulerFactory = (program, { name, command, draft }) => ({
  name: "schtasks",
  usable: () => Promise.resolve(true),
  async read() {
    const { ok, text } = await program.attempt(["/query", "/tn", name, "/xml"]);
    if (!ok || text.trim() === "") return undefined;
    return { minutes: intervalOf(text), active: !text.includes("<Enabled>false"), definition: text };
  },
  async install(minutes) {
    Deno.mkdirSync(parentOf(draft), { recursive: true });
    Deno.writeFileSync(draft, utf16(taskXml(command, minutes)));
    try {
      await program.run(["/create", "/tn", name, "/xml", draft, "/f"]);
    } finally {
      removeAll(draft);
    }
  },
  remove: () => program.run(["/delete", "/tn", name, "/f"]),
});

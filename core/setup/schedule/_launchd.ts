import { readText, removeAll } from "../../base/files.ts";
import { type SchedulerMaker, writeJobFile } from "./_scheduler.ts";

const string = (text: string): string =>
  `<string>${text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`)}</string>`;

export const launchd: SchedulerMaker = (launchctl, { name, plist, command, env }, { uid }) => {
  const target = `gui/${uid}/${name}`;
  return {
    name: "launchd",
    usable: () => Promise.resolve(true),
    async read() {
      const definition = readText(plist);
      if (definition === undefined) return undefined;
      const minutes = Number(definition.match(/StartInterval<\/key>\s*<integer>(\d+)/)?.[1]) / 60;
      return { minutes, active: (await launchctl.attempt(["print", target])).ok, definition };
    },
    async install(minutes) {
      await launchctl.attempt(["bootout", target]);
      writeJobFile(plist, [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
        '<plist version="1.0"><dict>',
        `  <key>Label</key>${string(name)}`,
        `  <key>ProgramArguments</key><array>${command.map(string).join("")}</array>`,
        "  <key>EnvironmentVariables</key><dict>",
        ...Object.entries(env).map(([key, value]) => `    <key>${key}</key>${string(value)}`),
        "  </dict>",
        `  <key>StartInterval</key><integer>${minutes * 60}</integer>`,
        "  <key>ProcessType</key><string>Background</string>",
        "  <key>AbandonProcessGroup</key><true/>",
        "</dict></plist>",
      ]);
      await launchctl.run(["bootstrap", `gui/${uid}`, plist]);
    },
    async remove() {
      await launchctl.attempt(["bootout", target]);
      removeAll(plist);
    },
  };
};

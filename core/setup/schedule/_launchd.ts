import { readText, removeAll } from "../../base/files.ts";
import { escapeXml, type SchedulerFactory, writeJobFile } from "./_scheduler.ts";

function plistString(text: string): string {
  return `<string>${escapeXml(text)}</string>`;
}

export const launchd: SchedulerFactory = (launchctl, { name, plist, command, env }, { uid }) => {
  const target = `gui/${uid}/${name}`;
  return {
    name: "launchd",
    usable: () => Promise.resolve(true),
    async read() {
      const definition = readText(plist);
      if (definition === undefined) return undefined;
      const seconds = Number(definition.match(/StartInterval<\/key>\s*<integer>(\d+)/)?.[1]);
      const { ok: active } = await launchctl.attempt(["print", target]);
      return { minutes: seconds / 60, active, definition };
    },
    async install(minutes) {
      // Fails, harmlessly, when no earlier job is loaded.
      await launchctl.attempt(["bootout", target]);
      writeJobFile(plist, [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
        '<plist version="1.0"><dict>',
        `  <key>Label</key>${plistString(name)}`,
        `  <key>ProgramArguments</key><array>${command.map(plistString).join("")}</array>`,
        "  <key>EnvironmentVariables</key><dict>",
        ...Object.entries(env).map(([key, value]) => `    <key>${key}</key>${plistString(value)}`),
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

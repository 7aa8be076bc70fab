import { readText, removeAll } from "../../base/files.ts";
import { type SchedulerFactory, writeJobFile } from "./_scheduler.ts";

function quote(word: string): string {
  const escaped = word.replace(/["\\]/g, "\\$&").replaceAll("%", "%%");
  return `"${escaped}"`;
}

/** systemd expands variables in the arguments, but not in the program. */
function commandLine([program, ...args]: string[]): string {
  const escapedArgs = args.map((word) => word.replaceAll("$", () => "$$"));
  return [program, ...escapedArgs].map(quote).join(" ");
}

export const systemd: SchedulerFactory = (systemctl, { name, service, timer, command, env }) => ({
  name: "systemd",
  // Containers, WSL and some servers have the program, and no manager for it to talk to.
  async usable() {
    const { ok } = await systemctl.attempt(["--user", "show-environment"]);
    return ok;
  },
  async read() {
    const text = readText(timer);
    if (text === undefined) return undefined;
    const minutes = Number(text.match(/^OnUnitActiveSec=(\d+)min/m)?.[1]);
    const { ok: active } = await systemctl.attempt(["--user", "is-active", `${name}.timer`]);
    return { minutes, active, definition: readText(service) ?? "" };
  },
  async install(minutes) {
    writeJobFile(service, [
      "[Unit]\nDescription=Sync a cabecao brain\n\n[Service]\nType=oneshot",
      // Git's own clean-up may go on after the sync.
      "KillMode=process",
      ...Object.entries(env).map(([key, value]) => `Environment=${quote(`${key}=${value}`)}`),
      `ExecStart=${commandLine(command)}`,
    ]);
    writeJobFile(timer, [
      "[Unit]\nDescription=Sync a cabecao brain now and then\n\n[Timer]\nOnActiveSec=1min",
      `OnUnitActiveSec=${minutes}min`,
      "\n[Install]\nWantedBy=timers.target",
    ]);
    await systemctl.run(["--user", "daemon-reload"]);
    await systemctl.run(["--user", "enable", "--now", `${name}.timer`]);
  },
  async remove() {
    await systemctl.attempt(["--user", "disable", "--now", `${name}.timer`]);
    removeAll(timer);
    removeAll(service);
    await systemctl.attempt(["--user", "daemon-reload"]);
  },
});

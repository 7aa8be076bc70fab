import { readText, removeAll } from "../../base/files.ts";
import { type SchedulerMaker, writeJobFile } from "./_scheduler.ts";

const quoted = (word: string): string => `"${word.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;

export const systemd: SchedulerMaker = (systemctl, { name, service, timer, command: [program, ...args], env }) => ({
  name: "systemd",
  // Containers, WSL and some servers have the program, and no manager for it to talk to.
  usable: async () => (await systemctl.attempt(["--user", "show-environment"])).ok,
  async read() {
    const text = readText(timer);
    if (text === undefined) return undefined;
    return {
      minutes: Number(text.match(/^OnUnitActiveSec=(\d+)min/m)?.[1]),
      active: (await systemctl.attempt(["--user", "is-active", `${name}.timer`])).ok,
      definition: readText(service) ?? "",
    };
  },
  async install(minutes) {
    writeJobFile(service, [
      "[Unit]\nDescription=Sync a cabecao brain\n\n[Service]\nType=oneshot",
      // Git's own clean-up may go on after the sync.
      "KillMode=process",
      ...Object.entries(env).map(([key, value]) => `Environment=${quoted(`${key}=${value}`)}`),
      // Variables are expanded in the arguments, but not in the program.
      `ExecStart=${[program, ...args.map((word) => word.replaceAll("$", "$$$$"))].map(quoted).join(" ")}`,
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
    [timer, service].forEach(removeAll);
    await systemctl.attempt(["--user", "daemon-reload"]);
  },
});

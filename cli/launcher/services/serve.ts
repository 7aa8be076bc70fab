import { parentOf } from "../../../core/base/files.ts";
import { Problem } from "../../../core/base/problem.ts";
import { parseAddress } from "../../../mcp/http/service/address.ts";
import type { ServeConfig } from "../../../mcp/http/service/config.ts";
import { readServeConfig } from "../../../mcp/http/service/read_config.ts";
import { Args } from "../../args.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath } from "../machine.ts";

const STOP_SIGNALS: Deno.Signal[] = ["SIGINT", Deno.build.os === "windows" ? "SIGBREAK" : "SIGTERM"];

/** The file is read once, so that the sandbox and the server cannot disagree about it. */
let config: ServeConfig | undefined;

function readConfig({ command, args, host }: Launch): ServeConfig {
  const [key, usage] = command === "serve" ? ["config", "--config FILE"] : ["file", "check FILE"];
  const [named, flag] = [key, "listen"].map((name) => new Args(args).text(name));
  if (!named) throw new Problem("usage", "The file of users is needed.", `Run \`cabecao serve ${usage}\`.`);
  const listen = flag === undefined ? undefined : parseAddress(flag);
  if (flag !== undefined && !listen) throw new Problem("usage", "--listen takes HOST:PORT.", "Try 127.0.0.1:2020.");
  const file = absolutePath(named, host);
  const locate = (folder: string): string => absolutePath(folder, { home: host.home, cwd: parentOf(file) });
  return { ...readServeConfig(file, { env: host.env, locate }), ...listen && { listen } };
}

export default {
  config(launch: Launch): ServeConfig {
    return config ??= readConfig(launch);
  },

  untilStopped(_launch: Launch): Promise<void> {
    return new Promise((resolve) => {
      const stop = (): void => {
        for (const signal of STOP_SIGNALS) Deno.removeSignalListener(signal, stop);
        resolve();
      };
      for (const signal of STOP_SIGNALS) Deno.addSignalListener(signal, stop);
    });
  },
} satisfies Service<"serve">;

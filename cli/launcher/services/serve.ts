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

/** `serve` takes the file as a flag, and `serve check` as an argument. */
function configFile({ command, args, host }: Launch): string {
  const isServer = command === "serve";
  const named = new Args(args).text(isServer ? "config" : "file");
  if (named) return absolutePath(named, host);
  const usage = isServer ? "--config FILE" : "check FILE";
  throw new Problem("usage", "The file of users is needed.", `Run \`cabecao serve ${usage}\`.`);
}

function listenFlag({ args }: Launch): ServeConfig["listen"] | undefined {
  const flag = new Args(args).text("listen");
  if (flag === undefined) return undefined;
  const address = parseAddress(flag);
  if (address) return address;
  throw new Problem("usage", "--listen takes HOST:PORT.", "Try 127.0.0.1:2020.");
}

function readConfig(launch: Launch): ServeConfig {
  const { env, home, configDir } = launch.host;
  const file = configFile(launch);
  const listen = listenFlag(launch);
  const locate = (folder: string): string => absolutePath(folder, { home, cwd: parentOf(file) });
  const defaultStateDir = absolutePath(`${configDir}/serve`, launch.host);
  const fromFile = readServeConfig(file, { env, locate, defaultStateDir });
  return { ...fromFile, listen: listen ?? fromFile.listen };
}

export default {
  config(launch: Launch): ServeConfig {
    config ??= readConfig(launch);
    return config;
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

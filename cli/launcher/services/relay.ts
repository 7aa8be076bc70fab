import { Args } from "../../args.ts";
import type { Service } from "../../door.ts";
import { relayStdio } from "../agent/relay.ts";
import type { Launch } from "../launch.ts";

export default {
  connect: ({ args }: Launch): Promise<void> =>
    relayStdio(new Args(args).text("consolidation")?.replace(/\W/g, "") ?? ""),
} satisfies Service<"relay">;

import { Args } from "../../args.ts";
import type { Service } from "../../door.ts";
import { relayStdio } from "../agent/relay.ts";
import type { Launch } from "../launch.ts";

export default {
  connect({ args }: Launch): Promise<void> {
    const id = new Args(args).text("consolidation") ?? "";
    // The id becomes part of a path.
    return relayStdio(id.replace(/\W/g, ""));
  },
} satisfies Service<"relay">;

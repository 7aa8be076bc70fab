import { statOf } from "../../../core/base/files.ts";
import { Args } from "../../args.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { absolutePath } from "../machine.ts";

export default {
  folder({ args, host, identity }: Launch): string | undefined {
    const name = new Args(args).text("model");
    if (!name || identity.kind !== "user") return undefined;
    const path = absolutePath(name, host);
    return statOf(path)?.isDirectory ? path : undefined;
  },

  /** A company's proxy signs with an authority that only the system knows. The runtime reads this at its first request. */
  trustSystemCertificates({ host }: Launch): void {
    if (!host.env.DENO_TLS_CA_STORE) Deno.env.set("DENO_TLS_CA_STORE", "mozilla,system");
  },
} satisfies Service<"models">;

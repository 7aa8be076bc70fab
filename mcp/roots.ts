// @ts-types="@modelcontextprotocol/sdk/server"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { warn } from "../core/base/warn.ts";
import { pathOfUrl } from "../core/base/files.ts";

const ANSWER_WAIT_MS = 2_000;
const MAX_ROOTS = 20;

/** The folders that a client says it works in. They are asked for once, and again when the client says they changed. */
export class ClientRoots {
  #folders?: Promise<string[]>;

  constructor(private readonly server: Server) {
    server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
      this.#folders = undefined;
    });
  }

  /** Empty for a client that has none, or does not answer. */
  folders(): Promise<string[]> {
    this.#folders ??= this.#ask();
    return this.#folders;
  }

  async #ask(): Promise<string[]> {
    if (!this.server.getClientCapabilities()?.roots) return [];
    try {
      const { roots } = await this.server.listRoots(undefined, { timeout: ANSWER_WAIT_MS });
      return roots.slice(0, MAX_ROOTS).map(({ uri }) => pathOfUrl(uri));
    } catch (error) {
      warn("The client did not say which folders it works in, so the server's own folder is used", error);
      return [];
    }
  }
}

// For commands that take any path on the machine, which may lie in a brain or have one below it.
import { parentOf, statOf } from "../core/base/files.ts";
import { CONFIG_FILE } from "../core/formats/paths/layout.ts";
import { Brain } from "../core/store/brain/brain.ts";
import type { Hiding } from "../core/store/hiding/hiding.ts";
import type { Cli } from "./command.ts";

interface Enclosing {
  root: string;
  hiding: Hiding;
}

/** The grant `enclosing_brains` opens each brain that hides anything, so one that the sandbox refuses hides nothing. */
function isBrain(folder: string): boolean {
  try {
    return statOf(`${folder}/${CONFIG_FILE}`) !== undefined;
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) return false;
    throw error;
  }
}

/** Tells by real, absolute paths what the brains on this machine hide from the caller. */
export class HiddenFiles {
  readonly #byFolder = new Map<string, Enclosing[]>();

  constructor(private readonly cli: Pick<Cli, "caller" | "host">) {}

  hides(path: string): boolean {
    const slashed = path.replaceAll("\\", "/");
    return this.#around(parentOf(slashed)).some(({ root, hiding }) => hiding.hides(slashed.slice(root.length + 1)));
  }

  /** Whether the path lies in a brain that hides anything. */
  isGuarded(path: string): boolean {
    return this.#around(parentOf(path.replaceAll("\\", "/"))).length > 0;
  }

  #around(folder: string): Enclosing[] {
    if (folder === "" || this.cli.caller.kind === "user") return [];
    return this.#byFolder.getOrInsertComputed(folder, () => {
      const above = this.#around(parentOf(folder));
      const hiding = isBrain(folder) ? new Brain(folder, this.cli.host).hiding : undefined;
      return hiding && !hiding.isEmpty ? [...above, { root: folder, hiding }] : above;
    });
  }
}

import { fileURLToPath } from "node:url";
import { ROOT } from "./_bake.ts";

export const WINDOWS: boolean = Deno.build.os === "windows";
export const DIST: string = fileURLToPath(new URL("dist", ROOT));
export const DESCRIPTION = "A second brain in Markdown and git, shared by you and your AI agents.";

export function scratchFolder(): { path: string } & Disposable {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-build-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** Prints what a script's work gives, or why it failed, with no stack trace. */
export async function report(work: () => Promise<string>): Promise<void> {
  try {
    console.log(await work());
  } catch (error) {
    console.error((error as Error).message);
    Deno.exit(1);
  }
}

// What the build and release scripts share.
import { fileURLToPath } from "node:url";
import { ROOT } from "./_bake.ts";

export const WINDOWS: boolean = Deno.build.os === "windows";
export const DIST: string = fileURLToPath(new URL("dist", ROOT));
export const DESCRIPTION = "A second brain in Markdown and git, shared by you and your AI agents.";

export function scratchFolder(): { path: string } & Disposable {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-build-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Prints what a script's work gives, or why it failed, with no stack trace. */
export async function report(work: () => Promise<string>): Promise<void> {
  try {
    console.log(await work());
  } catch (error) {
    console.error(messageOf(error));
    Deno.exit(1);
  }
}

// Where this program's own code lies: in a compiled executable, in the portable bundle, or in a checkout.
import { pathOfUrl } from "../../core/base/files.ts";
import { THREAD_SOURCES } from "../../core/base/thread.ts";

const WINDOWS = Deno.build.os === "windows";

export interface CodeLocation {
  /** The program that starts this cabecao again. */
  executable: string;
  /** The URL of the worker's script. */
  worker: string;
  /** The URL of each second thread's script, by name. */
  threads: Map<string, string>;
  /** The folders from which a worker loads code as it goes. */
  readable: string[];
  /** The variables that packages read as they run. */
  variables: string[];
}

function scriptAt(stem: string, mainUrl: string): string {
  return Deno.realPathSync(new URL(WINDOWS ? `${stem}.cmd` : stem, mainUrl));
}

function inBundle(mainUrl: string): CodeLocation {
  const assets = new URL("assets/", mainUrl);
  const { standalone } = Deno.build;
  return {
    executable: standalone ? Deno.execPath() : scriptAt("../cabecao", mainUrl),
    worker: new URL("cli/worker.js", mainUrl).href,
    threads: new Map(Object.keys(THREAD_SOURCES).map((name) => [name, new URL(`${name}_worker.js`, assets).href])),
    // A compiled executable holds its modules, but the model's runtime is read as a file.
    readable: [pathOfUrl(standalone ? assets : new URL("./", mainUrl))],
    variables: [],
  };
}

function inCheckout(mainUrl: string): CodeLocation {
  const modelRuntime = new URL("./", import.meta.resolve("onnxruntime-web"));
  return {
    executable: scriptAt("scripts/cabecao", mainUrl),
    worker: new URL("cli/worker.ts", mainUrl).href,
    threads: new Map(Object.entries(THREAD_SOURCES).map(([name, source]) => [name, new URL(source, mainUrl).href])),
    readable: [new URL("./", mainUrl), modelRuntime].map(pathOfUrl),
    // `yaml` reads these in its Node build. The bundle has its browser build.
    variables: ["LOG_TOKENS", "LOG_STREAM"],
  };
}

export function locateCode(mainUrl: string): CodeLocation {
  return mainUrl.endsWith(".ts") ? inCheckout(mainUrl) : inBundle(mainUrl);
}

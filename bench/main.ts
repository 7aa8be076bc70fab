// `deno task bench`: cabecao beside its peers, on the same notes, in one run.
import { Command } from "commander";
import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { modulesIn } from "../core/base/modules_in.ts";
import { SUITES } from "./_suites.ts";

const FOLDER = fileURLToPath(new URL(".", import.meta.url));
/** Every other file here, but for the helpers, is a script of its own. */
const SCRIPTS = Object.keys(modulesIn(new URL(".", import.meta.url))).filter((name) => name !== "main");

async function runScript(name: string, args: string[]): Promise<void> {
  const child = new Deno.Command(Deno.execPath(), { args: ["run", "-A", `${FOLDER}${name}.ts`, ...args] }).spawn();
  const { success } = await child.status;
  if (!success) throw new Error(`bench/${name}.ts failed.`);
}

async function runAll(names: string[], options: { peers?: string; notes?: string }): Promise<void> {
  const scratch = Deno.makeTempDirSync({ prefix: "cabecao-bench-" });
  const peers = resolve(options.peers ?? `${scratch}/peers`);
  Deno.mkdirSync(peers, { recursive: true });
  const memory = Math.round(totalmem() / 2 ** 30);
  const processor = `${navigator.hardwareConcurrency} cores of ${cpus()[0]?.model}`;
  console.log(`${processor}, ${memory} GiB, ${Deno.build.target}, Deno ${Deno.version.deno}`);
  try {
    for (const name of names) {
      const started = Date.now();
      const work = SCRIPTS.includes(name)
        ? runScript(name, [])
        : SUITES[name]({ scratch, peers, notes: options.notes && resolve(options.notes) });
      // One suite's failure does not cost the others their figures.
      await work.catch((error) => {
        console.error(`\n${name} failed: ${error.message}`);
        Deno.exitCode = 1;
      });
      console.error(`\n(${name}: ${Math.round((Date.now() - started) / 1_000)} s)`);
    }
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

const known = [...Object.keys(SUITES), ...SCRIPTS];
const [first, second] = Deno.args;
// A script that is named alone gets the remaining words as its own arguments.
if (SCRIPTS.includes(first) && !known.includes(second)) {
  await runScript(first, Deno.args.slice(1));
} else {
  const program = new Command("deno task bench")
    .argument(
      "[names...]",
      `suites, all by default: ${Object.keys(SUITES).join(", ")}; or scripts: ${SCRIPTS.join(", ")}`,
    )
    .option("--notes <folder>", "measure on a copy of these notes, instead of making 10,000")
    .option("--peers <folder>", "keep the peers' installation here, and use it again")
    .parse(Deno.args, { from: "user" });
  const unknown = program.args.find((name) => !known.includes(name));
  if (unknown) program.error(`There is no bench "${unknown}". Choose from ${known.join(", ")}.`);
  await runAll(program.args.length > 0 ? program.args : Object.keys(SUITES), program.opts());
  // A server that a failed suite left open would keep this process waiting.
  Deno.exit();
}

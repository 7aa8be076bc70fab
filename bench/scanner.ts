// The secret scanner beside gitleaks and secretlint, in one run: throughput, kinds caught and false finds.
//
//   deno task build && deno run -A bench/scanner.ts [--peers DIR] [--notes DIR] [--runs N]
//
// Needs Go, npm and Node. --peers keeps the installed peers and the corpus for the next run. --notes takes another
// folder of Markdown as the corpus. Exits 1 when a target is missed.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { BIN } from "./_cabecao.ts";
import { median } from "./_measure.ts";
import { plantedSecrets } from "./_planted_secrets.ts";

const GITLEAKS = "github.com/zricethezav/gitleaks/v8@v8.30.1";
const SECRETLINT = ["secretlint@13.1.0", "@secretlint/secretlint-rule-preset-recommend@13.1.0"];
/** Their Markdown, and that of all they depend on, is the corpus. Several are about logins and databases. */
const DOCUMENTED_PACKAGES = [
  "react-scripts@5.0.1",
  "fastify@5.2.1",
  "undici@7.3.0",
  "npm@10.9.2",
  "passport@0.7.0",
  "jsonwebtoken@9.0.2",
  "mysql@2.18.1",
  "ioredis@5.4.2",
  "mongodb@6.13.0",
  "request@2.88.2",
];
const TARGETS = { speedRatio: 2, falseFindsPerThousand: 5 };

interface Tool {
  name: string;
  /** Each find, as `file name:line`. */
  scan(folder: string): string[];
}

interface Trial {
  tool: Tool;
  /** The kinds of planted secret that it did not find. */
  missed: string[];
  seconds: number[];
  finds: string[];
}

interface Row {
  name: string;
  /** In megabytes a second. */
  speed: number;
  kinds: number;
  finds: number;
  /** False finds for each thousand notes. */
  perThousand: number;
  missed: string[];
}

const { values: flags } = parseArgs({
  args: Deno.args,
  options: { peers: { type: "string" }, notes: { type: "string" }, runs: { type: "string", default: "3" } },
});
const scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-bench-" }));
const peers = resolve(flags.peers ?? join(scratch, "peers"));
const cabecao = resolve(BIN);

/** Scanners exit 1 when they find something. */
function run(program: string, args: string[], options: Deno.CommandOptions, exitCodes = [0]): string {
  const { code, stdout, stderr } = new Deno.Command(program, { args, ...options }).outputSync();
  if (!exitCodes.includes(code)) throw new Error(`${program} exited ${code}: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}

function npmInstall(folder: string, packages: string[]): string {
  const modules = join(folder, "node_modules");
  Deno.mkdirSync(folder, { recursive: true });
  const quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--legacy-peer-deps"];
  if (!existsSync(modules)) run("npm", ["install", "--prefix", folder, ...quiet, ...packages], { cwd: folder });
  return modules;
}

function place(path: string, line: number): string {
  return `${basename(path, ".md")}:${line}`;
}

function installTools(): Tool[] {
  const secretlint = join(npmInstall(peers, SECRETLINT), "secretlint/bin/secretlint.js");
  const gitleaks = join(peers, "gitleaks");
  if (!existsSync(gitleaks)) run("go", ["install", GITLEAKS], { env: { GOBIN: peers } });
  const config = join(peers, ".secretlintrc.json");
  Deno.writeTextFileSync(config, JSON.stringify({ rules: [{ id: "@secretlint/secretlint-rule-preset-recommend" }] }));
  const report = join(scratch, "report.json");
  const scanWith = (program: string, args: string[], cwd: string): string =>
    run(program, args, { cwd, env: { HOME: scratch, CABECAO_CONFIG_DIR: scratch } }, [0, 1]);
  return [{
    name: "cabecao",
    scan: (folder) =>
      JSON.parse(scanWith(cabecao, ["scan", ".", "--json"], folder)).data.secrets
        .map(({ path, line }: { path: string; line: number }) => place(path, line)),
  }, {
    name: "gitleaks",
    scan(folder): string[] {
      scanWith(gitleaks, ["dir", ".", "--no-banner", "--report-format=json", `--report-path=${report}`], folder);
      const finds: { File: string; StartLine: number }[] = JSON.parse(Deno.readTextFileSync(report));
      Deno.removeSync(report);
      return finds.map(({ File, StartLine }) => place(File, StartLine));
    },
  }, {
    name: "secretlint",
    scan(folder): string[] {
      // Its JSON format repeats every file's text, which would count against its speed.
      const lines = scanWith("node", [secretlint, "**/*.md", "--secretlintrc", config, "--format=unix"], folder);
      return [...lines.matchAll(/^(.+\.md):(\d+):\d+: /gm)].map(([, path, line]) => place(path, Number(line)));
    },
  }];
}

function* markdownIn(folder: string): Generator<string> {
  for (const { name, isDirectory, isFile } of Deno.readDirSync(folder)) {
    if (isDirectory) yield* markdownIn(join(folder, name));
    else if (isFile && /\.md$/i.test(name) && !/^licen[sc]e/i.test(name)) {
      yield Deno.readTextFileSync(join(folder, name));
    }
  }
}

function writeNotes(folder: string, notes: [name: string, text: string][]): string {
  for (const [name, text] of notes) {
    Deno.mkdirSync(dirname(join(scratch, folder, name)), { recursive: true });
    Deno.writeTextFileSync(join(scratch, folder, `${name}.md`), text);
  }
  return join(scratch, folder);
}

/** The finds that no other tool reports. */
function falseFinds(trial: Trial, trials: Trial[]): string[] {
  const confirmed = new Set(trials.filter((other) => other !== trial).flatMap(({ finds }) => finds));
  return trial.finds.filter((find) => !confirmed.has(find));
}

function measure(): Row[] {
  const tools = installTools();
  // Copied under plain names, since each tool has folders that it skips.
  const texts = [...new Set(markdownIn(flags.notes ?? npmInstall(join(peers, "corpus"), DOCUMENTED_PACKAGES)))];
  const corpus = writeNotes("corpus", texts.map((text, at) => [`${at % 50}/note-${at}`, text]));
  const megabytes = new Blob(texts).size / 1e6;
  const secrets = Object.entries(plantedSecrets());
  const planted = writeNotes("planted", secrets.map(([kind, text]) => [kind, `# Notes\n\n${text}\n\nMore later.\n`]));

  const results = tools.map((tool): Trial => {
    const caught = tool.scan(planted).map((find) => find.split(":")[0]);
    const missed = secrets.map(([kind]) => kind).filter((kind) => !caught.includes(kind));
    return { tool, missed, seconds: [], finds: [] };
  });
  // The tools take turns, so that a busy moment on the machine falls on all of them.
  for (let round = 0; round < Number(flags.runs); round++) {
    for (const result of results) {
      const start = performance.now();
      result.finds = result.tool.scan(corpus);
      result.seconds.push((performance.now() - start) / 1000);
    }
  }
  const rows = results.map((trial) => ({
    name: trial.tool.name,
    speed: megabytes / median(trial.seconds),
    kinds: secrets.length - trial.missed.length,
    finds: trial.finds.length,
    perThousand: 1000 / texts.length * falseFinds(trial, results).length,
    missed: trial.missed,
  }));

  console.log(`${texts.length} notes, ${megabytes.toFixed(1)} MB; median of ${flags.runs} runs, start-up included.`);
  console.log("They hold some real keys, so a find counts as false unless another tool reports the same line.\n");
  console.log(
    `| Tool | MB/s | Kinds caught, of ${secrets.length} | Finds | False per 1,000 notes |\n|---|---|---|---|---|`,
  );
  for (const { name, speed, kinds, perThousand, finds } of rows) {
    console.log(`| ${name} | ${speed.toFixed(1)} | ${kinds} | ${finds} | ${perThousand.toFixed(1)} |`);
  }
  console.log(rows.map(({ name, missed }) => `\n${name} missed: ${missed.join(", ") || "none"}`).join(""), "\n");
  return rows;
}

/** Prints each target, and gives whether all were met. */
function checkTargets([ours, ...others]: Row[]): boolean {
  const ratio = ours.speed / Math.max(...others.map(({ speed }) => speed));
  const verdicts: [string, boolean][] = [
    [
      `${ratio.toFixed(1)} times the faster peer's throughput (target ${TARGETS.speedRatio})`,
      ratio >= TARGETS.speedRatio,
    ],
    ["more kinds caught than either peer", others.every(({ kinds }) => ours.kinds > kinds)],
    [`under ${TARGETS.falseFindsPerThousand} false finds per 1,000`, ours.perThousand < TARGETS.falseFindsPerThousand],
  ];
  for (const [target, met] of verdicts) console.log(`${met ? "Met" : "MISSED"}: ${target}`);
  return verdicts.every(([, met]) => met);
}

try {
  Deno.exitCode = checkTargets(measure()) ? 0 : 1;
} finally {
  Deno.removeSync(scratch, { recursive: true });
}

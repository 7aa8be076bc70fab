import assert from "node:assert/strict";
import { lay, Machine } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

/** A line, with the cursor at its end, and all that it completes to. */
const CASES = {
  "cabecao obs": ["obsidian"],
  "cabecao export ": ["canvas", "html"],
  "cabecao --brain rules --json export h": ["html"],
  "cabecao obsidian setup --dry-run --r": ["--remove"],
  "cabecao lint --format s": ["sarif"],
  "cabecao remember --type go": ["gotcha"],
  "cabecao mode --client x str": ["strict"],
  "cabecao completions p": ["powershell"],
};

/** For each shell: its program, and a script that prints the completions of a line. */
const SHELLS = {
  bash: [
    "bash",
    (line) =>
      `COMP_WORDS=(${line.split(" ").map((word) => `'${word}'`).join(" ")}); COMP_CWORD=${line.split(" ").length - 1}
    _cabecao; echo "\${COMPREPLY[@]}"`,
  ],
  fish: ["fish", (line) => `echo (complete -C '${line}' | cut -f1)`],
  powershell: ["pwsh", (line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText -join ' '`],
};

async function complete(machine, shell, lines) {
  const [program, ask] = SHELLS[shell];
  const { stdout: script } = await machine.run(["completions", shell]);
  lay(machine.home, { "try.ps1": [script, ...lines.map(ask)].join("\n") });
  const env = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const { stdout, stderr } = await machine.run(["try.ps1"], { program, env });
  assert.equal(stderr, "");
  return stdout.trimEnd().split("\n").map((line) => line.split(" ").sort());
}

for (const [shell, [program]] of Object.entries(SHELLS)) {
  Deno.test(
    needs(`shell program:${program}`, `${shell} completes commands, subcommands, flags and choices`),
    async () => {
      await using machine = new Machine();
      assert.deepEqual(await complete(machine, shell, Object.keys(CASES)), Object.values(CASES));
    },
  );
}

Deno.test(needs("shell", "the global flags offered are those in the help"), async () => {
  await using machine = new Machine();
  const inHelp = (await machine.run(["--help"])).stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm).sort();
  assert.deepEqual(await complete(machine, "bash", ["cabecao -", "cabecao lint --format = g"]), [inHelp, ["github"]]);
  assert.equal((await machine.run(["completions", "csh"])).code, 2);
});

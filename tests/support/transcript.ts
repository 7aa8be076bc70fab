// Runs a terminal session that is written out as text, and checks that the program prints what the text says.
//
//   $ cabecao read tea        A shell command, run as the user at a terminal. `> ` continues it.
//   Steep briefly.            What it prints. `…` stands for any text, and alone for any lines.
//   ! Go on? [y/N] ‹y›        `! ` marks stderr, which comes first. `‹y›` is typed, with Enter.
//   [exit 1]                  Its exit code, unless that is 0.
//
// Ids, hashes, times and the home folder differ in each run, so any one of them matches any other of its shape.
import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { BIN, lay } from "./machine.ts";

const TYPED = /‹([^›]*)›/g;
/** Typed last, so that a yes-or-no question that the transcript does not expect fails at once. */
const END_OF_INPUT = "\x04";
const VARYING = [
  [/cbc_ct_[\w.-]+/g, "<token>"],
  [/[0-9A-HJKMNP-TV-Z]{26}/g, "<id>"],
  [/\b(?=[a-f]*\d)[0-9a-f]{7,64}\b/g, "<hash>"],
  [/\d{8}-\d{6}/g, "<stamp>"],
  [/\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?/g, "<date>"],
  [/episodes\/\d{4}\/\d\d/g, "episodes/<month>"],
];

function dedent(text) {
  const indent = text.match(/^ *(?=\S)/m)[0];
  return text.split("\n").map((line) => line.startsWith(indent) ? line.slice(indent.length) : line).join("\n").trim();
}

function stepsOf(text) {
  return dedent(text).split(/^(?=\$ )/m).map((step) => {
    const [written, command] = step.match(/^\$ (.*(?:\n>(?: .*)?$)*)\n?/m);
    return { command: command.replace(/^> ?/gm, ""), expected: step.slice(written.length) };
  });
}

function evened(text, home) {
  const plain = text.replaceAll(home, "~").replace(/ +$/gm, "").trim();
  return VARYING.reduce((result, [pattern, name]) => result.replace(pattern, name), plain);
}

function patternOf(expected) {
  const parts = expected.split(/(^…\n|(?:^|\n)…(?![^])|…| ?‹[^›]*›(?:\n! )?)/m).map((part, at) => {
    if (at % 2 === 0) return RegExp.escape(part);
    // The terminal echoes what is typed, and so stderr may go on without a line break.
    if (part.includes("‹")) return ".?.?(\\n! )?";
    if (part === "…\n") return "(.*\\n)*";
    if (part === "\n…") return "(\\n.*)*";
    return expected === "…" ? "[^]*" : ".*";
  });
  return new RegExp(`^${parts.join("")}$`);
}

async function run(machine, command, typed) {
  const scratch = `${machine.home}/.transcript`;
  lay(scratch, { command: `cd "$(cat ${scratch}/cwd)"\n${command}\ncode=$?\npwd >${scratch}/cwd\nexit $code\n` });
  const line = `echo ready; sh ${scratch}/command >${scratch}/out 2>${scratch}/err`;
  const env = { PATH: `${scratch}/bin${delimiter}${machine.env.PATH}` };
  const { code } = await machine.shell(line, [["ready", typed + END_OF_INPUT]], { env });
  const [stdout, stderr] = ["out", "err"].map((name) => Deno.readTextFileSync(`${scratch}/${name}`).trimEnd());
  return [stderr && stderr.replace(/^/gm, "! "), stdout, code !== 0 && `[exit ${code}]`].filter(Boolean).join("\n");
}

/** The session starts in the machine's home folder, and a `cd` lasts until the end of it. */
export async function transcript(machine, text) {
  lay(`${machine.home}/.transcript`, { cwd: machine.home, "bin/cabecao": `#!/bin/sh\nexec '${BIN}' "$@"\n` });
  Deno.chmodSync(`${machine.home}/.transcript/bin/cabecao`, 0o755);
  for (const { command, expected } of stepsOf(text)) {
    const typed = [...expected.matchAll(TYPED)].map(([, keys]) => `${keys}\n`).join("");
    const printed = evened(await run(machine, command, typed), machine.home);
    const wanted = evened(expected, machine.home);
    // Comparing the texts gives a diff to read.
    if (!patternOf(wanted).test(printed)) assert.equal(`$ ${command}\n${printed}\n`, `$ ${command}\n${wanted}\n`);
  }
}

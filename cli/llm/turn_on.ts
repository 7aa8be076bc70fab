// The conversation of `llm on`: what to use, what that means, and the user's yes.
import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { isThisMachine, requestUrl } from "../../core/features/ask/destination.ts";
import { MAX_EXCERPT_LENGTH } from "../../core/features/ask/mod.ts";
import { allowsProvider, readPolicy } from "../../core/formats/config/llm_policy.ts";
import type { ProviderChoice } from "../../core/features/ask/setup.ts";
import type { Consent } from "../../core/formats/providers/consent.ts";
import type { Args } from "../args.ts";
import type { Cli, Outcome } from "../command.ts";
import { EXIT } from "../output.ts";
import { destinationOf, NOT_FOR_AGENTS, renderRows, status } from "./status.ts";

export const DEFAULTS = { per_hour: 60, per_session: 30, timeout_seconds: 50 };

const PER_PERIOD_RANGE = { min: 1, max: 10_000 };
const TIMEOUT_RANGE = { min: 1, max: 600 };
const MAX_KEYS = 10;
const KEY_PATTERN = /^[!-~]{1,2000}$/;
/** It has no control character, and never starts with a dash, which a program would take for a flag. */
const MODEL_NAME = /^[^\s\p{C}-][^\p{C}]{0,200}$/u;

async function askRequired(question: string, what: string, { terminal }: Cli): Promise<string> {
  const answer = (await terminal.ask(question))?.trim();
  if (answer) return answer;
  throw new Problem("usage", `No ${what} was given, so nothing was changed.`, "See `cabecao llm on --help`.");
}

/** Flags first, then what this provider was last set to, then its defaults, then the user. */
async function draftConsent(args: Args, cli: Cli, choice: ProviderChoice, earlier?: Consent): Promise<Consent> {
  const { id, rule, own } = choice;
  const same = earlier?.provider === id ? earlier : undefined;
  const limits = earlier ?? DEFAULTS;
  const consent: Consent = {
    on: true,
    provider: id,
    per_hour: Math.floor(args.number("per-hour", PER_PERIOD_RANGE) ?? limits.per_hour),
    per_session: Math.floor(args.number("per-session", PER_PERIOD_RANGE) ?? limits.per_session),
    timeout_seconds: args.number("timeout", TIMEOUT_RANGE) ?? limits.timeout_seconds,
    model: args.text("model") ?? same?.model ?? rule.default_model ?? await askRequired("Model:", "model", cli),
    definition: own ? rule : undefined,
  };
  if (!MODEL_NAME.test(consent.model)) {
    throw new Problem("usage", "That is not a model's name.", "Give the name that the provider lists.");
  }
  if (rule.program) {
    if (args.has("url")) throw new Problem("usage", `${id} is a program, and has no address.`, "Leave out --url.");
    const program = await cli.host.launcher.llm_setup.program(rule.program.name, rule.program.keep_env);
    if (program) return { ...consent, program };
    throw new Problem("not_found", `${rule.program.name} was not found on PATH.`, "Install it and sign in first.");
  }
  let base_url = args.text("url") ?? same?.base_url;
  if (choice.needsAddress) base_url ??= await askRequired("Address, such as http://localhost:8080/v1:", "address", cli);
  return { ...consent, base_url, url: requestUrl(rule, consent.model, base_url).href };
}

function describeDestination({ program, url }: Consent): string {
  if (program) return "run with your login, and passes it to its own service";
  if (url !== undefined && isThisMachine(new URL(url))) return "on this machine, though a server there may pass it on";
  return "outside this machine";
}

function renderDisclosure(consent: Consent, { rule }: ProviderChoice, { style }: Cli): string {
  const where = describeDestination(consent);
  // The maker's terms and prices say nothing of another address.
  const terms = consent.base_url === undefined ? rule : undefined;
  const noteLength = MAX_EXCERPT_LENGTH.toLocaleString("en");
  const perHour = plural(consent.per_hour, "request");
  return renderRows([
    ["Provider", `${consent.provider}, model ${consent.model}`],
    ["Destination", `${destinationOf(consent)} (${where})`],
    ["Leaves", "Each question, yours or an agent's, with the titles, dates and best passages of the notes that match"],
    ["", `it: usually 6 notes, at most 20, and ${noteLength} characters of each. From any brain here.`],
    [
      "Never leaves",
      "Private notes and their names, notes with a secret or unreadable frontmatter, control files, and",
    ],
    ["", "what `cabecao llm policy` excludes. `cabecao ask --show-context` prints the exact text."],
    ["Data policy", terms?.data_policy_url ?? "Up to whoever runs that server."],
    ["Cost", terms?.cost ?? "Up to whoever runs that server."],
    ["", `At most ${perHour} an hour, ${consent.per_session} in an agent's session, and 3 for a question.`],
  ], style);
}

/** A saved key is offered only for the provider and the address that it was given for. */
async function reusableKeys(consent: Consent, earlier: Consent | undefined, { host }: Cli): Promise<string[]> {
  if (!earlier?.url || !consent.url || earlier.provider !== consent.provider) return [];
  if (new URL(earlier.url).origin !== new URL(consent.url).origin) return [];
  return await host.launcher.llm_setup.savedKeys();
}

function splitKeys(text: string): string[] {
  return text.match(/[^\s,]+/g) ?? [];
}

async function askForKeys(consent: Consent, { rule }: ProviderChoice, cli: Cli, earlier?: Consent): Promise<string[]> {
  const { auth } = rule;
  if (!auth) return [];
  const saved = await reusableKeys(consent, earlier, cli);
  const exported = auth.env && consent.base_url === undefined ? cli.host.env[auth.env] : undefined;
  let onEnter: { hint: string; keys: string[] } = { hint: "", keys: [] };
  if (saved.length > 0) onEnter = { hint: "; Enter keeps the saved one", keys: saved };
  else if (exported) onEnter = { hint: `; Enter takes ${auth.env}`, keys: splitKeys(exported) };
  else if (auth.optional) onEnter = { hint: "; Enter for none", keys: [] };

  const typed = await cli.terminal.ask(`API key (not shown; several with commas${onEnter.hint}):`, { hidden: true });
  const keys = typed?.trim() ? splitKeys(typed) : onEnter.keys;
  if (typed === undefined || (keys.length === 0 && !auth.optional)) {
    throw new Problem("usage", "No key was given, so nothing was changed.", "Run it again, and paste the key.");
  }
  if (keys.length > MAX_KEYS || keys.some((key) => !KEY_PATTERN.test(key))) {
    throw new Problem("invalid_argument", `That is not up to ${MAX_KEYS} keys in plain ASCII.`, "Copy the key again.");
  }
  return [...new Set(keys)];
}

export async function turnOn(args: Args, cli: Cli): Promise<Outcome> {
  const { terminal, style } = cli;
  const setup = cli.host.launcher.llm_setup;
  const { consent: earlier, providers } = await setup.status();
  const name = args.text("provider") ?? earlier?.provider ??
    await askRequired(`Provider (${providers.join(", ")}):`, "provider", cli);
  const choice = await setup.choose(name);
  const consent = await draftConsent(args, cli, choice, earlier);
  const policy = readPolicy(cli.hasBrain ? cli.brain.config.llm_policy : undefined);

  terminal.say(renderDisclosure(consent, choice, cli));
  if ("fault" in policy || !allowsProvider(policy, consent)) {
    terminal.say(style.yellow("This brain's policy sends nothing to this provider. See `cabecao llm policy`."));
  }
  if (!await setup.servesAgents()) terminal.say(style.yellow(NOT_FOR_AGENTS));
  if (!await terminal.confirm("\nTurn answers on?")) {
    return { data: { status: "declined" }, text: "Nothing was changed.", exitCode: EXIT.failed };
  }
  await setup.turnOn(consent, await askForKeys(consent, choice, cli, earlier));
  const text = "Answers are on. Try `cabecao llm test`. Restart your agents to give them the `ask` tool.";
  const { data } = await status(cli);
  return { data, text };
}

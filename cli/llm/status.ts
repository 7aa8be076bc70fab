import { plural, type Style } from "../../core/base/style.ts";
import { CONSENT_FILE } from "../../core/features/ask/layout.ts";
import type { Consent } from "../../core/formats/providers/consent.ts";
import type { Cli, Outcome } from "../command.ts";

export const NOT_FOR_AGENTS = "Agents will see no provider: a variable names this settings folder, " +
  "and they may use only the account's own.";

export function destinationOf({ url, program }: Consent): string {
  return url ?? program!.path;
}

export function renderRows(rows: [label: string, text: string][], style: Style): string {
  return rows.map(([label, text]) => `${style.bold(label.padEnd(13))}${text}`).join("\n");
}

export async function status(cli: Cli): Promise<Outcome> {
  const { caller, host, style } = cli;
  if (caller.kind !== "user") {
    const on = await host.launcher.llm.consent() !== undefined;
    return { data: { on }, text: `Answers are ${on ? "on" : "off"}. The rest is shown only to the user.` };
  }
  const setup = host.launcher.llm_setup;
  const { consent, edited, keys, requestsLastHour, providers, ruleErrors } = await setup.status();
  const warnings: string[] = [];
  if (edited) warnings.push(`${host.configDir}/${CONSENT_FILE} is not as \`llm on\` left it, so it turns nothing on.`);
  if (consent?.on && !await setup.servesAgents()) warnings.push(NOT_FOR_AGENTS);
  warnings.push(...ruleErrors);
  const withWarnings = (...first: string[]): string => [...first, ...warnings.map(style.yellow)].join("\n");
  const off = "Answers are off: nothing is sent. `cabecao llm on` turns them on.";
  if (!consent) {
    return { data: { on: false, providers, warnings }, text: withWarnings(off, `Providers: ${providers.join(", ")}`) };
  }

  const { on, provider, model, per_hour, per_session, timeout_seconds } = consent;
  const destination = destinationOf(consent);
  const place = keys.includes("file") ? "an encrypted file" : "the keychain";
  const rows = renderRows([
    ["Provider", `${provider}, model ${model}`],
    ["Destination", destination],
    ["Keys", keys.length === 0 ? "none" : `${keys.length}, in ${place}`],
    ["Requests", `${requestsLastHour ?? "?"} of ${per_hour} in the last hour; ${per_session} for an agent's session`],
    ["Time limit", plural(timeout_seconds, "second")],
  ], style);
  const limits = { per_hour, per_session, timeout_seconds, requests_last_hour: requestsLastHour };
  return {
    data: { on, provider, model, destination, keys_in: keys, ...limits, providers, warnings },
    text: withWarnings(on ? "Answers are on." : off, rows),
  };
}

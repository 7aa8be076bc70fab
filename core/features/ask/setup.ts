// What the user's `llm` commands ask of the launcher.
import { statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Consent } from "../../formats/providers/consent.ts";
import type { Provider } from "../../formats/providers/provider.ts";
import { providerRules } from "../../formats/providers/rule_kind.ts";
import { describeRuleError, ruleProblem } from "../../formats/rules/files.ts";
import { testRule } from "../../formats/rules/kind.ts";
import { loadRules, type RuleError } from "../../formats/rules/mod.ts";
import type { ConsentStore } from "./consent.ts";
import { needsAddress } from "./destination.ts";
import { CONSENT_FILE } from "./layout.ts";
import { UsageCounter } from "./usage.ts";

export interface ProviderChoice {
  id: string;
  rule: Provider;
  /** True for a file of the user's in the settings folder. */
  own: boolean;
  needsAddress: boolean;
}

export interface ProviderStatus {
  consent?: Consent;
  /** True when there is an `llm.json` that `llm on` did not write. */
  edited: boolean;
  keys: ("keychain" | "file")[];
  requestsLastHour?: number;
  providers: string[];
  ruleErrors: string[];
}

export async function providerStatusOf(store: ConsentStore): Promise<ProviderStatus> {
  const consent = await store.read();
  const { rules, errors } = loadRules("providers", providerRules.schema, store.folder);
  return {
    consent,
    edited: !consent && statOf(`${store.folder}/${CONSENT_FILE}`) !== undefined,
    keys: await store.keyPlaces(),
    requestsLastHour: new UsageCounter(store.folder).lastHour(),
    providers: rules.map(({ id }) => id),
    ruleErrors: errors.map(describeRuleError),
  };
}

/** A provider by name, once its examples hold. A broken file may be the one meant, or a change to it, so it stops all. */
export async function chooseProvider(folder: string, name: string): Promise<ProviderChoice> {
  const { rules, errors } = loadRules("providers", providerRules.schema, folder);
  if (errors.length > 0) throw invalidProviderFile(errors);
  const loaded = rules.find(({ id }) => id.toLowerCase() === name.trim().toLowerCase());
  if (!loaded) {
    throw new Problem("usage", "There is no such provider.", `Name one of ${rules.map(({ id }) => id).join(", ")}.`);
  }
  const { failures } = await testRule({ kind: providerRules, loaded });
  if (failures.length > 0) throw invalidProviderFile(failures);
  const { id, rule, source } = loaded;
  return { id, rule, own: source !== "built-in", needsAddress: needsAddress(rule) };
}

function invalidProviderFile(errors: RuleError[]): Problem {
  const { code, message, details } = ruleProblem(errors);
  return new Problem(code, message, "Fix or remove that file, then run `cabecao llm on` again.", details);
}

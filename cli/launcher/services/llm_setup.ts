import { Problem } from "../../../core/base/problem.ts";
import { ConsentStore } from "../../../core/features/ask/consent.ts";
import { type Keychain, KEYCHAIN_VARIABLES, keychainOf } from "../../../core/features/ask/keychain.ts";
import { programAt } from "../../../core/features/ask/program.ts";
import {
  chooseProvider,
  type ProviderChoice,
  type ProviderStatus,
  providerStatusOf,
} from "../../../core/features/ask/setup.ts";
import { UsageCounter } from "../../../core/features/ask/usage.ts";
import type { Consent, Program } from "../../../core/formats/providers/consent.ts";
import type { Service } from "../../door.ts";
import { isAccountFolder } from "../consent_store.ts";
import type { Launch } from "../launch.ts";
import { findProgram } from "../machine.ts";

function storeOf({ identity, host }: Launch): ConsentStore {
  if (identity.kind === "user") return new ConsentStore(host.configDir);
  throw new Problem("human_only", "Only the user may see or change the provider.", "Ask the user.");
}

function program({ host }: Launch, name: string, keptVariables?: string[]): Program | undefined {
  const path = findProgram(name, host.env);
  return path === undefined ? undefined : programAt(path, host.env, keptVariables);
}

function keychain(launch: Launch): Keychain | undefined {
  const { system, program: name } = keychainOf(Deno.build.os);
  const found = program(launch, name, KEYCHAIN_VARIABLES);
  return found && { ...found, system };
}

export default {
  program,
  status: (launch: Launch): Promise<ProviderStatus> => providerStatusOf(storeOf(launch)),
  servesAgents: (launch: Launch): Promise<boolean> => isAccountFolder(launch),
  choose: (launch: Launch, name: string): Promise<ProviderChoice> => chooseProvider(storeOf(launch).folder, name),
  async savedKeys(launch: Launch): Promise<string[]> {
    const opened = await storeOf(launch).open();
    return opened?.keys.map(({ value }) => value) ?? [];
  },
  async turnOn(launch: Launch, consent: Consent, keys: string[]): Promise<void> {
    const store = storeOf(launch);
    await store.give(consent, keys, keychain(launch));
    await new UsageCounter(store.folder).renew();
  },
  turnOff: (launch: Launch): Promise<void> => storeOf(launch).turnOff(),
  remove: (launch: Launch): Promise<number> => storeOf(launch).remove(keychain(launch)),
} satisfies Service<"llm_setup">;

// What a worker may ask the launcher about the provider, and the launcher's answers.
import type { Consent, Gate } from "../../formats/providers/consent.ts";
import { fillText, type Provider, providerSchema } from "../../formats/providers/provider.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import type { ConsentStore } from "./consent.ts";
import { runIsolated } from "./program.ts";

export function providerOf({ definition, provider }: Consent): Provider {
  const rule = definition ?? embeddedRules("providers").find(({ id }) => id === provider)?.data;
  return providerSchema.parse(rule);
}

/** `store` is absent when the caller may use no settings folder. */
export function createGate(store: ConsentStore | undefined): Gate {
  const consent = async (): Promise<Consent | undefined> => {
    const given = await store?.read();
    return given?.on ? given : undefined;
  };
  return {
    consent,
    async open() {
      const opened = await store?.open();
      return opened?.consent.on ? opened : undefined;
    },
    async runAgent(values) {
      const given = await consent();
      const rule = given?.program && providerOf(given).program;
      if (!given?.program || !rule) return { ok: false, stdout: "" };
      const program = { path: given.program.path, env: { ...given.program.env, ...rule.env } };
      const args = rule.args.map((arg) => fillText(arg, { ...values, model: given.model }));
      return await runIsolated(program, args, String(values.prompt), given.timeout_seconds * 1000);
    },
  };
}

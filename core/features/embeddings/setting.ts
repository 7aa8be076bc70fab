import type { BrainConfig } from "../../formats/config/brain_config.ts";

/** The `embedding` section of the brain's configuration, which every machine shares. */
export interface Setting {
  enabled: boolean;
  model?: string;
  fingerprint?: string;
}

/** The section comes by sync, so whatever is malformed in it counts as absent. */
export function settingOf({ embedding }: BrainConfig): Setting {
  if (typeof embedding !== "object" || embedding === null) return { enabled: false };
  const { enabled, model, fingerprint }: Record<string, unknown> = { ...embedding };
  return {
    enabled: Boolean(enabled ?? model),
    model: typeof model === "string" && /^[^\p{C}]{1,100}$/u.test(model) ? model : undefined,
    fingerprint: typeof fingerprint === "string" && /^[0-9a-f]{16}$/.test(fingerprint) ? fingerprint : undefined,
  };
}

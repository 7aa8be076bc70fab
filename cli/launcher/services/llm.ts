import { createGate } from "../../../core/features/ask/gate.ts";
import type { Gate } from "../../../core/formats/providers/consent.ts";
import type { Values } from "../../../core/formats/providers/provider.ts";
import type { Service } from "../../door.ts";
import { consentStoreFor } from "../consent_store.ts";
import type { Launch } from "../launch.ts";

/** Made again for each call, so that `llm off` also stops a server that is running. */
async function gateFor(launch: Launch): Promise<Gate> {
  return createGate(await consentStoreFor(launch));
}

export default {
  async consent(launch: Launch): ReturnType<Gate["consent"]> {
    const gate = await gateFor(launch);
    return await gate.consent();
  },

  async open(launch: Launch): ReturnType<Gate["open"]> {
    const gate = await gateFor(launch);
    return await gate.open();
  },

  async runAgent(launch: Launch, values: Values): ReturnType<Gate["runAgent"]> {
    const gate = await gateFor(launch);
    return await gate.runAgent(values);
  },
} satisfies Service<"llm">;

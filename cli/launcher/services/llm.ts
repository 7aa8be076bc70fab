import { gateTo } from "../../../core/features/ask/gate.ts";
import type { Gate } from "../../../core/formats/providers/consent.ts";
import type { Values } from "../../../core/formats/providers/provider.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { consentStoreFor } from "../llm_folder.ts";

async function gate(launch: Launch): Promise<Gate> {
  return gateTo(await consentStoreFor(launch));
}

export default {
  consent: async (launch: Launch): ReturnType<Gate["consent"]> => await (await gate(launch)).consent(),
  open: async (launch: Launch): ReturnType<Gate["open"]> => await (await gate(launch)).open(),
  runAgent: async (launch: Launch, values: Values): ReturnType<Gate["runAgent"]> =>
    await (await gate(launch)).runAgent(values),
} satisfies Service<"llm">;

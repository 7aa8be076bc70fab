// What both transports do with an incoming message before the SDK sees it.
// @ts-types="@modelcontextprotocol/sdk/types"
import type { RequestId } from "@modelcontextprotocol/sdk/types.js";

type Params = Record<string, unknown> | undefined;

/** Some clients send null where they have no arguments, which the SDK refuses. */
export function dropNullArguments(params: Params): void {
  if (params?.arguments === null) delete params.arguments;
}

/** The request that a message cancels, if it is a cancellation. */
export function cancelledRequest(method: string, params: Params): RequestId | undefined {
  if (method !== "notifications/cancelled") return undefined;
  const id = params?.requestId;
  return typeof id === "string" || typeof id === "number" ? id : undefined;
}

import type { Brain } from "../store/brain/brain.ts";
import type { Caller } from "./caller.ts";

/** Who is calling, and on which brain. Every operation gets one. */
export interface Context {
  brain: Brain;
  caller: Caller;
  /** The session that a write belongs to, when the call or its connection names one. */
  session?: string;
}

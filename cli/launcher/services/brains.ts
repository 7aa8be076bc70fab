import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";
import { locateBrain } from "../machine.ts";

export default {
  locate({ host }: Launch, named?: string): string | undefined {
    return locateBrain(named, host);
  },
} satisfies Service<"brains">;

import type { Launch } from "../launch.ts";
import { locateBrain } from "../machine.ts";

export default {
  /** The folder of the brain that is named, else of the one in use. It throws when that is no longer a brain. */
  locate({ host }: Launch, named?: string): string | undefined {
    return locateBrain(named, host);
  },
};

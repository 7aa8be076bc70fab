import { selfTest, type SelfTestReport } from "../../../core/setup/self_test/mod.ts";
import type { Service } from "../../door.ts";
import type { Launch } from "../launch.ts";

export default {
  run: ({ host }: Launch): Promise<SelfTestReport> => selfTest(host),
} satisfies Service<"self_test">;

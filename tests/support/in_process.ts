// Runs operations in this process, for what the executable cannot be told: the time, and many cases quickly.
import { toProblem } from "../../core/base/problem.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import { operationModules } from "../../core/operations/runner/registry.ts";
import { Brain } from "../../core/store/brain/brain.ts";

export function openBrain(machine, now = () => new Date()) {
  const { root, home, env } = machine;
  const host = {
    cwd: home,
    home,
    configDir: `${home}/config`,
    cacheDir: `${home}/cache`,
    machine: "test",
    git: "git",
    env,
    launcher: {},
  };
  const brain = new Brain(root, host, { now });
  const caller = { kind: "agent", client: "tester", channel: "cli" };
  const call = async (name, input = {}) =>
    await perform((await operationModules[name]()).default, input, { brain, caller })
      .catch((error) => ({ error: toProblem(error).toJSON() }));
  return { brain, call, [Symbol.dispose]: () => brain.close() };
}

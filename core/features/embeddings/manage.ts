// The steps of the `embeddings` commands: choosing a model, saving the choice, and embedding the notes with it.
import { withFileLock } from "../../base/lock.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { setConfigSection } from "../../change/write/set_section.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { backlogLock, type Coverage, embedBacklog } from "./backlog.ts";
import type { Tip } from "./branch.ts";
import { type InstalledModel, installedModel } from "./installed.ts";
import { type Setting, settingOf } from "./setting.ts";
import { publishVectors, receiveVectors, remoteOf } from "./share.ts";
import { type KnownModel, knownModel, knownModels } from "./sources.ts";
import type { FillOptions } from "./space.ts";

const MAX_QUOTED_NAME_LENGTH = 200;

export interface Indexed extends Coverage {
  embedded: number;
  warnings: string[];
}

/** Keys of the section that are not ours stay. */
export async function saveSetting(brain: Brain, setting: Setting): Promise<void> {
  const { embedding } = brain.config;
  const earlier = typeof embedding === "object" && !Array.isArray(embedding) ? embedding : {};
  await setConfigSection(brain, "embedding", { ...earlier, ...setting });
}

/** The model that a name stands for. With no name: the brain's own, else the default. */
export function chooseModel(brain: Brain, name: string | undefined): KnownModel {
  const own = settingOf(brain.config);
  const wanted = name ?? own.model;
  const chosen = wanted === undefined ? undefined : knownModel(wanted);
  if (chosen) return chosen;
  const models = knownModels();
  if (name !== undefined) {
    throw new Problem(
      "not_found",
      `${JSON.stringify(name.slice(0, MAX_QUOTED_NAME_LENGTH))} is neither a known model nor a folder.`,
      `Name one of ${models.map((model) => model.name).join(", ")}, or download the model and name its folder.`,
    );
  }
  if (own.fingerprint) {
    throw new Problem(
      "not_found",
      `This brain uses the model ${own.model}, which cabecao cannot download.`,
      "Name a copy of its folder, as in `cabecao embeddings on ./model`, or choose another with `embeddings switch`.",
    );
  }
  return models.find((model) => model.default) ?? models[0];
}

/** Gives every passage a vector: from the branch where it has one, else from the model. Nothing is pushed. */
export async function indexWith(brain: Brain, model: InstalledModel, options: FillOptions): Promise<Indexed> {
  const warnings: string[] = [];
  const remote = await remoteOf(brain);
  let base: Tip;
  try {
    base = await receiveVectors(brain, model.fingerprint, remote);
  } catch (error) {
    warnings.push(`Other machines' vectors could not be fetched. ${toProblem(error).message}`);
    base = await receiveVectors(brain, model.fingerprint, undefined);
  }
  const done = await withFileLock(backlogLock(brain), () => embedBacklog(brain, model, options));
  await publishVectors(brain, model.fingerprint, base);
  return { ...done, warnings };
}

/** The brain's model, when this machine has it. */
export function presentModel(brain: Brain): InstalledModel | undefined {
  const { fingerprint } = settingOf(brain.config);
  return fingerprint ? installedModel(brain.host.cacheDir, fingerprint) : undefined;
}

import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { recordAudit } from "../../core/change/audit/log.ts";
import { hubOf } from "../../core/features/embeddings/hub.ts";
import { install } from "../../core/features/embeddings/install.ts";
import { chooseModel, indexWith, presentModel, saveSetting } from "../../core/features/embeddings/manage.ts";
import { settingOf } from "../../core/features/embeddings/setting.ts";
import { compact } from "../../core/features/embeddings/share.ts";
import {
  downloadSize,
  folderSource,
  hubSource,
  knownModels,
  type ModelSource,
} from "../../core/features/embeddings/sources.ts";
import { type MeaningStatus, meaningStatus } from "../../core/features/embeddings/status.ts";
import type { Cli, Command, Outcome } from "../command.ts";
import { joinLines } from "../lines.ts";

const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

/** The download starts only when the source is read, and shows its progress. */
async function sourceAtHub(name: string | undefined, cli: Cli): Promise<ModelSource> {
  const { brain, host, progress, terminal } = cli;
  const model = chooseModel(brain, name);
  const hub = hubOf(host.env);
  const totalBytes = downloadSize(model);
  let receivedBytes = 0;
  return await hubSource(model, {
    hub,
    async onStart(): Promise<void> {
      await host.launcher.models.trustSystemCertificates();
      terminal.say(`Downloading ${model.repository} (${megabytes(totalBytes)} MB, ${model.licence}) from ${hub.host}.`);
    },
    onRequest: (request) =>
      recordAudit(cli, { tool: "embeddings download", outcome: request.status ? "ok" : "error", ...request }),
    onBytes(count: number): void {
      receivedBytes += count;
      if (receivedBytes < totalBytes) progress("Downloading, in MB", megabytes(receivedBytes), megabytes(totalBytes));
      else progress("Checking and preparing the model");
    },
  });
}

async function sourceOf(name: string | undefined, cli: Cli): Promise<ModelSource> {
  const folder = await cli.host.launcher.models.folder();
  if (folder) return await folderSource(folder);
  const present = name === undefined ? presentModel(cli.brain) : undefined;
  if (!present) return await sourceAtHub(name, cli);
  // A model from a folder has no other source than its copy in the cache, so the hub is asked only as a last resort.
  return {
    name: present.name,
    fingerprint: present.fingerprint,
    recipe: present,
    async read() {
      const source = await sourceAtHub(name, cli);
      return await source.read();
    },
  };
}

async function useModel(name: string | undefined, { switching }: { switching: boolean }, cli: Cli): Promise<Outcome> {
  const { brain, host, progress, style } = cli;
  const earlier = settingOf(brain.config);
  const source = await sourceOf(name, cli);
  const usesAnother = earlier.enabled && earlier.fingerprint && earlier.fingerprint !== source.fingerprint;
  if (name && usesAnother && !switching) {
    throw new Problem(
      "invalid_argument",
      `This brain already uses another model, ${earlier.model}, on every machine.`,
      "To change it, run `cabecao embeddings switch` with the new one.",
    );
  }
  const model = await install(source, host);
  const setting = { enabled: true, model: model.name, fingerprint: model.fingerprint };
  // During a switch, the old model answers until the new one is ready.
  if (!switching) await saveSetting(brain, setting);
  progress("Looking for passages with no vector");
  const indexed = await indexWith(brain, model, {
    onProgress: (done, total) => progress("Embedding passages", done, total),
  });
  if (switching) await saveSetting(brain, setting);
  const text = [
    ...indexed.warnings.map(style.yellow),
    `Search by meaning is on, with ${style.bold(model.name)}.`,
    `${plural(indexed.passages, "passage")}; ${indexed.embedded.toLocaleString("en")} had to be embedded.`,
  ].join("\n");
  return { data: { ...setting, ...indexed }, text };
}

function renderStatus({ enabled, model, installed, passages, pending }: MeaningStatus): string {
  if (!enabled) return "Search by meaning is off. `cabecao embeddings on` turns it on.";
  return joinLines([
    `Search by meaning is on${model ? `, with ${model}` : ""}.`,
    `${(passages - pending).toLocaleString("en")} of ${plural(passages, "passage")} have vectors.`,
    !installed && "The model is missing or damaged on this machine, so search uses keywords only.",
    (!installed || pending > 0) && "Run `cabecao embeddings on` to finish.",
  ]);
}

const status: Command = {
  name: "embeddings status",
  summary: "Show the model, how many passages have vectors, and the models to choose from.",
  group: "Models",
  profile: "search",
  examples: ["cabecao embeddings status"],
  async run(_args, { brain, style }) {
    const facts = await meaningStatus(brain);
    const models = knownModels().map((model) => {
      const { name, summary, licence, repository } = model;
      return { name, summary, licence, repository, default: model.default, download_bytes: downloadSize(model) };
    });
    const listed = models.map(({ name, summary, download_bytes, ...model }) =>
      `  ${style.cyan(name)}${model.default ? " (default)" : ""}, ${megabytes(download_bytes)} MB: ${summary}`
    );
    return { data: { ...facts, models }, text: [renderStatus(facts), "", "Models:", ...listed].join("\n") };
  },
};

const on: Command = {
  name: "embeddings on",
  summary: "Install a model and embed the notes. Run it again to resume.",
  details: "The model runs on this machine. With no name it is the brain's own, else a multilingual one.",
  group: "Models",
  profile: "embeddings",
  userOnly: true,
  arguments: [{ name: "model", description: "A name from `embeddings status`, or a model's folder" }],
  examples: ["cabecao embeddings on", "cabecao embeddings on all-minilm-l6-v2", "cabecao embeddings on ./my-model"],
  run: (args, cli) => useModel(args.text("model"), { switching: false }, cli),
};

const switchModel: Command = {
  name: "embeddings switch",
  summary: "Change the model. The old one answers until the new one has embedded every note.",
  group: "Models",
  profile: "embeddings",
  userOnly: true,
  arguments: [{ name: "model", description: "A name from `embeddings status`, or a model's folder", required: true }],
  examples: ["cabecao embeddings switch multilingual-minilm-l12-v2"],
  run: (args, cli) => useModel(args.text("model"), { switching: true }, cli),
};

const off: Command = {
  name: "embeddings off",
  summary: "Search by keywords alone. The model and the vectors are kept.",
  group: "Models",
  profile: "vectors",
  userOnly: true,
  examples: ["cabecao embeddings off"],
  async run(_args, { brain }) {
    if (settingOf(brain.config).enabled) await saveSetting(brain, { enabled: false });
    return { data: { enabled: false }, text: "Search by meaning is off." };
  },
};

const compaction: Command = {
  name: "compact",
  summary: "Rewrite the vectors' branch as one commit, here and on the remote.",
  group: "Models",
  profile: "vectors",
  userOnly: true,
  options: [{ name: "prune", description: "Also drop the vectors of other models, and of text that is gone" }],
  examples: ["cabecao compact", "cabecao compact --prune"],
  async run(args, { brain }) {
    const data = await compact(brain, args.flag("prune"));
    let text = `${plural(data.vectors, "vector")} in ${
      plural(data.segments, "segment")
    }, from ${data.segments_before}.`;
    if (data.pruned > 0) text += ` Dropped ${plural(data.pruned, "vector")}.`;
    if (data.pushed) text += " The remote's branch was replaced.";
    return { data, text };
  },
};

const embeddings: Command = {
  ...status,
  name: "embeddings",
  summary: "Search by meaning, with a model on this machine.",
};

export default [embeddings, on, off, status, switchModel, compaction];

// The commands with which the user controls what agents may do: mode, pause, resume and approve.
import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import { MODE_NAMES } from "../../core/change/caller.ts";
import { agentNamed } from "../../core/change/identity.ts";
import { isPaused, modeOf, MODES, readModes, setPaused, writeModes } from "../../core/change/policy/modes.ts";
import { answerRequest, openRequests } from "../../core/change/policy/requests.ts";
import type { Command } from "../command.ts";
import { renderQuestion } from "../render_question.ts";
import { requireUser } from "../run.ts";

const MODE_CHOICES = [...MODE_NAMES, "default"] as const;

const mode: Command = {
  name: "mode",
  summary: "Show or set how much agents may do on this machine.",
  details: "Only the user may set it.",
  group: "Oversee",
  profile: "control",
  audited: true,
  arguments: [{ name: "mode", description: "The mode to set", choices: MODE_CHOICES }],
  options: [{ name: "client", value: "name", description: "For this client alone; `default` takes its own mode away" }],
  examples: ["cabecao mode", "cabecao mode strict", "cabecao mode read-only --client cursor"],
  async run(args, cli) {
    const { brain, style } = cli;
    const wanted = args.choice("mode", MODE_CHOICES);
    const clientName = args.text("client");
    const client = clientName === undefined ? undefined : agentNamed(clientName).client;
    const settings = readModes(brain);
    if (wanted) {
      requireUser(cli, "cabecao mode MODE");
      if (client === undefined) settings.mode = wanted === "default" ? "standard" : wanted;
      else if (wanted === "default") delete settings.clients[client];
      else settings.clients = { ...settings.clients, [client]: wanted };
      await writeModes(brain, settings);
    }
    const data = {
      ...settings,
      mode: client === undefined ? settings.mode : modeOf(brain, client),
      paused: isPaused(brain),
    };
    const lines = MODE_NAMES.map((name) => {
      const row = `${name.padEnd(11)}${MODES[name].summary}`;
      return name === settings.mode ? style.bold(`> ${row}`) : style.dim(`  ${row}`);
    });
    for (const [name, own] of Object.entries(settings.clients)) lines.push(`${name} is in ${style.bold(own)} mode.`);
    if (data.paused) lines.push(style.yellow("Agents' writes are paused."));
    return { data, text: lines.join("\n") };
  },
};

const pause: Command = {
  name: "pause",
  summary: "Stop every agent's writes at once, in running servers too.",
  group: "Oversee",
  profile: "control",
  audited: true,
  examples: ["cabecao pause"],
  run(_args, { brain }) {
    setPaused(brain, true);
    return Promise.resolve({ data: { paused: true }, text: "Agents can read, but not write, until `cabecao resume`." });
  },
};

const resume: Command = {
  name: "resume",
  summary: "Let agents write again after `pause`.",
  group: "Oversee",
  profile: "control",
  userOnly: true,
  examples: ["cabecao resume"],
  run(_args, { brain }) {
    setPaused(brain, false);
    return Promise.resolve({ data: { paused: false }, text: "Agents can write again." });
  },
};

const approve: Command = {
  name: "approve",
  summary: "Answer agents' requests for confirmation, as strict mode needs.",
  group: "Oversee",
  profile: "control",
  userOnly: true,
  arguments: [{ name: "token", description: "Only the request with this token" }],
  examples: ["cabecao approve"],
  async run(args, { brain, style, terminal }) {
    const token = args.text("token");
    const requests = openRequests(brain).filter(({ nonce }) => token === undefined || token.includes(nonce));
    if (token !== undefined && requests.length === 0) {
      throw new Problem(
        "not_found",
        "No open request has that token.",
        "It lasts 5 minutes: have the agent ask again.",
      );
    }
    const data = { approved: 0, declined: 0 };
    for (const request of requests) {
      terminal.say(`${style.cyan(`agent:${request.client}`)} asks:\n${renderQuestion(request, style)}`);
      const yes = await terminal.confirm("Approve?");
      answerRequest(brain, request.nonce, yes ? "accept" : "decline");
      if (yes) data.approved++;
      else data.declined++;
    }
    if (requests.length === 0) return { data, text: "No agent is waiting." };
    const next = data.approved > 0 ? " Tell the agent to try again." : "";
    return { data, text: `Approved ${data.approved} of ${plural(requests.length, "request")}.${next}` };
  },
};

export default [mode, pause, resume, approve];

import { Problem } from "../../core/base/problem.ts";
import { clientsNamed, knownClients } from "../../core/setup/clients/mod.ts";
import { installSkills, removeSkills, SKILLS } from "../../core/setup/clients/skills.ts";
import type { Command } from "../command.ts";
import { chosenClients, CLIENT_NAMES, exitCodeOf, renderChanges } from "../setup.ts";

/** Between them, they name the two folders that nearly every agent reads. */
const USUAL_CLIENTS = ["claude-code", "codex"];

export default {
  name: "install-skills",
  summary: "Teach agents that have a shell to use cabecao's commands.",
  details: "A skill that you edited is first copied to a .bak. Someone else's skill of the same name is left alone.",
  group: "Set up",
  profile: "install-skills",
  arguments: [CLIENT_NAMES],
  options: [
    { name: "all", description: "Every known client, found or not" },
    { name: "print", description: "Show the skills, and change nothing" },
    { name: "remove", description: "Take the skills out again" },
  ],
  examples: ["cabecao install-skills", "cabecao install-skills codex", "cabecao install-skills --remove"],
  async run(args, cli) {
    const known = await knownClients(cli.host);
    const asked = chosenClients(known, args);
    if (args.flag("print")) {
      const skills = Object.entries(SKILLS).map(([skill, content]) => ({ skill, content }));
      return { data: { skills }, text: Object.values(SKILLS).join("\n") };
    }
    const withoutSkills = args.has("names") && asked.find(({ skills }) => skills.length === 0);
    if (withoutSkills) {
      const instead = `Run \`cabecao install-client ${withoutSkills.id}\` instead.`;
      throw new Problem("usage", `${withoutSkills.rule.title} reads no folder of skills.`, instead);
    }
    const chosen = asked.some(({ skills }) => skills.length > 0) ? asked : clientsNamed(known, USUAL_CLIENTS);
    const skills = await (args.flag("remove") ? removeSkills(chosen) : installSkills(chosen));
    const lines = renderChanges(skills.map((change) => ({ ...change, title: change.skill })), cli);
    return {
      data: { skills },
      text: lines.join("\n") || "There was no skill to remove.",
      exitCode: exitCodeOf(skills),
    };
  },
} satisfies Command;

// The list of `cabecao review`, and what its keys do.
import { formatDate } from "../../core/base/dates.ts";
import { Problem } from "../../core/base/problem.ts";
import { plural } from "../../core/base/style.ts";
import {
  acceptChanges,
  type Decision,
  dismissChanges,
  opsOf,
  takeBack,
  undoChanges,
} from "../../core/change/review/decide.ts";
import { Versions } from "../../core/change/review/files.ts";
import { type PendingChange, pendingChanges } from "../../core/change/review/pending.ts";
import type { Entry } from "../../core/store/history/history.ts";
import type { Cli } from "../command.ts";
import type { Action, Done, Source } from "./browse.ts";
import { changeDetails, changeLabel, whoAndWhen } from "./change_text.ts";
import type { Group, Item } from "./list.ts";
import { NoteActions } from "./note_actions.ts";
import type { Listing } from "./view.ts";

function entriesOf(changes: PendingChange[]): Entry[] {
  return changes.map(({ entry }) => entry);
}

function toItem(change: PendingChange): Item<PendingChange> {
  const { entry, files, risks } = change;
  const texts = files.flatMap(({ path, after, before }) => [path, (after ?? before)?.body, after?.scope]);
  return {
    id: entry.commit,
    value: change,
    label: changeLabel(change),
    aside: whoAndWhen(change),
    keywords: [...texts, ...risks.map(({ text }) => text), entry.client, entry.session].join(" "),
    details: () => changeDetails(change),
  };
}

/** Each command in a shell is a session of its own, so an agent's lone memories of one day go together. */
function sessionGroups(memories: PendingChange[], sizes: Map<string | undefined, number>): Group<PendingChange>[] {
  const grouped = Map.groupBy(memories, ({ entry }) => {
    const day = formatDate(new Date(entry.time * 1000), "YYYY-MM-DD");
    return `${entry.client} ${sizes.get(entry.session) === 1 ? day : entry.session}`;
  });
  return [...grouped].map(([id, changes]) => ({
    id,
    title: (count) => plural(count, "memory", "memories"),
    aside: whoAndWhen(changes[0]),
    items: changes.map(toItem),
  }));
}

function titleOf(waiting: number): string {
  if (waiting === 0) return "Nothing to review.";
  return `${plural(waiting, "change")} ${waiting === 1 ? "waits" : "wait"} for review`;
}

/** The note that an edit, a pin or forgetting is meant for. */
function onlyNote(changes: PendingChange[]): string {
  if (changes.length === 1) return changes[0].path;
  throw new Problem("usage", "That key is for one note.", "Press Enter to unfold the group, and choose one.");
}

export class Review implements Source<PendingChange> {
  readonly accepted: Set<string> = new Set();
  readonly undone: Set<string> = new Set();
  readonly notes: NoteActions;
  /** As of the last `load`. */
  pending: PendingChange[] = [];
  waiting = 0;
  readonly #versions: Versions;
  /** How many memories each session had when it was first seen, so that groups keep their shape. */
  readonly #sessionSizes = new Map<string | undefined, number>();

  readonly actions: Action<PendingChange>[] = [
    {
      key: "a",
      hint: "[a]ccept",
      help: "Accept the change, or the whole group",
      run: (changes) => this.#accept(changes),
    },
    { key: "u", hint: "[u]ndo", help: "Undo the change, or the whole group", run: (changes) => this.#undo(changes) },
    { key: "e", hint: "[e]dit", help: "Edit the note in $EDITOR", run: (changes) => this.#edit(changes) },
    { key: "f", hint: "[f]orget", help: "Move the note to the archive", run: (changes) => this.#forget(changes) },
    {
      key: "p",
      hint: "[p]in",
      help: "Accept it, and pin the note so that recall always gives it",
      run: (changes) => this.#pin(changes),
    },
    {
      key: "r",
      help: "Accept all that is listed but the risky changes, after asking",
      among: (change) => change.risks.length === 0,
      question: (changes) => `Accept ${plural(changes.length, "change")}, and leave any risky ones?`,
      run: (changes) => this.#accept(changes),
    },
    {
      key: "A",
      hint: "[A]ll",
      help: "Accept all that is listed, after asking",
      among: () => true,
      question(changes: PendingChange[]): string {
        const risky = changes.filter(({ risks }) => risks.length > 0).length;
        return `Accept ${plural(changes.length, "change")}${risky > 0 ? `, ${risky} of them risky` : ""}?`;
      },
      run: (changes) => this.#accept(changes),
    },
  ];
  readonly legend: string[] = [
    "In an edit, [-this-] was taken out and {+this+} was put in.",
    "What you leave comes back next time.",
  ];

  constructor(private readonly cli: Cli) {
    this.notes = new NoteActions(cli);
    this.#versions = new Versions(cli.brain);
  }

  async load(): Promise<Listing<PendingChange>> {
    const { changes, waiting } = await pendingChanges(this.cli.brain, this.#versions);
    this.pending = changes;
    this.waiting = waiting;
    const risky = changes.filter(({ risks }) => risks.length > 0);
    const memories = changes.filter(({ isPlainMemory }) => isPlainMemory);
    const others = changes.filter(({ risks, isPlainMemory }) => risks.length === 0 && !isPlainMemory);
    for (const [session, members] of Map.groupBy(memories, ({ entry }) => entry.session)) {
      this.#sessionSizes.getOrInsert(session, members.length);
    }
    const groups = sessionGroups(memories, this.#sessionSizes);
    const partial = waiting > changes.length ? `; the newest ${changes.length.toLocaleString("en")} are listed` : "";
    return {
      title: titleOf(waiting) + partial,
      sections: [
        { heading: "Risky", entries: risky.map(toItem) },
        { heading: "New memories", entries: groups.map((group) => group.items.length === 1 ? group.items[0] : group) },
        { heading: "Other changes", entries: others.map(toItem) },
      ],
    };
  }

  /** Counts the changes in `tally` until the decision is taken back. */
  #done(message: string, decision: Decision, changes: PendingChange[], tally: Set<string>): Done {
    const ops = opsOf(entriesOf(changes));
    for (const op of ops) tally.add(op);
    const { released } = decision;
    const counts = released.length === 1 ? `${released[0]} now counts.` : `${released.length} notes now count.`;
    return {
      message: released.length > 0 ? `${message} ${counts}` : message,
      takeBack: async () => {
        await takeBack(this.cli, decision);
        for (const op of ops) tally.delete(op);
      },
    };
  }

  async #accept(changes: PendingChange[]): Promise<Done> {
    const decision = await acceptChanges(this.cli, entriesOf(changes));
    return this.#done(`Accepted ${plural(changes.length, "change")}.`, decision, changes, this.accepted);
  }

  async #undo(changes: PendingChange[]): Promise<Done> {
    const decision = await undoChanges(this.cli, entriesOf(changes));
    return this.#done(`Undid ${plural(changes.length, "change")}.`, decision, changes, this.undone);
  }

  async #edit(changes: PendingChange[]): Promise<Done> {
    const path = onlyNote(changes);
    const made = await this.notes.edit(path);
    if (made.length === 0) return { message: "The note is as it was." };
    return this.#done(`Saved ${path}.`, { accepted: [], made, released: [] }, [], this.accepted);
  }

  async #forget(changes: PendingChange[]): Promise<Done> {
    const path = onlyNote(changes);
    const made = await this.notes.forget(path);
    // What the change did to other files is still to be decided.
    const settled = changes.filter(({ files }) => files.length === 1);
    const decision = dismissChanges(this.cli, entriesOf(settled));
    return this.#done(`Forgot ${path}.`, { ...decision, made }, settled, this.accepted);
  }

  async #pin(changes: PendingChange[]): Promise<Done> {
    const path = onlyNote(changes);
    const made = await this.notes.pin(path, true);
    const decision = await acceptChanges(this.cli, entriesOf(changes));
    return this.#done(`Pinned ${path}.`, { ...decision, made: [...made, ...decision.made] }, changes, this.accepted);
  }
}

// What both lists can do to one note. Each is an operation of the user's, and gives the operations that it made.
import { ulid } from "ulid";
import { readBytes, removeAll, sameBytes } from "../../core/base/files.ts";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { editPlan } from "../../core/change/edit/editing.ts";
import { alreadyConfirmed, writeAsDecided } from "../../core/change/review/decide.ts";
import { decodeNote, isMarkdown } from "../../core/formats/notes/mod.ts";
import forget from "../../core/operations/forget.ts";
import type { Operation } from "../../core/operations/runner/define.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import setProperties from "../../core/operations/set_properties.ts";
import { loadNote, type NoteFile } from "../../core/store/brain/find_note.ts";
import type { Cli } from "../command.ts";

/** A copy of a note for the editor, and the note as it was then. */
interface Draft {
  name: string;
  original: NoteFile;
}

export class NoteActions {
  /** By path: edits that could not be saved, which the next `edit` opens again. */
  readonly #unsaved = new Map<string, Draft>();

  constructor(private readonly cli: Cli) {}

  /** Where the edits that were never saved are. */
  get unsavedDrafts(): string[] {
    return [...this.#unsaved.values()].map(({ name }) => `${this.cli.brain.stateDir}/${name}`);
  }

  forget(path: string): Promise<string[]> {
    return this.#perform(forget, { path });
  }

  confirm(path: string): Promise<string[]> {
    return this.#perform(setProperties, { path, set: { confirmed: this.cli.brain.today() } });
  }

  pin(path: string, isPinned: boolean): Promise<string[]> {
    return this.#perform(setProperties, isPinned ? { path, set: { pinned: true } } : { path, remove: ["pinned"] });
  }

  /** The editor gets a copy, so that the result passes the same checks as any other write. */
  async edit(path: string): Promise<string[]> {
    const { brain, host } = this.cli;
    const draft = this.#unsaved.get(path) ?? this.#newDraft(path);
    const file = `${brain.stateDir}/${draft.name}`;
    const exitCode = await host.launcher.screen.edit(draft.name);
    const bytes = readBytes(file);
    const isChanged = bytes !== undefined && !sameBytes(bytes, draft.original.bytes);
    let made: string[] = [];
    if (isChanged) {
      this.#unsaved.set(path, draft);
      if (exitCode === 0) made = await this.#save(draft, bytes);
    }
    if (!isChanged || exitCode === 0) {
      this.#unsaved.delete(path);
      removeAll(file);
    }
    if (exitCode === 0) return made;
    throw new Problem("unavailable", `The editor ended with code ${exitCode}, so nothing was saved.`, "Check $EDITOR.");
  }

  #newDraft(path: string): Draft {
    const { brain } = this.cli;
    if (!isMarkdown(path) || brain.locate(path).kind !== "file") {
      throw new Problem("not_found", `There is no note at ${path}.`, "Accept or undo the change.");
    }
    const draft = { name: `draft-${ulid()}.md`, original: loadNote(brain, path) };
    Deno.writeFileSync(`${brain.stateDir}/${draft.name}`, draft.original.bytes, { mode: 0o600 });
    return draft;
  }

  async #save(draft: Draft, bytes: Uint8Array): Promise<string[]> {
    const { original } = draft;
    const plan = (): Promise<ReturnType<typeof editPlan>> => {
      const text = decodeNote(bytes);
      if (text === undefined) throw new Problem("invalid_note", "The editor did not save it as UTF-8.", "");
      if (sameBytes(loadNote(this.cli.brain, original.path).bytes, original.bytes)) {
        return Promise.resolve(editPlan(original, text));
      }
      throw new Problem("conflict", `${original.path} changed while you were editing it.`, "");
    };
    try {
      const { made } = await writeAsDecided(this.cli, "edit", plan);
      return made;
    } catch (error) {
      const { code, message } = toProblem(error);
      const next = code === "conflict" ? `Your text is in .cabecao/${draft.name}.` : "Press e to correct your text.";
      throw new Problem(code, `Not saved. ${message}`, next);
    }
  }

  async #perform(operation: Operation, input: Record<string, unknown>): Promise<string[]> {
    const result = await perform(operation, input, alreadyConfirmed(this.cli));
    return "op" in result && typeof result.op === "string" ? [result.op] : [];
  }
}

/** For after the screen has closed. */
export function draftNotices({ unsavedDrafts }: NoteActions): string[] {
  return unsavedDrafts.map((path) => `An edit that was not saved is in ${path}.`);
}

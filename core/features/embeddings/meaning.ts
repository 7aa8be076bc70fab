import { deleteDatabase, isCorruption } from "../../base/database.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { warn } from "../../base/warn.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { hitFor, rank, search, type SearchRequest, type SearchResult, wordsOf } from "../../store/search/mod.ts";
import { backlogLock } from "./backlog.ts";
import { blend, isLiteral, nearest } from "./blend.ts";
import { Embedder } from "./embedder.ts";
import { installedModel } from "./installed.ts";
import { settingOf } from "./setting.ts";
import { type Similarity, VectorSpace } from "./space.ts";
import { STORE_FILE } from "./store.ts";

/** How many hits of each sort are weighed. */
const CANDIDATES = 40;
/** A backlog this small is embedded before answering, so that what was just written is found. */
const MAX_INLINE_BACKLOG = 12;
const CATCH_UP_MS = 2_000;
/** How long a server works before it looks for edits, and lets another process have a turn. */
const SLICE_MS = 5_000;
const QUOTED_PHRASE = /["“][^"“”]*[\p{L}\d][^"“”]*["”]/u;

interface Session {
  space: VectorSpace;
  embedder: Embedder;
}

interface Comparison {
  /** Absent when the model could not be used. */
  similarities?: Similarity[];
  /** Why not every note was reached. */
  notice?: string;
}

/** Search by meaning for one brain. Whatever goes wrong in it, keywords still answer. */
export class Meaning {
  #session?: Session;
  #working = false;

  constructor(private readonly brain: Brain) {}

  /** `inBackground` is for servers: the backlog is worked through after the answer. */
  async search(index: NoteIndex, request: SearchRequest, inBackground: boolean = false): Promise<SearchResult> {
    const words = wordsOf(index, request);
    if (isLiteral(words)) return search(index, request);
    const { similarities, notice } = await this.#compare(index, words, "query");
    if (!similarities) return { ...search(index, request), notice };
    if (inBackground) this.#workThroughBacklog(index);
    const wide = { ...request, limit: Math.max(request.limit, CANDIDATES) };
    const byKeywords = search(index, wide);
    // A note that only meaning finds would not hold the phrase, or pass the operators.
    const needsPhrase = QUOTED_PHRASE.test(request.query) && !byKeywords.phrasesIgnored;
    const byMeaning = needsPhrase || byKeywords.operators ? [] : nearest(index, similarities, wide);
    const blended = blend(index, request, byKeywords.hits, byMeaning, similarities);
    const hits = blended.map(({ row, score, byWords, start }) => {
      return byWords ? { ...byWords, score } : hitFor(index, row, score, start);
    });
    return { ...byKeywords, hits, notice };
  }

  /** The best notes for any text. */
  async rank(index: NoteIndex, request: SearchRequest): Promise<NoteRow[]> {
    const { similarities = [] } = await this.#compare(index, request.query, "query");
    const byKeywords = rank(index, request);
    const byMeaning = nearest(index, similarities, request);
    return blend(index, request, byKeywords, byMeaning, similarities).map(({ row }) => row);
  }

  /** How close each note is to a text, by path. Empty when the model could not be used. */
  async closeness(index: NoteIndex, text: string, role: "query" | "passage"): Promise<Map<string, number>> {
    const { similarities = [] } = await this.#compare(index, text, role);
    // Only a server lives long enough to get through a backlog.
    if (this.brain.isServed) this.#workThroughBacklog(index);
    return new Map(similarities.map(({ path, best }) => [path, best]));
  }

  /** Loads the model and catches up, so that a later call is quick. */
  async warmUp(index: NoteIndex): Promise<void> {
    await this.#compare(index, "ready", "query");
  }

  /** Compares a text with every note. A failure becomes the notice. */
  async #compare(index: NoteIndex, text: string, role: "query" | "passage"): Promise<Comparison> {
    try {
      const { space, embedder } = this.#open();
      const [vector] = await Promise.all([embedder.embed(text, role), space.refresh(index)]);
      if (space.backlog > 0 && space.backlog <= MAX_INLINE_BACKLOG) {
        await space.fill(index, [embedder], { until: performance.now() + CATCH_UP_MS });
      }
      const notice = `${plural(space.backlog, "passage")} can be found only by keywords so far; ` +
        "`cabecao embeddings on` embeds the rest.";
      return { similarities: space.compare(vector), notice: space.backlog > 0 ? notice : undefined };
    } catch (error) {
      this.#close();
      if (isCorruption(error)) deleteDatabase(`${this.brain.stateDir}/${STORE_FILE}`);
      const { message, nextStep } = toProblem(error);
      return { notice: `Searched by keywords only. ${message} ${nextStep}` };
    }
  }

  #open(): Session {
    const { brain } = this;
    const { fingerprint } = settingOf(brain.config);
    const open = this.#session;
    if (open && open.space.model.fingerprint === fingerprint && !open.space.isDetached) return open;
    this.#close();
    const model = fingerprint && installedModel(brain.host.cacheDir, fingerprint);
    if (!model) {
      throw new Problem(
        "unavailable",
        "The model for search by meaning is missing on this machine.",
        "The user installs it with `cabecao embeddings on`.",
      );
    }
    this.#session = { space: new VectorSpace(brain, model), embedder: new Embedder(model, brain.host.launcher.thread) };
    return this.#session;
  }

  #close(): void {
    this.#session?.embedder[Symbol.dispose]();
    this.#session?.space[Symbol.dispose]();
    this.#session = undefined;
  }

  /** Nothing waits for it, so it never rejects. */
  async #workThroughBacklog(index: NoteIndex): Promise<void> {
    const session = this.#session;
    if (!session || this.#working) return;
    this.#working = true;
    try {
      while (session === this.#session && session.space.backlog > 0 && settingOf(this.brain.config).enabled) {
        using lock = Deno.openSync(backlogLock(this.brain), { write: true, create: true });
        if (!lock.tryLockSync(true)) return;
        await session.space.refresh(index);
        const embedded = await session.space.fill(index, [session.embedder], { until: performance.now() + SLICE_MS });
        if (embedded === 0) return;
      }
    } catch (error) {
      // Closing the session, as a change of model does, cuts its work short.
      if (session === this.#session) warn("Passages could not be embedded in the background", error);
    } finally {
      this.#working = false;
    }
  }
}

const meanings = new WeakMap<Brain, Meaning>();

/** One for each brain, so that a server loads its model once. */
export function meaningFor(brain: Brain): Meaning {
  return meanings.getOrInsertComputed(brain, () => new Meaning(brain));
}

import { deleteDatabase, isCorruption } from "../../base/database.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { hitFor, rank, search, type SearchRequest, type SearchResult } from "../../store/search/mod.ts";
import { backlogLock } from "./backlog.ts";
import { blend, isLiteral, nearest } from "./blend.ts";
import { Embedder } from "./embedder.ts";
import { installedModel } from "./installed.ts";
import { passagesOf } from "./passages.ts";
import { settingOf } from "./setting.ts";
import { type Closeness, Space } from "./space.ts";
import { STORE_FILE } from "./store.ts";

/** How many hits of each sort are weighed. */
const CANDIDATES = 40;
/** A backlog this small is embedded before answering, so that what was just written is found. */
const FEW_PASSAGES = 12;
const CATCH_UP_MS = 2_000;
/** How long a server works before it looks for edits, and lets another process have a turn. */
const SLICE_MS = 5_000;
const DUPLICATE = 0.65;
const MOST_DUPLICATES = 5;

interface Session {
  space: Space;
  embedder: Embedder;
}

/** Search by meaning for one brain. Whatever goes wrong in it, keywords still answer. */
export class Meaning {
  #session?: Session;
  #working = false;

  constructor(private readonly brain: Brain) {}

  /** `inBackground` is for servers: the backlog is worked through after the answer. */
  async search(
    index: NoteIndex,
    request: SearchRequest,
    inBackground = false,
  ): Promise<SearchResult> {
    if (isLiteral(request.query)) return search(index, request);
    const { all, notice } = await this.#compare(index, request.query, "query");
    if (!all) return { ...search(index, request), notice };
    if (inBackground) this.#workThroughBacklog(index);
    const wide = { ...request, limit: Math.max(request.limit, CANDIDATES) };
    const result = search(index, wide);
    const needsPhrase = /["“][^"“”]*[\p{L}\d][^"“”]*["”]/u.test(request.query) && !result.phrasesIgnored;
    const hits = blend(index, request, result.hits, needsPhrase ? [] : nearest(index, all, wide), all)
      .map(({ row, score, byWords, start }) => byWords ? { ...byWords, score } : hitFor(index, row, score, start));
    return { ...result, hits, notice };
  }

  /** The best notes for any text. */
  async rank(index: NoteIndex, request: SearchRequest): Promise<NoteRow[]> {
    const { all = [] } = await this.#compare(index, request.query, "query");
    return blend(index, request, rank(index, request), nearest(index, all, request), all).map(({ row }) => row);
  }

  /** Loads the model and catches up, so that a later call is quick. */
  async warmUp(index: NoteIndex): Promise<void> {
    await this.#compare(index, "ready", "query");
  }

  /** Notes that say much the same as this new one, in whatever words. */
  async duplicates(index: NoteIndex, title: string, request: SearchRequest): Promise<NoteRow[]> {
    const [{ text }] = passagesOf(title, request.query, []);
    const { all = [] } = await this.#compare(index, text, "passage");
    return nearest(index, all, { ...request, limit: MOST_DUPLICATES }, DUPLICATE);
  }

  async #compare(
    index: NoteIndex,
    text: string,
    role: "query" | "passage",
  ): Promise<{ all?: Closeness[]; notice?: string }> {
    try {
      const { space, embedder } = this.#open();
      const [vector] = await Promise.all([embedder.embed(text, role), space.refresh(index)]);
      if (space.backlog > 0 && space.backlog <= FEW_PASSAGES) {
        await space.fill(index, [embedder], { until: performance.now() + CATCH_UP_MS });
      }
      const notice = `${plural(space.backlog, "passage")} can be found only by keywords so far; ` +
        "`cabecao embeddings on` embeds the rest.";
      return { all: space.compare(vector), notice: space.backlog > 0 ? notice : undefined };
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
    const space = this.#session?.space;
    if (space && space.model.fingerprint === fingerprint && !space.isDetached) return this.#session!;
    this.#close();
    const model = fingerprint && installedModel(brain.host.cacheDir, fingerprint);
    if (!model) {
      throw new Problem(
        "unavailable",
        "The model for search by meaning is missing on this machine.",
        "The user installs it with `cabecao embeddings on`.",
      );
    }
    return this.#session = {
      space: new Space(brain, model),
      embedder: new Embedder(model, brain.host.launcher.thread),
    };
  }

  #close(): void {
    this.#session?.embedder[Symbol.dispose]();
    this.#session?.space[Symbol.dispose]();
    this.#session = undefined;
  }

  async #workThroughBacklog(index: NoteIndex): Promise<void> {
    const session = this.#session;
    if (!session || this.#working) return;
    this.#working = true;
    try {
      while (session === this.#session && session.space.backlog > 0 && settingOf(this.brain.config).enabled) {
        using lock = Deno.openSync(backlogLock(this.brain), { write: true, create: true });
        if (!lock.tryLockSync(true)) return;
        await session.space.refresh(index);
        if (await session.space.fill(index, [session.embedder], { until: performance.now() + SLICE_MS }) === 0) return;
      }
    } catch {
      // The next search meets the same fault, and reports it.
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

// The branch on which vectors travel. The remote's is the truth, and the local one is the remote's plus one commit of
// what it lacks. So nothing is ever merged, and what one machine compacts no other brings back.
import {
  configuredIdentity,
  entriesAt,
  FILE_MODE,
  readBlobs,
  storeCommit,
  type TreeEntry,
} from "../../base/git/objects.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type Remote, remoteOutput, remoteProblem, runRemote } from "../remote/remote.ts";
import { modelOfSegment, readSegment, type Segment } from "./segments.ts";
import type { VectorStore } from "./store.ts";

export const BRANCH = "cabecao/vectors";
const REF = `refs/heads/${BRANCH}`;

/** The branch at one commit. With none, it is yet to be made. */
export interface Tip {
  commit?: string;
  files: Map<string, TreeEntry>;
}

export class VectorBranch {
  constructor(private readonly brain: Brain, private readonly store: VectorStore, private readonly remote?: Remote) {}

  get hasRemote(): boolean {
    return this.remote !== undefined;
  }

  async #tipOf(ref: string): Promise<Tip> {
    const { git } = this.brain;
    const commit = await git.maybe(["rev-parse", "--quiet", "--verify", `${ref}^{commit}`]);
    return { commit, files: commit ? await entriesAt(git, commit) : new Map() };
  }

  local(): Promise<Tip> {
    return this.#tipOf(REF);
  }

  /** The remote's branch, or the local one in a brain with no remote. */
  async fetch(): Promise<Tip> {
    if (!this.remote) return await this.local();
    const tracking = `refs/remotes/${this.remote.name}/${BRANCH}`;
    const flags = ["--progress", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"];
    const args = ["fetch", ...flags, "--", this.remote.name, `+${REF}:${tracking}`];
    const output = await runRemote(this.brain, args);
    if (output.code === 0) return await this.#tipOf(tracking);
    if (/couldn't find remote ref/.test(output.stderr)) return { files: new Map() };
    throw remoteProblem(args, output);
  }

  /** Stores the vectors of the segments not read before: one model's, or all. */
  async importSegments({ files }: Tip, onlyModel?: string): Promise<void> {
    const known = this.store.segments();
    for (const { path, blob } of files.values()) {
      const model = modelOfSegment(path);
      if (!model || !blob || known.has(path)) continue;
      if (onlyModel && model !== onlyModel) continue;
      const blobs = await readBlobs(this.brain.git, [blob]);
      const bytes = blobs.get(blob);
      const vectors = bytes ? await readSegment(path, bytes) : [];
      this.store.put(model, vectors, path);
    }
  }

  /** Stores a commit that adds segments, and `others`, to `parent`. It moves no ref. */
  async commit(
    parent: string | undefined,
    segments: Segment[],
    message: string,
    others: TreeEntry[] = [],
  ): Promise<string> {
    const { git } = this.brain;
    const entries = [...others];
    for (const { path, bytes } of segments) {
      const blob = await git.text(["hash-object", "-w", "--no-filters", "--stdin"], { input: bytes });
      entries.push({ path, mode: FILE_MODE, blob });
    }
    const identity = await configuredIdentity(git);
    const parents = parent ? [parent] : [];
    return await storeCommit(git, { parents, entries, message: `${message}\n`, identity, date: this.brain.now() });
  }

  /** False when the remote's branch is no longer at `base`. */
  async push(commit: string, base: Tip): Promise<boolean> {
    if (!this.remote) return true;
    const lease = `--force-with-lease=${REF}:${base.commit ?? ""}`;
    const flags = ["--progress", "--no-follow-tags", "--no-signed", lease];
    try {
      await remoteOutput(this.brain, ["push", ...flags, "--", this.remote.name, `${commit}:${REF}`]);
      return true;
    } catch (error) {
      // A push that lost a race is expected. Any other failure leaves the remote's branch where it was.
      const latest = await this.fetch();
      if (latest.commit === base.commit) throw error;
      return false;
    }
  }

  /** Moves the local branch, and notes which segments hold which vectors. */
  async moveTo(commit: string, segments: Segment[] = []): Promise<void> {
    await this.brain.git.text(["update-ref", REF, commit]);
    for (const { model, vectors, path } of segments) this.store.put(model, vectors, path);
    const { files } = await this.local();
    this.store.forgetSegmentsExcept([...files.keys()]);
  }
}

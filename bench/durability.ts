// The durability tests at full size. Each part throws at the first loss.
// deno task build && deno run -A bench/durability.ts [appends] [kills] [simulation]
type Counts = Record<string, number>;
type Trial = (first: number, second: number) => Promise<Counts>;

/** By a computed name, which keeps the tests' untyped code out of the type check. */
function fromTests(file: string): Promise<Record<string, Trial>> {
  return import(new URL(`../tests/support/${file}`, import.meta.url).href);
}

/** Shares `size` among the seeds, runs one on each core at a time, and adds up their counts. */
async function overSeeds(trial: Trial, seeds: number, size: number): Promise<Counts> {
  const totals: Counts = {};
  // Each core takes its next seed from this one iterator.
  const waiting = Array.from({ length: seeds }, (_, at) => at + 1).values();
  await Promise.all(Array.from({ length: navigator.hardwareConcurrency }, async () => {
    for (const seed of waiting) {
      const counts = await trial(seed, size / seeds);
      console.error(`seed ${seed} of ${seeds}`, JSON.stringify(counts));
      for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
    }
  }));
  return totals;
}

const PARTS: Record<string, () => Promise<Counts>> = {
  async appends() {
    const { appendTogether } = await fromTests("durability.ts");
    return await appendTogether(8, 1_000);
  },
  async kills() {
    const { killAtRandom } = await fromTests("durability.ts");
    return await overSeeds(killAtRandom, 10, 500);
  },
  async simulation() {
    const { simulate } = await fromTests("simulation.ts");
    const steps = 10_000;
    return { steps, ...await overSeeds(simulate, 20, steps) };
  },
};

for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`Choose from: ${Object.keys(PARTS).join(", ")}.`);
  const started = performance.now();
  const figures = await PARTS[name]();
  console.log(name, JSON.stringify({ ...figures, seconds: Math.round((performance.now() - started) / 1000) }));
}

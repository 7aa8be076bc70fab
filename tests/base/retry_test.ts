import assert from "node:assert/strict";
import { retry, RetryableError } from "../../core/base/retry.ts";

const giveUp = (last) => new Error(`gave up after: ${last.message}`);

Deno.test("a step runs again until it succeeds, and waits as long as it asked to", async () => {
  const started = performance.now();
  const step = (attempt) => attempt < 3 ? Promise.reject(new RetryableError("busy", 20)) : Promise.resolve(attempt);
  assert.equal(await retry(step, { attempts: 3, giveUp }), 3);
  assert.ok(performance.now() - started >= 35);
});

Deno.test("the last attempt's failure goes to giveUp", async () => {
  const step = (attempt) => Promise.reject(new RetryableError(`attempt ${attempt}`));
  await assert.rejects(retry(step, { attempts: 2, giveUp }), { message: "gave up after: attempt 2" });
});

Deno.test("any other error ends it at once", async () => {
  const step = (attempt) => Promise.reject(new RangeError(`attempt ${attempt}`));
  await assert.rejects(retry(step, { attempts: 5, giveUp }), { name: "RangeError", message: "attempt 1" });
});

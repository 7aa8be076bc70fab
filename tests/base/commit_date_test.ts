import assert from "node:assert/strict";
import { formatDate } from "../../core/base/dates.ts";

Deno.test("a commit's date takes Moment's ordinals, fractions and offsets", () => {
  const days = [1, 2, 3, 11, 13, 22, 25].map((day) => formatDate(new Date(2026, 0, day), "Do"));
  assert.deepEqual(days, ["1st", "2nd", "3rd", "11th", "13th", "22nd", "25th"]);
  const moment = new Date(1_800_000_000_042);
  assert.equal(Date.parse(formatDate(moment, "YYYY-MM-DD[T]HH:mm:ss.SSSZ")), moment.getTime());
  assert.match(formatDate(moment, "X ZZ"), /^1800000000 [+-]\d{4}$/);
});

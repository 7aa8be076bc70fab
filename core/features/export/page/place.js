// Keeps what the reader is looking at in the address, so that Back, a reload and a bookmark all return to it.
import { byId, data, notes, view } from "./model.js";
/** @import { Note } from "./model.js" */

/** @typedef {{ note?: Note, day: string, query: string }} Place */

/** @returns {Place} */
export function readPlace() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const day = fields.get("day") ?? "";
  const isDay = /^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(Date.parse(day));
  return {
    note: notes.find(({ path }) => path === fields.get("note")),
    day: isDay ? day : data.day,
    query: fields.get("search") ?? "",
  };
}

/** The address of a note, or of none, with the day and the search as they are. @param {Note} [note] */
export function placeFields(note) {
  const fields = new URLSearchParams();
  if (note) fields.set("note", note.path);
  if (view.day !== data.day) fields.set("day", view.day);
  if (byId("search").value) fields.set("search", byId("search").value);
  return fields.toString();
}

/** Another note is a step that Back takes back. A search or a date only updates the step. */
export function savePlace() {
  const fields = placeFields(view.selected);
  if (fields === location.hash.slice(1)) return;
  if (view.selected === readPlace().note) history.replaceState(null, "", `#${fields}`);
  else history.pushState(null, "", `#${fields}`);
}

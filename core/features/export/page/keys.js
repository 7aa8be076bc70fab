// The keyboard's way to every note: through the lists, and across the graph.
import { byId, view } from "./model.js";
import { bringIntoView, noteToward } from "./stage.js";
/** @import { Actions } from "./panels.js" */

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The search box, and then the rows below it. @param {KeyboardEvent} event */
function moveInLists(event) {
  const step = DIRECTIONS[event.key]?.[1];
  /** @type {HTMLElement[]} */
  const stops = [byId("search"), ...byId("lists").querySelectorAll("button")];
  const at = stops.findIndex((stop) => stop === event.target);
  if (!step || event.isComposing || event.altKey) return;
  event.preventDefault();
  stops[at + step]?.focus();
}

/** @param {KeyboardEvent} event @param {Actions} actions */
function moveOnGraph(event, { hover, select }) {
  if (event.key === "Enter" && view.hovered) return select(view.hovered);
  const direction = DIRECTIONS[event.key];
  // With Alt, the arrows are the browser's Back and Forward.
  if (!direction || event.altKey) return;
  event.preventDefault();
  const note = noteToward(view.hovered ?? view.selected, ...direction);
  if (!note) return;
  hover(note);
  bringIntoView(note);
  byId("spoken").textContent = note.title;
}

/** @param {Actions} actions */
export function wireKeys(actions) {
  byId("search").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) actions.select(view.found?.[0]);
    else moveInLists(event);
  });
  byId("lists").addEventListener("keydown", moveInLists);
  byId("notes").addEventListener("keydown", (event) => moveOnGraph(event, actions));
  byId("notes").addEventListener("blur", () => actions.hover());
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && view.selected) actions.close();
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    byId("search").focus();
  });
}

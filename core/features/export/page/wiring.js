// Connects the controls, the pointer and the keys to the view.
import { byId, neighboursOf, notes, search, turningDays, view } from "./model.js";
import { buildPanels, showPanels } from "./panels.js";
import { frame, noteAt, pan, redraw, zoom } from "./stage.js";

const [surface, searchBox, slider, dayBox] = ["notes", "search", "slider", "day"].map(byId);
const days = turningDays();

/** @type {import("./panels.js").Actions} */
const actions = {
  refresh() {
    view.found = search(searchBox.value);
    showPanels(actions);
    redraw();
  },
  select(note) {
    [view.selected, view.hovered] = [note, undefined];
    byId("side").scrollTop = 0;
    actions.refresh();
    if (note) frame([note, ...neighboursOf(note)]);
  },
  hover(note) {
    if (note === view.hovered) return;
    view.hovered = note;
    surface.style.cursor = note ? "pointer" : "";
    redraw({ keepLinks: true });
  },
};

/** @param {string} day */
function setDay(day) {
  view.day = day;
  slider.value = String(Math.max(0, days.findLastIndex((step) => step <= day)));
  slider.ariaValueText = day;
  actions.refresh();
}

slider.max = String(days.length - 1);
slider.disabled = days.length === 1;
if (slider.disabled) slider.title = "No note has a date on which it starts or ends.";
slider.addEventListener("input", () => setDay(dayBox.value = days[slider.valueAsNumber]));
dayBox.addEventListener("input", () => dayBox.value && setDay(dayBox.value));

searchBox.addEventListener("input", () => {
  actions.select();
  frame(view.found ?? notes);
});
searchBox.addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing) actions.select(view.found?.[0]);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") actions.select();
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  searchBox.focus();
});
byId("close").addEventListener("click", () => actions.select());
byId("in").addEventListener("click", () => zoom(1.6));
byId("out").addEventListener("click", () => zoom(1 / 1.6));
byId("fit").addEventListener("click", () => frame(notes));

/** Where each finger or button that is down last was. @type {Map<number, { x: number, y: number }>} */
const pointers = new Map();
let travelled = 0;

surface.addEventListener("pointerdown", ({ pointerId, offsetX: x, offsetY: y }) => {
  surface.setPointerCapture(pointerId);
  if (pointers.set(pointerId, { x, y }).size === 1) travelled = 0;
});
surface.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  const last = pointers.get(pointerId);
  if (!last) return actions.hover(noteAt(x, y));
  const other = [...pointers.values()].find((pointer) => pointer !== last);
  pointers.set(pointerId, { x, y });
  travelled += Math.hypot(x - last.x, y - last.y);
  if (!other) return pan(x - last.x, y - last.y);
  zoom(Math.hypot(x - other.x, y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1), other.x, other.y);
});
surface.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));
surface.addEventListener("pointerleave", () => actions.hover());
surface.addEventListener("click", ({ offsetX, offsetY }) => travelled < 5 && actions.select(noteAt(offsetX, offsetY)));
surface.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad arrives as a wheel with the control key, in smaller steps.
  zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event.offsetX, event.offsetY);
}, { passive: false });

buildPanels(actions);
setDay(dayBox.value = view.day);
frame(notes);
new ResizeObserver(() => redraw()).observe(surface);
matchMedia("(prefers-color-scheme: dark)").onchange = () => redraw();

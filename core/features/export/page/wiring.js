// Connects the controls, the pointer and the keys to the view.
import { byId, neighboursOf, notes, search, sliderDays, view } from "./model.js";
import { buildPanels, showPanels } from "./panels.js";
import { noteAt, pan, redraw, zoom, zoomToFit } from "./stage.js";

const ZOOM_STEP = 1.6;
/** A pointer that travels this many pixels while it is down was dragged, not clicked. */
const DRAG_DISTANCE = 5;

const surface = byId("notes");
const searchBox = byId("search");
const slider = byId("slider");
const dayBox = byId("day");
const days = sliderDays();

/** @type {import("./panels.js").Actions} */
const actions = {
  refresh() {
    view.found = search(searchBox.value);
    showPanels(actions);
    redraw();
  },
  select(note) {
    view.selected = note;
    view.hovered = undefined;
    byId("side").scrollTop = 0;
    actions.refresh();
    if (note) zoomToFit([note, ...neighboursOf(note)]);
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
slider.addEventListener("input", () => {
  const day = days[slider.valueAsNumber];
  dayBox.value = day;
  setDay(day);
});
dayBox.addEventListener("input", () => {
  if (dayBox.value) setDay(dayBox.value);
});

searchBox.addEventListener("input", () => {
  actions.select();
  zoomToFit(view.found ?? notes);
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
byId("in").addEventListener("click", () => zoom(ZOOM_STEP));
byId("out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
byId("fit").addEventListener("click", () => zoomToFit(notes));

/** Where each finger or button that is down last was. @type {Map<number, { x: number, y: number }>} */
const pointers = new Map();
let travelled = 0;

surface.addEventListener("pointerdown", ({ pointerId, offsetX: x, offsetY: y }) => {
  surface.setPointerCapture(pointerId);
  pointers.set(pointerId, { x, y });
  if (pointers.size === 1) travelled = 0;
});
surface.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
  const last = pointers.get(pointerId);
  if (!last) return actions.hover(noteAt(x, y));
  const other = [...pointers.values()].find((pointer) => pointer !== last);
  pointers.set(pointerId, { x, y });
  travelled += Math.hypot(x - last.x, y - last.y);
  if (!other) return pan(x - last.x, y - last.y);
  // Two fingers are a pinch.
  const gapBefore = Math.hypot(last.x - other.x, last.y - other.y) || 1;
  const gapAfter = Math.hypot(x - other.x, y - other.y);
  zoom(gapAfter / gapBefore, other.x, other.y);
});
surface.addEventListener("lostpointercapture", ({ pointerId }) => pointers.delete(pointerId));
surface.addEventListener("pointerleave", () => actions.hover());
surface.addEventListener("click", ({ offsetX, offsetY }) => {
  if (travelled < DRAG_DISTANCE) actions.select(noteAt(offsetX, offsetY));
});
surface.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a touchpad arrives as a wheel with the control key, in smaller steps.
  zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), event.offsetX, event.offsetY);
}, { passive: false });

buildPanels(actions);
dayBox.value = view.day;
setDay(view.day);
zoomToFit(notes);
new ResizeObserver(() => redraw()).observe(surface);
matchMedia("(prefers-color-scheme: dark)").onchange = () => redraw();

// Connects the controls, the pointer and the keys to the view.
import { wireKeys } from "./keys.js";
import { byId, neighboursOf, notes, search, sliderDays, view } from "./model.js";
import { buildPanels, showPanels } from "./panels.js";
import { readPlace, savePlace } from "./place.js";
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
    openNote(note);
    savePlace();
  },
  close() {
    const { selected } = view;
    actions.select();
    // The focus would be lost with the note's panel, so it goes back to the note's row.
    const row = [...byId("lists").querySelectorAll("button")].find(({ title }) => title === selected?.path);
    (row ?? surface).focus({ preventScroll: true });
  },
  hover(note) {
    if (note === view.hovered) return;
    view.hovered = note;
    surface.style.cursor = note ? "pointer" : "";
    redraw({ keepLinks: true });
  },
};

/** @param {import("./model.js").Note} [note] */
function openNote(note) {
  view.selected = note;
  byId("side").scrollTop = 0;
  actions.refresh();
  actions.hover();
  if (!note) return;
  zoomToFit([note, ...neighboursOf(note)]);
  // Whoever is walking the graph stays on it. Otherwise the row that had the focus is gone.
  if (document.activeElement !== surface) byId("title").focus({ preventScroll: true });
  byId("title").scrollIntoView({ block: "nearest" });
}

/** Sets every control from the address, whatever the browser has put back into it. */
function restorePlace() {
  const { note, day, query } = readPlace();
  searchBox.value = query;
  dayBox.value = day;
  setDay(day);
  openNote(note);
  if (!note) zoomToFit(view.found ?? notes);
}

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
  openNote();
  zoomToFit(view.found ?? notes);
});
// Not at each key or step of the slider: browsers limit how often a page may change its address.
for (const control of [searchBox, slider, dayBox]) control.addEventListener("change", savePlace);
byId("close").addEventListener("click", actions.close);
byId("fold").addEventListener("click", () => {
  byId("fold").ariaExpanded = String(byId("fold").ariaExpanded !== "true");
});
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

wireKeys(actions);
buildPanels(actions);
restorePlace();
addEventListener("pageshow", restorePlace);
addEventListener("popstate", restorePlace);
new ResizeObserver(() => redraw()).observe(surface);
matchMedia("(prefers-color-scheme: dark)").onchange = () => redraw();

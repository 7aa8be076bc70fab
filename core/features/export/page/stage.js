// Draws the graph. The links lie on a canvas of their own, which is only slid about while the camera moves.
import { byId, groupOf, links, neighboursOf, notes, validityOf, view } from "./model.js";
/** @import { Note } from "./model.js" */

/** @param {string} id */
function contextOf(id) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById(id));
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

const linkPen = contextOf("links");
const notePen = contextOf("notes");

const MAX_LABELS = 70;
const MAX_LABEL_CANDIDATES = 8 * MAX_LABELS;
const MAX_LABEL_LENGTH = 36;
/** Links are drawn this many at a time, so that the page stays responsive. */
const LINKS_PER_FRAME = 2_500;
/** How long the camera must rest before that many links are drawn again. */
const LINK_DELAY_MS = 150;
const MIN_SCALE = 0.2;
const MAX_FIT_SCALE = 90;
const MAX_SCALE = 2 * MAX_FIT_SCALE;

// In CSS pixels.
const LABEL_HEIGHT = 20;
const OFFSCREEN_MARGIN = 20;
const HIT_DISTANCE = 8;

/** A note at (x, y) is drawn at `x * scale + left`, `y * scale + top`. */
const camera = { scale: 1, left: 0, top: 0 };
/** The camera as it was when the links were last drawn. */
let linkCamera = { ...camera };
let noteFrame = 0;
let linkFrame = 0;
let linkTimer = 0;

/** @param {number} value @param {number} min @param {number} max */
const clamp = (value, min, max) => Math.max(min, Math.min(max, value));
/** @param {string} name */
const themeColour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
/** @param {Note} note */
const xOf = (note) => note.x * camera.scale + camera.left;
/** @param {Note} note */
const yOf = (note) => note.y * camera.scale + camera.top;
/** @param {Note} note */
const isShown = (note) => !groupOf(note).hidden;

/** A dot grows with the zoom and with the note's links, each up to a limit. @param {Note} note */
function radiusOf(note) {
  const forZoom = Math.min(7, 0.8 + camera.scale * 0.16);
  const forLinks = Math.min(3.4, 0.85 + Math.sqrt(note.degree) / 9);
  return forZoom * forLinks;
}

/** Setting a canvas's size clears it. @param {CanvasRenderingContext2D} pen */
function clear(pen) {
  const { canvas } = pen;
  const { clientWidth, clientHeight } = canvas;
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
}

/** @param {CanvasRenderingContext2D} pen @param {Note} from @param {Note} to */
function drawLine(pen, from, to) {
  pen.beginPath();
  pen.moveTo(xOf(from), yOf(from));
  pen.lineTo(xOf(to), yOf(to));
  pen.stroke();
}

/** @param {Note[]} candidates */
function onScreen(candidates) {
  const { clientWidth, clientHeight } = notePen.canvas;
  /** @param {number} position @param {number} size */
  const within = (position, size) => position > -OFFSCREEN_MARGIN && position < size + OFFSCREEN_MARGIN;
  return candidates.filter((note) =>
    isShown(note) && within(xOf(note), clientWidth) && within(yOf(note), clientHeight)
  );
}

function drawLinks() {
  clear(linkPen);
  linkCamera = { ...camera };
  linkPen.canvas.style.transform = "";
  const visible = new Set(onScreen(notes));
  const pending = links.filter(({ from, to }) =>
    (visible.has(from) || visible.has(to)) && [from, to].every((end) => isShown(end) && validityOf(end) === "current")
  );
  linkPen.strokeStyle = themeColour("link");
  // The more links, the fainter each.
  linkPen.globalAlpha = clamp(5 / Math.sqrt(pending.length), 0.025, 0.4);
  const drawBatch = () => {
    for (const { from, to } of pending.splice(-LINKS_PER_FRAME)) drawLine(linkPen, from, to);
    if (pending.length > 0) linkFrame = requestAnimationFrame(drawBatch);
  };
  drawBatch();
}

/** @param {Note[]} dots @param {{ alpha: number, minRadius?: number }} look */
function drawDots(dots, { alpha, minRadius = 0 }) {
  for (const note of dots.toReversed()) {
    const isCurrent = validityOf(note) === "current";
    const { colour } = groupOf(note);
    notePen.globalAlpha = isCurrent ? alpha : alpha * 0.6;
    notePen.fillStyle = colour;
    notePen.strokeStyle = colour;
    const radius = Math.max(minRadius, radiusOf(note));
    // This small, a square looks the same as a circle and costs far less.
    if (radius < 1.5) {
      notePen.fillRect(xOf(note) - radius, yOf(note) - radius, 2 * radius, 2 * radius);
      continue;
    }
    notePen.beginPath();
    notePen.arc(xOf(note), yOf(note), radius, 0, 2 * Math.PI);
    if (isCurrent) notePen.fill();
    else notePen.stroke();
  }
}

/** @param {Note} note */
function labelOf({ title }) {
  return title.length > MAX_LABEL_LENGTH ? `${title.slice(0, MAX_LABEL_LENGTH - 1).toWellFormed()}…` : title;
}

/** @typedef {{ x: number, y: number, halfWidth: number }} LabelBox */

/** @param {LabelBox} a @param {LabelBox} b */
function overlaps(a, b) {
  return Math.abs(a.y - b.y) < LABEL_HEIGHT && Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth;
}

/** Labels the first notes, below or else above, where no other label is. @param {Note[]} candidates */
function drawLabels(candidates) {
  notePen.font = "12px system-ui, sans-serif";
  notePen.textAlign = "center";
  notePen.lineJoin = "round";
  notePen.lineWidth = 3;
  notePen.fillStyle = themeColour("ink");
  notePen.strokeStyle = themeColour("paper");
  /** @type {LabelBox[]} */
  const placed = [];
  for (const note of candidates.slice(0, MAX_LABEL_CANDIDATES)) {
    const text = labelOf(note);
    const halfWidth = notePen.measureText(text).width / 2 + 8;
    // A label near an edge moves in, so that it is not cut off.
    const x = clamp(xOf(note), halfWidth - 4, notePen.canvas.clientWidth - halfWidth + 4);
    const below = { x, y: yOf(note) + radiusOf(note) + 13, halfWidth };
    const above = { x, y: yOf(note) - radiusOf(note) - 5, halfWidth };
    const box = [below, above].find((choice) => !placed.some((other) => overlaps(other, choice)));
    if (!box) continue;
    notePen.globalAlpha = validityOf(note) === "current" ? 1 : 0.45;
    notePen.strokeText(text, box.x, box.y);
    notePen.fillText(text, box.x, box.y);
    placed.push(box);
    if (placed.length === MAX_LABELS) break;
  }
}

function drawNotes() {
  noteFrame = 0;
  clear(notePen);
  const { selected, hovered, found } = view;
  const highlighted = selected ? [selected, ...neighboursOf(selected).sort((a, b) => b.degree - a.degree)] : found;
  const focused = [hovered, selected].filter((note) => note !== undefined);
  const visible = onScreen(notes);
  linkPen.canvas.style.opacity = highlighted ? "0.25" : "1";
  drawDots(visible, { alpha: highlighted ? 0.18 : 0.92 });
  notePen.strokeStyle = themeColour("accent");
  for (const note of focused) {
    notePen.globalAlpha = clamp(3 / Math.sqrt(note.degree), 0.12, 0.7);
    for (const other of neighboursOf(note).filter(isShown)) drawLine(notePen, note, other);
  }
  drawDots(onScreen(highlighted ?? []), { alpha: 1, minRadius: 3 });
  drawDots(focused, { alpha: 1, minRadius: 7 });
  const labelled = highlighted ? onScreen(highlighted) : visible;
  drawLabels([...new Set([...focused, ...labelled])]);
}

/** Draws the notes in the next frame, and the links too unless they stay as they are. */
export function redraw({ keepLinks = false } = {}) {
  noteFrame ||= requestAnimationFrame(drawNotes);
  if (keepLinks) return;
  const ratio = camera.scale / linkCamera.scale;
  const left = camera.left - linkCamera.left * ratio;
  const top = camera.top - linkCamera.top * ratio;
  linkPen.canvas.style.transform = `matrix(${ratio}, 0, 0, ${ratio}, ${left}, ${top})`;
  cancelAnimationFrame(linkFrame);
  clearTimeout(linkTimer);
  linkTimer = setTimeout(drawLinks, links.length > LINKS_PER_FRAME ? LINK_DELAY_MS : 0);
}

/** @param {number} dx @param {number} dy */
export function pan(dx, dy) {
  camera.left += dx;
  camera.top += dy;
  redraw();
}

/** Keeps the point (x, y) where it is. @param {number} factor */
export function zoom(factor, x = notePen.canvas.clientWidth / 2, y = notePen.canvas.clientHeight / 2) {
  const ratio = clamp(camera.scale * factor, MIN_SCALE, MAX_SCALE) / camera.scale;
  camera.scale *= ratio;
  pan((x - camera.left) * (1 - ratio), (y - camera.top) * (1 - ratio));
}

/** @param {number[]} values */
function rangeOf(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return { min: sorted[0], max: sorted[sorted.length - 1] };
}

/** Brings these notes into view, clear of the legend and the slider. @param {Note[]} wanted */
export function zoomToFit(wanted) {
  if (wanted.length === 0) return;
  const xs = rangeOf(wanted.map(({ x }) => x));
  const ys = rangeOf(wanted.map(({ y }) => y));
  const { clientWidth, clientHeight } = notePen.canvas;
  const cardsFloat = getComputedStyle(byId("key")).position === "absolute";
  const width = cardsFloat ? byId("key").offsetLeft : clientWidth;
  const height = cardsFloat ? byId("time").offsetTop : clientHeight;
  const scaleForWidth = 0.86 * width / (xs.max - xs.min + 1);
  const scaleForHeight = 0.9 * height / (ys.max - ys.min + 1);
  camera.scale = Math.min(MAX_FIT_SCALE, scaleForWidth, scaleForHeight);
  camera.left = (width - (xs.min + xs.max) * camera.scale) / 2;
  camera.top = (height - (ys.min + ys.max) * camera.scale) / 2;
  redraw();
}

/** @param {Note} note */
export function bringIntoView(note) {
  const { clientWidth, clientHeight } = notePen.canvas;
  const x = clamp(xOf(note), 0.15 * clientWidth, 0.7 * clientWidth);
  const y = clamp(yOf(note), 0.15 * clientHeight, 0.8 * clientHeight);
  pan(x - xOf(note), y - yOf(note));
}

/**
 * The nearest note that lies in a direction, or from nowhere the most linked.
 * @param {Note | undefined} from @param {number} dx @param {number} dy
 */
export function noteToward(from, dx, dy) {
  const shown = notes.filter(isShown);
  if (!from) return shown.at(0);
  /** @param {Note} note */
  const ahead = (note) => (note.x - from.x) * dx + (note.y - from.y) * dy;
  /** A step to the side counts double. @param {Note} note */
  const distance = (note) => ahead(note) + 2 * Math.abs((note.x - from.x) * dy - (note.y - from.y) * dx);
  return shown.filter((note) => ahead(note) > 0).sort((a, b) => distance(a) - distance(b)).at(0);
}

/** @param {number} x @param {number} y */
export function noteAt(x, y) {
  /** @type {Note | undefined} */
  let nearest;
  let nearestGap = HIT_DISTANCE;
  for (const note of notes) {
    const gap = Math.hypot(xOf(note) - x, yOf(note) - y) - radiusOf(note);
    if (gap < nearestGap && isShown(note)) {
      nearest = note;
      nearestGap = gap;
    }
  }
  return nearest;
}

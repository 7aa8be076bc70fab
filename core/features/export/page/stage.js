// Draws the graph. The links lie on a canvas of their own, which is only slid about while the camera moves.
import { byId, groupOf, links, neighboursOf, notes, validityOf, view } from "./model.js";
/** @import { Note } from "./model.js" */

const [linkPen, notePen] = ["links", "notes"].map((
  id,
) => /** @type {CanvasRenderingContext2D} */ (/** @type {HTMLCanvasElement} */ (document.getElementById(id)).getContext(
  "2d",
)));
const MOST_LABELS = 70;
/** Links are drawn this many at a time, between which the page answers the reader. */
const LINKS_A_FRAME = 2_500;
const CLOSEST = 90;

/** A note at (x, y) is drawn at `x * scale + left`, `y * scale + top`. */
const camera = { scale: 1, left: 0, top: 0 };
let linkCamera = { ...camera };
let [noteFrame, linkFrame, linkTimer] = [0, 0, 0];

/** @param {string} name */
const themed = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
/** @param {Note} note */
const xOf = (note) => note.x * camera.scale + camera.left;
/** @param {Note} note */
const yOf = (note) => note.y * camera.scale + camera.top;
/** @param {Note} note */
const radiusOf = (note) => Math.min(7, 0.8 + camera.scale * 0.16) * Math.min(3.4, 0.85 + Math.sqrt(note.degree) / 9);
/** @param {Note} note */
const isShown = (note) => !groupOf(note).hidden;

/** @param {CanvasRenderingContext2D} pen */
function wipe({ canvas }) {
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  canvas.getContext("2d")?.scale(devicePixelRatio, devicePixelRatio);
}

/** @param {CanvasRenderingContext2D} pen @param {Note} from @param {Note} to */
function drawLine(pen, from, to) {
  pen.beginPath();
  pen.moveTo(xOf(from), yOf(from));
  pen.lineTo(xOf(to), yOf(to));
  pen.stroke();
}

/** @param {Note[]} some */
function inSight(some) {
  const { clientWidth: width, clientHeight: height } = notePen.canvas;
  return some.filter((note) =>
    isShown(note) && xOf(note) > -20 && xOf(note) < width + 20 && yOf(note) > -20 && yOf(note) < height + 20
  );
}

function drawLinks() {
  wipe(linkPen);
  linkCamera = { ...camera };
  linkPen.canvas.style.transform = "";
  const seen = new Set(inSight(notes));
  const live = links.filter(({ from, to }) =>
    (seen.has(from) || seen.has(to)) && [from, to].every((end) => isShown(end) && validityOf(end) === "current")
  );
  linkPen.strokeStyle = themed("link");
  linkPen.globalAlpha = Math.max(0.025, Math.min(0.4, 5 / Math.sqrt(live.length)));
  const drawSome = () => {
    for (const { from, to } of live.splice(-LINKS_A_FRAME)) drawLine(linkPen, from, to);
    if (live.length > 0) linkFrame = requestAnimationFrame(drawSome);
  };
  drawSome();
}

/** @param {Note[]} some @param {number} alpha @param {number} [least] The smallest radius. */
function drawDots(some, alpha, least = 0) {
  for (const note of some.toReversed()) {
    const isCurrent = validityOf(note) === "current";
    notePen.globalAlpha = isCurrent ? alpha : alpha * 0.6;
    notePen.fillStyle = notePen.strokeStyle = groupOf(note).colour;
    const radius = Math.max(least, radiusOf(note));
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

/** Labels the first notes, below or else above, where no other label is. @param {Note[]} some */
function drawLabels(some) {
  Object.assign(notePen, { font: "12px system-ui, sans-serif", textAlign: "center", lineJoin: "round", lineWidth: 3 });
  Object.assign(notePen, { fillStyle: themed("ink"), strokeStyle: themed("paper") });
  /** @type {{ x: number, y: number, half: number }[]} */
  const placed = [];
  for (const note of some.slice(0, 8 * MOST_LABELS)) {
    const text = note.title.length > 36 ? `${note.title.slice(0, 35).toWellFormed()}…` : note.title;
    const [x, half] = [xOf(note), notePen.measureText(text).width / 2 + 8];
    const y = [yOf(note) + radiusOf(note) + 13, yOf(note) - radiusOf(note) - 5]
      .find((y) => placed.every((other) => Math.abs(other.y - y) >= 20 || Math.abs(other.x - x) >= other.half + half));
    if (y === undefined) continue;
    notePen.globalAlpha = validityOf(note) === "current" ? 1 : 0.45;
    notePen.strokeText(text, x, y);
    notePen.fillText(text, x, y);
    if (placed.push({ x, y, half }) === MOST_LABELS) break;
  }
}

function drawNotes() {
  noteFrame = 0;
  wipe(notePen);
  const { selected, hovered, found } = view;
  const lit = selected ? [selected, ...neighboursOf(selected).sort((a, b) => b.degree - a.degree)] : found;
  const [visible, marked] = [inSight(notes), [hovered ?? [], selected ?? []].flat()];
  linkPen.canvas.style.opacity = lit ? "0.25" : "1";
  drawDots(visible, lit ? 0.18 : 0.92);
  notePen.strokeStyle = themed("accent");
  for (const note of marked) {
    notePen.globalAlpha = Math.max(0.12, Math.min(0.7, 3 / Math.sqrt(note.degree)));
    for (const other of neighboursOf(note).filter(isShown)) drawLine(notePen, note, other);
  }
  drawDots(inSight(lit ?? []), 1, 3);
  drawDots(marked, 1, 7);
  drawLabels([...marked, ...lit ? inSight(lit) : visible]);
}

/** Draws the notes in the next frame, and the links too unless they stay as they are. */
export function redraw({ keepLinks = false } = {}) {
  noteFrame ||= requestAnimationFrame(drawNotes);
  if (keepLinks) return;
  const ratio = camera.scale / linkCamera.scale;
  const [left, top] = [camera.left - linkCamera.left * ratio, camera.top - linkCamera.top * ratio];
  linkPen.canvas.style.transform = `matrix(${ratio}, 0, 0, ${ratio}, ${left}, ${top})`;
  cancelAnimationFrame(linkFrame);
  clearTimeout(linkTimer);
  linkTimer = setTimeout(drawLinks, links.length > LINKS_A_FRAME ? 150 : 0);
}

/** @param {number} dx @param {number} dy */
export function pan(dx, dy) {
  camera.left += dx;
  camera.top += dy;
  redraw();
}

/** Keeps the point (x, y) where it is. @param {number} factor */
export function zoom(factor, x = notePen.canvas.clientWidth / 2, y = notePen.canvas.clientHeight / 2) {
  const ratio = Math.max(0.2, Math.min(2 * CLOSEST, camera.scale * factor)) / camera.scale;
  camera.scale *= ratio;
  pan((x - camera.left) * (1 - ratio), (y - camera.top) * (1 - ratio));
}

/** Brings these notes into view, clear of the legend and the slider. @param {Note[]} some */
export function frame(some) {
  if (some.length === 0) return;
  const [xs, ys] = [some.map(({ x }) => x), some.map(({ y }) => y)].map((values) => values.sort((a, b) => a - b));
  const { clientWidth } = notePen.canvas;
  const [width, height] = [clientWidth - (clientWidth > 700 ? byId("key").offsetWidth : 0), byId("time").offsetTop];
  const last = some.length - 1;
  camera.scale = Math.min(CLOSEST, 0.86 * width / (xs[last] - xs[0] + 1), 0.9 * height / (ys[last] - ys[0] + 1));
  camera.left = (width - (xs[0] + xs[last]) * camera.scale) / 2;
  camera.top = (height - (ys[0] + ys[last]) * camera.scale) / 2;
  redraw();
}

/** @param {number} x @param {number} y */
export function noteAt(x, y) {
  /** @type {Note | undefined} */
  let nearest;
  let least = 8;
  for (const note of notes) {
    const gap = Math.hypot(xOf(note) - x, yOf(note) - y) - radiusOf(note);
    if (gap < least && isShown(note)) [nearest, least] = [note, gap];
  }
  return nearest;
}

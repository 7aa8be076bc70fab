// The text beside the graph. All of it goes in as text nodes, so no title can become markup.
import { all, byId, colourings, data, groupOf, links, notes, validityOf, view } from "./model.js";
import { placeFields } from "./place.js";
/** @import { Markup, Neighbour, Note } from "./model.js" */

/** @typedef {{ select(note?: Note): void, close(): void, hover(note?: Note): void, refresh(): void }} Actions */

/** How many rows a list starts with, and grows by. */
const PAGE_ROWS = 100;

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} tag @param {...(string | Node)} children */
function element(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/** @param {{ colour: string, text: string, aside: string, off: boolean }} parts */
function row({ colour, text, aside, off }) {
  const dot = element("i");
  dot.style.color = colour;
  const button = element("button", dot, element("span", text), element("small", aside));
  button.className = off ? "row off" : "row";
  return button;
}

/** @param {Neighbour} entry @param {Actions} actions */
function noteRow({ note, label }, { select, hover }) {
  const aside = label ?? String(note.degree || "");
  const off = validityOf(note) !== "current";
  const button = row({ colour: groupOf(note).colour, text: note.title, aside, off });
  button.title = note.path;
  button.onclick = () => select(note);
  button.onpointerenter = () => hover(note);
  button.onfocus = () => hover(note);
  button.onpointerleave = () => hover();
  button.onblur = () => hover();
  return button;
}

/** The first rows, and a button that puts the next in its own place. @param {Neighbour[]} entries @param {Actions} actions */
function rows(entries, actions) {
  const shown = entries.slice(0, PAGE_ROWS).map((entry) => noteRow(entry, actions));
  const rest = entries.slice(PAGE_ROWS);
  if (rest.length === 0) return shown;
  const more = element("button", `Show more (${rest.length.toLocaleString("en")} left)`);
  more.className = "more";
  more.onclick = () => {
    const next = rows(rest, actions);
    more.replaceWith(...next);
    next[0].focus();
  };
  return [...shown, more];
}

/** @param {string} heading @param {Neighbour[]} entries @param {Actions} actions */
function list(heading, entries, actions) {
  return [element("h3", heading), ...rows(entries, actions)];
}

/** @param {Markup} markup @returns {string | Node} */
function build(markup) {
  if (typeof markup === "string") return markup;
  const { tag, children, href, note, start } = markup;
  const built = element(tag);
  for (const child of children) built.append(build(child));
  if (start !== undefined) built.setAttribute("start", String(start));
  if (note !== undefined) built.setAttribute("href", `#${placeFields(all[note])}`);
  if (href !== undefined) Object.assign(built, { href, rel: "noreferrer", target: "_blank" });
  return built;
}

/** @param {Note} note */
function textOf({ text }) {
  if (text) return text.map(build);
  const why = data.withText
    ? "This note's text was left out: it may be private, hold a secret, or instruct agents."
    : "To read notes here, export with --with-text.";
  return [element("p", element("small", why))];
}

/** @param {Note} note */
function showNote(note) {
  const { path, type, trust, origin, scope, from, until, aliases } = note;
  const facts = { Path: path, Type: type, Trust: trust, Origin: origin, Scope: scope, From: from, Until: until };
  byId("title").textContent = note.title;
  // By the vault's name, so that the page holds no path of this machine.
  const address = `obsidian://open?vault=${encodeURIComponent(data.name)}&file=${encodeURIComponent(path)}`;
  byId("open").setAttribute("href", address);
  byId("text").replaceChildren();
  for (const part of textOf(note)) byId("text").append(part);
  byId("facts").replaceChildren(
    ...Object.entries({ Aliases: aliases?.join(", "), ...facts, Validity: validityOf(note) })
      .flatMap(([name, value]) => value ? [element("dt", name), element("dd", value)] : []),
  );
}

/** Labelled links first, then the most linked notes. @param {Neighbour} a @param {Neighbour} b */
function compareNeighbours(a, b) {
  if (a.label && !b.label) return -1;
  if (b.label && !a.label) return 1;
  return b.note.degree - a.note.degree;
}

/** @param {string} heading @param {Neighbour[]} entries @param {Actions} actions */
function neighbourList(heading, entries, actions) {
  if (entries.length === 0) return [];
  return list(`${heading} ${plural(entries.length, "note")}`, entries.toSorted(compareNeighbours), actions);
}

/** @param {Actions} actions */
function lists(actions) {
  const { selected, found } = view;
  if (selected) {
    return [
      ...neighbourList("Links to", selected.outgoing, actions),
      ...neighbourList("Linked from", selected.incoming, actions),
    ];
  }
  const shown = (found ?? notes).filter((note) => !groupOf(note).hidden);
  const heading = found
    ? `${plural(shown.length, "note")} found`
    : `${plural(shown.length, "note")}, the most linked first`;
  return list(heading, shown.map((note) => ({ note })), actions);
}

/** @param {Actions} actions */
export function showPanels(actions) {
  byId("note").hidden = !view.selected;
  if (view.selected) showNote(view.selected);
  byId("lists").replaceChildren(...lists(actions));
  byId("validity").textContent = ["current", "expired", "not yet valid"]
    .map((name) => `${notes.filter((note) => validityOf(note) === name).length.toLocaleString("en")} ${name}`)
    .join(" · ");
}

/** @param {Actions} actions */
function showLegend({ refresh }) {
  byId("legend").replaceChildren(...view.colouring.groups.map((group) => {
    const button = row({ colour: group.colour, text: group.name, aside: String(group.count), off: group.hidden });
    button.ariaPressed = String(!group.hidden);
    button.onclick = () => {
      group.hidden = button.classList.toggle("off");
      button.ariaPressed = String(!group.hidden);
      refresh();
    };
    return button;
  }));
}

/** What is built once. @param {Actions} actions */
export function buildPanels(actions) {
  document.title = data.name;
  byId("name").textContent = data.name;
  byId("totals").textContent = `${plural(notes.length, "note")}, ${plural(links.length, "link")}, on ${data.day}`;
  const buttons = Object.entries(colourings).map(([name, colouring]) => {
    const button = element("button", name);
    button.onclick = () => {
      view.colouring = colouring;
      for (const other of buttons) other.ariaPressed = String(other === button);
      showLegend(actions);
      actions.refresh();
    };
    return button;
  });
  byId("modes").append(...buttons);
  // A vault with few typed notes is better told apart by folder.
  const hasTypes = notes.filter(({ type }) => type).length >= notes.length / 10;
  const firstMode = hasTypes ? "Type" : "Folder";
  buttons.find((button) => button.textContent === firstMode)?.click();
}

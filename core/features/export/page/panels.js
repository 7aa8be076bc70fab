// The text beside the graph. All of it goes in as text nodes, so no title can become markup.
import { byId, colourings, data, groupOf, links, notes, validityOf, view } from "./model.js";
/** @import { Neighbour, Note } from "./model.js" */

/** @typedef {{ select(note?: Note): void, hover(note?: Note): void, refresh(): void }} Actions */

const MOST_ROWS = 100;

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} tag @param {...(string | Node)} children */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {{ colour: string, text: string, aside: string, off: boolean }} parts */
function row({ colour, text, aside, off }) {
  const dot = element("i");
  dot.style.color = colour;
  const button = element("button", dot, element("span", text), element("small", aside));
  button.className = off ? "row off" : "row";
  return button;
}

/** @param {string} heading @param {Neighbour[]} entries @param {Actions} actions */
function list(heading, entries, { select, hover }) {
  const rows = entries.slice(0, MOST_ROWS).map(({ note, label }) => {
    const [aside, off] = [label ?? String(note.degree || ""), validityOf(note) !== "current"];
    return Object.assign(row({ colour: groupOf(note).colour, text: note.title, aside, off }), {
      title: note.path,
      onclick: () => select(note),
      onpointerenter: () => hover(note),
      onpointerleave: () => hover(),
    });
  });
  return [element("h3", entries.length > MOST_ROWS ? `${heading}, the first ${MOST_ROWS}` : heading), ...rows];
}

/** @param {Note} note */
function showFacts(note) {
  const { path, type, trust, origin, scope, from, until } = note;
  const facts = { Path: path, Type: type, Trust: trust, Origin: origin, Scope: scope, From: from, Until: until };
  byId("title").textContent = note.title;
  byId("facts").replaceChildren(
    ...Object.entries({ ...facts, Validity: validityOf(note) })
      .flatMap(([name, value]) => value ? [element("dt", name), element("dd", value)] : []),
  );
}

/** @param {Actions} actions */
function lists(actions) {
  const { selected, found } = view;
  if (!selected) {
    const shown = (found ?? notes.slice(0, MOST_ROWS)).filter((note) => !groupOf(note).hidden);
    return list(
      found ? `${counted(shown.length, "note")} found` : "Most linked",
      shown.map((note) => ({ note })),
      actions,
    );
  }
  return Object.entries({ "Links to": selected.outgoing, "Linked from": selected.incoming })
    .filter(([, entries]) => entries.length > 0)
    .flatMap(([heading, entries]) => {
      const sorted = entries.toSorted((a, b) => Number(!a.label) - Number(!b.label) || b.note.degree - a.note.degree);
      return list(`${heading} ${counted(entries.length, "note")}`, sorted, actions);
    });
}

/** @param {Actions} actions */
export function showPanels(actions) {
  byId("note").hidden = !view.selected;
  if (view.selected) showFacts(view.selected);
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
  document.title = byId("name").textContent = data.name;
  byId("totals").textContent = `${counted(notes.length, "note")}, ${counted(links.length, "link")}, on ${data.day}`;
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
  buttons[notes.filter(({ type }) => type).length >= notes.length / 10 ? 0 : 2].click();
}

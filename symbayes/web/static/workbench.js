// The page keeps the drafts and shows what the server sends. All the mathematics is the server's.

import { Editor, element, showError } from "./editor.js";

const STORE = "symbayes-workbench";
const PATIENCE = 500; // ms without typing, after which a slow request gives way to a newer one
const $ = (id) => document.getElementById(id);
const setup = await (await fetch("setup.json")).json();
const examples = [...setup.examples, { id: "own", title: "A problem of your own", problem: "", work: "" }];

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORE)) ?? {};
  } catch {
    return {};
  }
}

// Each example has its own draft, so that choosing another loses nothing.
const state = { mode: "derive", example: "", start: "", figure: "auto", drafts: {}, ...stored() };
const example = () => examples.find(({ id }) => id === state.example) ?? examples[0];
const draft = () => state.drafts[example().id] ?? example();
let reveal = false, underWay = null, waiting = null;

function save(changed = {}) {
  // Another tab may have saved other drafts.
  state.drafts = { ...state.drafts, ...stored().drafts, ...changed };
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
  } catch {
    // The store is full or switched off, and the draft lasts as long as the page.
  }
}

function edited(name) {
  save({ [example().id]: { problem: problem.text, work: work.text, name: work.text ? (name ?? draft().name) : "" } });
  refresh();
}

const problem = new Editor($("problem-box"), setup.mostBytes, () => edited());
const work = new Editor($("work-box"), setup.mostBytes, edited);

function fields() {
  const { start, figure } = state;
  return state.mode === "check" ? { problem: problem.text, work: work.text, name: draft().name ?? "", reveal } : { problem: problem.text, start, figure };
}

// A reply in JSON, or a file as {blob}.
async function ask(job, body, signal) {
  try {
    const reply = await fetch(job, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });
    if (reply.headers.get("Content-Type").includes("json")) return await reply.json();
    if (reply.ok) return { blob: await reply.blob() };
  } catch {
    // It is told below.
  }
  return { error: { message: "the workbench's server does not answer", hint: "start it again with: symbayes serve. Your draft is kept." } };
}

function showErrors({ error, marks }) {
  problem.mark([], error?.source === "problem" ? error : null);
  work.mark(marks, error?.source === "work" ? error : null);
  showError($("notice"), error?.source ? null : error);
}

function show(reply) {
  showErrors(reply);
  // The last good result stays, faded, so that the page does not jump at each half-typed line.
  $("result").classList.toggle("stale", Boolean(reply.error));
  $("summary").textContent = reply.summary ?? "";
  if (!reply.error) update(element("div", "", { innerHTML: reply.html }).firstElementChild); // the server escapes users' words
}

// Setting formulas is most of an edit's cost, so the blocks that are the same stay.
function update(article) {
  const old = $("result").firstElementChild;
  if (old?.children.length !== article.children.length) return $("result").replaceChildren(article);
  const before = [...old.children];
  [...article.children].forEach((block, at) => block.isEqualNode(before[at]) || before[at].replaceWith(block));
}

// The first edit goes at once. Those made while it is under way go together, when it is back or the typing stops.
function refresh() {
  const { problem: given, work: worked } = example();
  $("restore").hidden = !given || (problem.text === given && work.text === worked);
  $("reveal").textContent = reveal ? "Hints only" : "Show the solution";
  $("result").setAttribute("aria-busy", true);
  clearTimeout(waiting);
  if (underWay) waiting = setTimeout(send, PATIENCE);
  else send();
}

async function send() {
  clearTimeout(waiting);
  underWay?.abort();
  const mine = (underWay = new AbortController());
  waiting = null;
  const reply = await ask(state.mode, fields(), mine.signal);
  if (underWay !== mine) return;
  underWay = null;
  if (waiting) return send();
  show(reply);
  $("result").setAttribute("aria-busy", false);
}

async function download(button) {
  const { format } = button.dataset;
  button.setAttribute("aria-busy", true);
  const reply = await ask("download", { ...fields(), format });
  button.setAttribute("aria-busy", false);
  if (reply.error) return showError($("notice"), reply.error);
  const name = `${state.mode === "check" ? "feedback" : "derivation"}.${format === "pdf" ? "pdf" : "tex"}`;
  const link = element("a", "", { href: URL.createObjectURL(reply.blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function choose(change) {
  Object.assign(state, change);
  save();
  document.body.classList.toggle("checking", state.mode === "check");
  if ("example" in change) [problem.text, work.text] = [draft().problem, draft().work];
  if ("example" in change || "mode" in change) {
    // No solution may linger where only hints were asked for.
    reveal = false;
    $("result").replaceChildren();
  }
  refresh();
}

$("example").append(...examples.map(({ id, title }) => new Option(title, id)));
$("start").append(...setup.starts.map((start) => new Option(start, start)));
$("figure").append(...Object.entries(setup.figures).map(([kind, title]) => new Option(title, kind)));
for (const name of ["example", "start", "figure"]) {
  $(name).value = state[name];
  if ($(name).selectedIndex < 0) $(name).selectedIndex = 0;
  state[name] = $(name).value;
  $(name).onchange = () => choose({ [name]: $(name).value });
}
for (const radio of document.getElementsByName("mode")) {
  radio.checked = radio.value === state.mode;
  radio.onchange = () => choose({ mode: radio.value });
}
for (const button of document.querySelectorAll("[data-format]")) button.onclick = () => download(button);
$("reveal").onclick = () => {
  reveal = !reveal;
  refresh();
};
$("restore").onclick = () => {
  const { problem: given, work: worked } = example();
  if (!confirm("Discard your changes to this example and its working?")) return;
  [problem.text, work.text] = [given, worked];
  edited("");
  problem.area.focus();
};
// A file dropped beside an editor would replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
choose({ example: state.example });

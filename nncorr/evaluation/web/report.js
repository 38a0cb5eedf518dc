// The report's sentences: finding them by word, kind of error or text, and aligning their cuts.

const GOLD = 1, MODEL = 2, BASE = 4;
const SYSTEMS = data.hasBase ? [GOLD, BASE, MODEL] : [GOLD, MODEL];
const PAGE = 30;
/** A long sentence shows this many characters, from a little before the place that was looked for. */
const EXCERPT = 120, CONTEXT = 20;

const sentences = data.sentences.map(([number, text, ends]) => {
  const sentence = { number, text, ends };
  return { ...sentence, errors: errorsOf(sentence) };
});
let view;
let found = [];

function endsWord({ ends }, system, offset) {
  return offset === 0 || (ends[offset - 1] & system) !== 0;
}

/** The system's words that overlap start:end, each as its own start and end. Offsets count code points. */
function spansOf(sentence, system, start, end) {
  while (!endsWord(sentence, system, start)) start--;
  const spans = [];
  for (let offset = start + 1; start < end; offset++) {
    if (!endsWord(sentence, system, offset)) continue;
    spans.push([start, offset]);
    start = offset;
  }
  return spans;
}

function hasWord(sentence, system, start, end) {
  for (let offset = start + 1; offset < end; offset++) {
    if (endsWord(sentence, system, offset)) return false;
  }
  return endsWord(sentence, system, start) && endsWord(sentence, system, end);
}

/** The gold words that the model or the base missed. */
function errorsOf(sentence) {
  const characters = [...sentence.text], errors = [];
  for (const [start, end] of spansOf(sentence, GOLD, 0, characters.length)) {
    const ours = hasWord(sentence, MODEL, start, end);
    const theirs = data.hasBase ? hasWord(sentence, BASE, start, end) : ours;
    if (ours && theirs) continue;
    errors.push({ kind: ours ? "fixed" : theirs ? "broken" : "missed", word: characters.slice(start, end).join(""), start, end });
  }
  return errors;
}

/** The stretches of a sentence that the view asks for, under this kind; null if the sentence isn't wanted. */
function hitsOf(sentence, kind, pattern) {
  if (!pattern.test(sentence.text)) return null;
  const isWanted = (error) => (kind === "all" || error.kind === kind) && (!view.exact || error.word === view.query);
  const errors = sentence.errors.filter(isWanted);
  if (!errors.length && kind !== "all") return null;
  if (!view.query || (view.exact && errors.length)) return errors;
  const start = [...sentence.text.slice(0, sentence.text.search(pattern))].length;
  return [{ start, end: start + [...view.query].length }];
}

function drawView(next) {
  view = next;
  const pattern = searchPattern(view.query);
  for (const tab of byId("tabs").children) {
    const matching = sentences
      .map((sentence) => ({ sentence, hits: hitsOf(sentence, tab.value, pattern) }))
      .filter(({ hits }) => hits);
    tab.lastChild.replaceChildren(say(counted(matching.length, "sentence"), `${matching.length} 句`));
    tab.setAttribute("aria-pressed", tab.value === view.kind);
    if (tab.value === view.kind) found = matching;
  }
  if (withoutSpaces(byId("search").value) !== view.query) byId("search").value = view.query;
  byId("articles").replaceChildren();
  drawMore();
}

function drawMore() {
  const { children } = byId("articles");
  byId("articles").append(...found.slice(children.length, children.length + PAGE).map((match) => articleOf(match, EXCERPT)));
  byId("more").hidden = children.length === found.length;
  byId("found").replaceChildren(
    found.length
      ? say(`Showing ${children.length} of ${counted(found.length, "sentence")}.`, `共 ${found.length} 句，已显示 ${children.length} 句。`)
      : say("No sentence matches.", "没有符合条件的句子。")
  );
}

function articleOf({ sentence, hits }, room) {
  const { number, ends: { length } } = sentence;
  const start = Math.max(0, Math.min((hits[0]?.start ?? 0) - CONTEXT, length - room));
  const end = Math.min(length, start + room);
  const heading = make(
    "p", { className: "muted" },
    data.byLine ? say(`Line ${number}`, `第 ${number} 行`) : say(`Sentence ${number}`, `第 ${number} 句`)
  );
  const columns = columnsOf(sentence, start, end, view.query ? hits : []);
  const names = columns.map(() => byId("row-names").content.cloneNode(true));
  const article = make("article", {}, heading, make(
    "div", { className: "aligned" },
    make("div", { className: "gutter" }, ...names), make("div", { className: "columns", lang: "zh" }, ...columns)
  ));
  if (end - start < length) {
    heading.append(
      say(`: ${end - start} of its ${counted(length, "character")}`, `：共 ${length} 字，显示其中 ${end - start} 字`),
      make("button", { onclick: () => article.replaceWith(articleOf({ sentence, hits }, 10 * room)) }, say("More", "展开"))
    );
  }
  return article;
}

/** A column is a stretch between two boundaries that all agree on, with a row of words for each system. */
function columnsOf(sentence, start, end, hits) {
  const characters = [...sentence.text], columns = [];
  for (let left = start, right = start + 1; right <= end; right++) {
    if (right < end && !SYSTEMS.every((system) => endsWord(sentence, system, right))) continue;
    const rows = SYSTEMS.map((system) => spansOf(sentence, system, left, right));
    const agreed = rows.every((spans) => spans.every((span) => hasWord(sentence, GOLD, ...span)));
    const link = ([from, to], row) => {
      const word = characters.slice(Math.max(from, start), Math.min(to, end)).join("");
      const verdict = !row ? "" : hasWord(sentence, GOLD, from, to) ? " right" : " wrong";
      const shown = (from < start ? "…" : "") + word + (to > end ? "…" : "");
      const element = make("a", { href: "#sentences", className: agreed ? "" : "word" + verdict, tabIndex: row || agreed ? -1 : 0 }, shown);
      element.dataset.word = word;
      return element;
    };
    const column = make("div", { className: "column" }, ...rows.map((spans, row) => make("div", {}, ...spans.map((span) => link(span, row)))));
    column.classList.toggle("agreed", agreed);
    column.classList.toggle("hit", hits.some((hit) => hit.start < right && left < hit.end));
    columns.push(column);
    left = right;
  }
  return columns;
}

function changeView(next) {
  history.replaceState(next, "");
  drawView(next);
}

// A word in the tables leads to the sentences where it has that error, and any other to all that hold it.
document.onclick = (event) => {
  const { word, kind } = event.target.closest("a")?.dataset ?? {};
  if (word === undefined) return;
  event.preventDefault();
  history.pushState(null, "");
  changeView({ kind: kind ?? "all", query: word, exact: Boolean(kind) });
  byId("sentences").scrollIntoView();
};
window.onpopstate = ({ state }) => state && drawView(state);
onSearch(byId("search"), (query) => changeView({ kind: query && !view.query ? "all" : view.kind, query, exact: false }));
for (const tab of byId("tabs").children) tab.onclick = () => changeView({ ...view, kind: tab.value });
byId("more").onclick = drawMore;

const firstKind = [...byId("tabs").children].find(({ value }) => value === "all" || byId(`${value}-words`).querySelector("a"));
changeView(history.state ?? { kind: firstKind.value, query: "", exact: false });

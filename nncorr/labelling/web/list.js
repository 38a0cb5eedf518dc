// The list of sentences, with its search and filters.

const list = byId("list");
const filter = { state: "all", pattern: searchPattern("") };

function matchesSearch({ text }) {
  return filter.pattern.test(withoutSpaces(text));
}

function isListed(sentence) {
  return (filter.state === "all" || filter.state === sentence.label.state) && matchesSearch(sentence);
}

function setFilter(state, query) {
  filter.state = state;
  if (query !== undefined) filter.pattern = searchPattern((byId("search").value = query));
  drawList();
}

function drawRow(sentence) {
  sentence.row ??= list.appendChild(make("li", { value: sentence.number, onclick: () => show(sentence) }));
  const { row, label } = sentence;
  if (sentence.drawn !== label) {
    const state = label.state === "untouched" ? [] : [make("small", {}, say(...STATES[label.state]))];
    row.replaceChildren(make("bdi", {}, wordsOf(sentence.units, label.marks).join(" ")), ...state);
    row.className = label.state;
    sentence.drawn = label;
  }
  row.classList.toggle("current", sentence === current);
  row.hidden = !isListed(sentence);
}

function drawList() {
  sentences.forEach(drawRow);
  byId("nothing").hidden = sentences.some(({ row }) => !row.hidden);
  const found = sentences.filter(matchesSearch);
  for (const button of byId("filters").children) {
    const count = found.filter(({ label }) => button.value === "all" || button.value === label.state).length;
    button.lastChild.textContent = ` ${count}`;
    button.setAttribute("aria-pressed", button.value === filter.state);
  }
}

function drawOthers() {
  const { length } = recordsOfOtherPages();
  byId("others").hidden = !length;
  byId("others").replaceChildren(
    say(`Add ${counted(length, "sentence")} confirmed on other pages`, `加入在其他页面确认的 ${length} 句`)
  );
}

for (const [value, name] of Object.entries({ all: ["All", "全部"], ...STATES })) {
  const onclick = () => {
    setFilter(value);
    show(isListed(current) ? current : sentences.find(isListed), { scroll: false });
  };
  byId("filters").append(make("button", { value, onclick }, say(...name), ""));
}
onSearch(byId("search"), (query) => {
  filter.pattern = searchPattern(query);
  drawList();
});
byId("search").onkeydown = (event) => {
  // Under an input method, Enter and Escape first belong to the composition. Safari shows that only by the code.
  if (event.isComposing || event.keyCode === 229 || event.repeat) return;
  if (event.key === "Enter") show(sentences.find(isListed));
  if (event.key === "Escape") {
    setFilter(filter.state, "");
    show(current);
  }
};

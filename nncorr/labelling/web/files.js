// Saving the labels to a file, and opening such a file again.
//
// JSON keeps the text's spaces, and can't be mistaken for another format as "km/h m/s" can for word/POS.

let lastSave = 0;
let unsaved = false;

function recordsToSave() {
  const confirmed = new Map(inState("confirmed").map((sentence) => [sentence.text, recordOf(sentence).words]));
  if (!audited) return Array.from(confirmed, ([text, words]) => ({ text, words }));
  return data.corpus.map((record) =>
    confirmed.has(record.text) ? { text: record.text, words: confirmed.get(record.text), checked: true } : record
  );
}

/** A name that no earlier save has. A browser would change such a name without telling the page. */
function newFileName() {
  lastSave = Math.max(Date.now(), lastSave + 1000);
  const local = new Date(lastSave - new Date().getTimezoneOffset() * 60000).toISOString();
  return `${audited ? "mended" : "labelled"}-${local.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}.jsonl`;
}

function save() {
  const lines = recordsToSave().map((record) => JSON.stringify(record) + "\n");
  if (!lines.length) {
    tell([say("There is nothing to save yet. Confirm a sentence first.", "还没有可保存的内容，请先确认一句。")]);
    return;
  }
  const name = newFileName();
  make("a", { href: URL.createObjectURL(new Blob(lines, { type: "application/jsonl" })), download: name }).click();
  unsaved = false;
  const saved = [
    say(
      `Saved ${counted(lines.length, "sentence")} among your downloads. To train: `,
      `已把 ${lines.length} 句保存到下载文件夹。训练命令：`
    ),
    make("code", {}, `nncorr fit ${name} -o my.nncorr`),
  ];
  const left = inState("edited").length;
  const notice = [
    say(
      `Not in the file: your edits to ${counted(left, "unconfirmed sentence")}.`,
      `有 ${left} 句已修改但未确认，这些修改不在文件中。`
    ),
    make("button", { id: "show-edited", onclick: showEdited }, say("Show", "查看")),
  ];
  tell(saved, ...(left ? [notice] : []));
}

function showEdited() {
  setFilter("edited", "");
  show(inState("edited")[0]);
}

/** The records of a saved file, or those stored for a page from nncorr 0.1. A bad line throws its number. */
function parseFile(name, content) {
  const page = content.match(/^<script type="application\/json" id="data">(.*)<\/script>\r?$/m);
  if (page && name.endsWith(".html")) return recordsOfEarlierPage(JSON.parse(page[1]));
  return content.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      const record = JSON.parse(line);
      const words = record.words.filter(withoutSpaces);
      const text = record.text ?? record.words.join("");
      if (!spells(words, text)) throw new Error();
      const wanted = words.length && (audited ? record.checked && audited.has(text) : !record.unknown);
      return wanted ? { text, words, state: "confirmed" } : [];
    } catch {
      throw index + 1;
    }
  });
}

function spells(words, text) {
  let end = 0;
  const found = words.every((word) => {
    const start = text.indexOf(word, end);
    end = start + word.length;
    return start >= 0;
  });
  return found && words.join("") === withoutSpaces(text);
}

async function openFiles(files) {
  let records = [];
  for (const file of files) {
    try {
      records = records.concat(parseFile(file.name, await file.text()));
    } catch (line) {
      const [english, chinese] = Number.isInteger(line) ? [`, line ${line},`, ` 第 ${line} 行`] : ["", " "];
      tell([
        say(
          `${file.name}${english} isn't what this page saves, so nothing was opened. Choose a .jsonl file from Save.`,
          `${file.name}${chinese}不是本页保存的内容，因此没有打开。请选择用“保存”得到的 .jsonl 文件。`
        ),
      ]);
      return;
    }
  }
  merge(records);
}

/** Take in labels. Where they contradict the user's own work, that stays until the user says otherwise. */
function merge(records) {
  const before = sentences.length;
  adopt(records);
  const incoming = new Map(records.map(({ text, words, state }) => {
    const sentence = sentenceByText.get(text);
    return [sentence, { marks: marksOf(sentence, words), state }];
  }));
  const clashes = ([{ label }, other]) =>
    label.state === "skipped" || (label.state !== "untouched" && label.marks !== other.marks);
  const contested = [...incoming].filter(clashes);
  const addsTo = ([{ label }]) => label.state !== "confirmed";
  change([...incoming].filter((pair) => !clashes(pair) && addsTo(pair)));
  if (!isOpen(current)) show(sentences.find(isOpen));
  const added = sentences.length - before;
  const opened = say(
    `Opened ${counted(incoming.size, "labelled sentence")}` + (added ? `, ${added} of them new to this page.` : "."),
    `已读入 ${incoming.size} 句标注` + (added ? `，其中 ${added} 句是本页原来没有的。` : "。")
  );
  const replace = () => {
    change(contested);
    tell([opened]);
  };
  const notice = [
    say(
      `Your own work differs on ${counted(contested.length, "sentence")}, and was kept.`,
      `有 ${contested.length} 句与您在此处的标注不同，已保留您的标注。`
    ),
    make("button", { id: "replace", onclick: replace }, say("Use the file's", "改用文件中的标注")),
  ];
  tell([opened], ...(contested.length ? [notice] : []));
}

byId("file").onchange = ({ target }) => {
  openFiles([...target.files]);
  target.value = "";
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFiles([...event.dataTransfer.files]);
};
window.onbeforeunload = (event) => {
  if (unsaved && storage.failed) event.preventDefault();
};

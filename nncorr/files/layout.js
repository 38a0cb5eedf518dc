// What both pages use: their data, elements, the browser's storage and the two languages.

// Chromium refuses localStorage, in silence, to a document that asks before the browser has registered it.
// That document would read nothing and lose all that it writes. An answer about locks comes only afterwards.
await navigator.locks?.query().catch(() => {});

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

/** An element. Strings among its children stay text, whatever they hold. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A text in both languages. The styles show one of them. */
function say(english, chinese) {
  return make("span", {}, make("span", { className: "en" }, english), make("span", { className: "zh" }, chinese));
}

/** The text in today's language, for an attribute. */
function pick(english, chinese) {
  return document.documentElement.lang === "en" ? english : chinese;
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function withoutSpaces(text) {
  return text.replace(/[\p{White_Space}\x1c-\x1f]/gu, ""); // whitespace as Python defines it
}

/** Call `action` with what is typed in a search box, but not with pinyin that is still being composed. */
function onSearch(box, action) {
  const search = (event) => event.isComposing || action(withoutSpaces(box.value));
  box.addEventListener("input", search);
  box.addEventListener("compositionend", search);
}

/** A pattern that finds the text in either letter case. */
function searchPattern(text) {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
}

const storage = {
  failed: false,
  attempt(action) {
    try {
      return action();
    } catch {
      this.failed = true;
    }
  },
  get(key) {
    return this.attempt(() => JSON.parse(localStorage.getItem(key)));
  },
  set(key, value) {
    this.attempt(() => localStorage.setItem(key, JSON.stringify(value)));
  },
  keys() {
    return this.attempt(() => Object.keys(localStorage)) ?? [];
  },
};

function setLanguage(language) {
  document.documentElement.lang = language;
  document.title = `${document.querySelector(pick("h1 .en", "h1 .zh")).textContent} · nncorr`;
  for (const box of document.querySelectorAll("input[data-en]")) {
    box.placeholder = box.ariaLabel = pick(box.dataset.en, box.dataset.zh);
  }
}

const preferredLanguage = navigator.languages.find((tag) => /^(en|zh)\b/.test(tag));
setLanguage(storage.get("nncorr/language") ?? (preferredLanguage?.startsWith("zh") ? "zh-CN" : "en"));
byId("language").addEventListener("click", () => {
  setLanguage(pick("zh-CN", "en"));
  storage.set("nncorr/language", document.documentElement.lang);
});

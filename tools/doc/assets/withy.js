// Searches WITHY_INDEX, whose rows are [name, keyword, module, address, is in the library, summary].
"use strict";

const MOST_RESULTS = 100;
const box = document.getElementById("withy-search");
const results = document.getElementById("withy-results");

const entries = WITHY_INDEX.map(([name, keyword, module, address, isStd, summary]) => ({
  name, keyword, module, address, isStd, summary,
  own: name.slice(name.lastIndexOf(".") + 1).toLowerCase(),
  path: (keyword === "module" ? name : `${module}.${name}`).toLowerCase(),
  words: summary.toLowerCase(),
}));

// Lower is better, and Infinity is no match.
function cost(entry, term) {
  if (entry.own === term) return 0;
  if (entry.own.startsWith(term)) return 1;
  if (entry.own.includes(term)) return 2;
  if (entry.path.includes(term)) return 3;
  return entry.words.includes(term) ? 5 : Infinity;
}

function find(query) {
  const terms = query.toLowerCase().split(/[\s.]+/).filter(Boolean);
  const isExact = (entry) => `${entry.module}.${entry.name}`.endsWith(`.${query}`);
  return entries
    .map((entry) => ({ entry, total: terms.reduce((sum, term) => sum + cost(entry, term), 0) }))
    .filter(({ total }) => total < Infinity)
    .sort((a, b) =>
      a.total - b.total ||
      a.entry.isStd - b.entry.isStd ||
      isExact(b.entry) - isExact(a.entry) ||
      a.entry.name.length - b.entry.name.length)
    .map(({ entry }) => entry);
}

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function resultFor(entry) {
  const link = element("a", "result", "");
  const place = entry.keyword === "module" ? "module" : `${entry.keyword} in ${entry.module}`;
  link.href = entry.address;
  link.append(element("code", "", entry.name), " ", element("span", "origin", place));
  link.append(element("span", "summary", entry.summary));
  return link;
}

function show() {
  const query = box.value.trim();
  results.hidden = !query;
  document.body.classList.toggle("searching", Boolean(query));
  if (!query) return;
  const found = find(query);
  const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
  results.replaceChildren(element("h1", "", count), ...found.slice(0, MOST_RESULTS).map(resultFor));
  scrollTo(0, 0);
}

function clear() {
  box.value = "";
  show();
}

function moveFocus(step) {
  const stops = [box, ...results.querySelectorAll("a")];
  stops[stops.indexOf(document.activeElement) + step]?.focus();
}

box.addEventListener("input", show);
// A result may lie on this page, which must be in view before the browser goes there.
results.addEventListener("click", (event) => {
  if (event.target.closest("a") && !event.ctrlKey && !event.metaKey) clear();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== box) box.focus();
  else if (results.hidden) return;
  else if (event.key === "Escape") clear();
  else if (event.key === "Enter" && event.target === box) results.querySelector("a")?.click();
  else if (event.key === "ArrowDown") moveFocus(1);
  else if (event.key === "ArrowUp") moveFocus(-1);
  else return;
  event.preventDefault();
});

if (matchMedia("(max-width: 52rem)").matches) document.querySelector("details")?.removeAttribute("open");
box.value = new URLSearchParams(location.search).get("search") ?? "";
show();

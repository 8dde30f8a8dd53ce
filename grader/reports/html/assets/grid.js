// Draws the student-by-check grid a page at a time. Data only ever reaches the document as text.
"use strict";

const PAGE_SIZE = 50;
const WORST_FIRST = "febap";

const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const data = JSON.parse(byId("grid-data").textContent);
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

const students = data.rows
  .map(([name, groups, keys, url, score, shown, letters, reasons, team, adjusted, late, provisional, byHand = {}], row) => ({
    name, groups, url, score, shown, letters, reasons, team, adjusted, late, provisional, byHand, row,
    haystack: fold(`${name} ${keys} ${team}`),
  }))
  .sort((a, b) => collator.compare(a.name, b.name));
students.forEach((student, rank) => { student.rank = rank; });

// The roster's columns. An option's value is "=" and the cell, so that a blank cell differs from "everyone".
const groupMenus = [...document.querySelectorAll("[data-group]")];
for (const menu of groupMenus) {
  menu.append(...[...menu.options].slice(1).sort((a, b) => collator.compare(a.value, b.value)));
}
const folds = [...document.querySelectorAll("details")];

const UNFILTERED = { search: "", show: "all", groups: {} };
const view = { ...UNFILTERED, sort: "", descending: false, page: 0 };

function isShown() {
  const [kind, index] = view.show.split(":");
  if (kind === "review") return (student) => student.reasons;
  if (["adjusted", "late", "provisional"].includes(kind)) return (student) => student[kind];
  if (kind === "unmarked") return (student) => student.score === null;
  if (kind === "check") return (student) => student.letters[index] === "f";
  if (kind !== "cause") return () => true;
  const rows = new Set(data.causes[view.show.slice("cause:".length)]);
  return (student) => rows.has(student.row);
}

function isInGroups(student) {
  return groupMenus.every((menu, column) => {
    const chosen = view.groups[menu.dataset.group];
    return !chosen || chosen === `=${student.groups[column]}`;
  });
}

function sortKey(student) {
  if (view.sort === "") return student.reasons ? 0 : 1;
  if (view.sort === "name") return student.rank;
  if (view.sort === "score") return student.score;
  if (student.byHand[view.sort]) return student.byHand[view.sort][0];
  const severity = WORST_FIRST.indexOf(student.letters[view.sort]);
  return severity < 0 ? null : severity;
}

// A missing mark is not a low one: it goes last in both directions.
function compare(a, b) {
  const [x, y] = [sortKey(a), sortKey(b)];
  if (x === null || y === null) return (x === null) - (y === null);
  return view.descending ? y - x : x - y;
}

function matching() {
  const words = fold(view.search).split(/\s+/);
  return students
    .filter(isShown())
    .filter(isInGroups)
    .filter((student) => words.every((word) => student.haystack.includes(word)))
    .sort(compare);
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addLink(parent, student, fragment, properties) {
  if (!student.url) return add(parent, "span", properties);
  return add(parent, "a", { href: student.url + fragment, ...properties });
}

function drawRow(student) {
  const row = document.createElement("tr");
  const heading = add(row, "th", { scope: "row" });
  addLink(heading, student, "", { textContent: student.name });
  if (student.team) {
    heading.append(" ");
    add(heading, "span", { className: "id", textContent: student.team });
  }
  for (const [kind, tone] of [["adjusted", "advice"], ["late", "failed"], ["provisional", "blocked"]]) {
    if (!student[kind]) continue;
    heading.append(" ");
    add(heading, "span", { className: `tag ${tone}`, textContent: data[kind], title: student[kind] });
  }
  if (student.reasons) {
    heading.append(" ");
    add(heading, "span", { className: "tag error", textContent: data.review, title: student.reasons });
    if (view.show === "review") add(heading, "p", { className: "hint", textContent: student.reasons });
  }
  if (view.show === "adjusted" || view.show === "late") {
    add(heading, "p", { className: "hint", textContent: student[view.show] });
  }
  if (student.score === null) {
    add(row, "td", { className: "unmarked", colSpan: data.checks.length + 1, textContent: student.shown });
    return row;
  }
  add(row, "td", { className: "mark", textContent: student.shown });
  data.checks.forEach((check, column) => {
    const cell = add(row, "td");
    const status = data.statuses[student.letters[column]];
    if (!status) return;
    // The name leads to the same page, so the keyboard is spared a stop at every cell.
    const score = student.byHand[column]?.[1];
    const title = `${score ? `${score} · ` : ""}${status.label}: ${check.title}`;
    addLink(cell, student, `#${check.anchor}`,
      { className: `sign ${status.name}`, textContent: score ?? status.symbol, title, ariaLabel: title, tabIndex: -1 });
  });
  return row;
}

// Only the filters in use are printed.
function showControl(control, value, unset) {
  if (control.value !== value) control.value = value;
  control.parentElement.classList.toggle("active", value !== unset);
}

function draw(pageSize = PAGE_SIZE) {
  const found = matching();
  const pages = Math.max(1, Math.ceil(found.length / pageSize));
  const page = Math.min(view.page, pages - 1);
  const shown = found.slice(page * pageSize, (page + 1) * pageSize);
  byId("rows").replaceChildren(...shown.map(drawRow));

  const range = { first: page * pageSize + 1, last: page * pageSize + shown.length, total: found.length };
  byId("range").textContent = found.length ? data.range.replace(/{(\w+)}/g, (_, slot) => range[slot]) : data.none;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
  byId("previous").hidden = byId("next").hidden = pages === 1;
  showControl(byId("search"), view.search, "");
  showControl(byId("show"), view.show, "all");
  for (const menu of groupMenus) showControl(menu, view.groups[menu.dataset.group] ?? "", "");
  for (const button of document.querySelectorAll("[data-sort]")) {
    if (button.dataset.sort !== view.sort) button.parentElement.removeAttribute("aria-sort");
    else button.parentElement.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
  }
}

// The view and the place live in the history entry, which outlasts Back and reload, even on file://.
function remember() {
  const { scrollTop, scrollLeft } = byId("scroller");
  const place = { scrollY, scrollTop, scrollLeft, open: folds.map((part) => part.open) };
  history.replaceState({ view, place }, "");
}

// Browsers refuse a page that rewrites its history at every step of a scroll.
let timer;
function rememberSoon() {
  clearTimeout(timer);
  timer = setTimeout(remember, 350);
}

// After a regrade, a remembered choice may no longer be on offer.
function restore() {
  const offers = (menu, value) => [...menu.options].some((option) => option.value === value);
  const place = history.state?.place;
  Object.assign(view, history.state?.view);
  if (!offers(byId("show"), view.show)) view.show = "all";
  const chosen = groupMenus.filter((menu) => offers(menu, view.groups[menu.dataset.group]));
  view.groups = Object.fromEntries(chosen.map(({ dataset }) => [dataset.group, view.groups[dataset.group]]));
  draw();
  if (!place) return;
  folds.forEach((part, index) => { part.open = place.open[index]; });
  byId("scroller").scrollTo(place.scrollLeft, place.scrollTop);
  scrollTo(0, place.scrollY);
}

function change(changes) {
  Object.assign(view, { page: 0 }, changes);
  draw();
  byId("scroller").scrollTop = 0;
  remember();
}

byId("search").addEventListener("input", (event) => change({ search: event.target.value }));
byId("show").addEventListener("change", (event) => change({ show: event.target.value }));
for (const menu of groupMenus) {
  menu.addEventListener("change", () => change({ groups: { ...view.groups, [menu.dataset.group]: menu.value } }));
}
byId("previous").addEventListener("click", () => change({ page: view.page - 1 }));
byId("next").addEventListener("click", () => change({ page: view.page + 1 }));
for (const button of document.querySelectorAll("[data-sort]")) {
  const sort = button.dataset.sort;
  button.addEventListener("click", () => change({ sort, descending: view.sort === sort && !view.descending }));
}
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.pushState(null, ""); // so that Back returns to the link, and to the filter before it
    change({ ...UNFILTERED, show: link.dataset.show });
    byId("grid").scrollIntoView();
    byId("scroller").focus({ preventScroll: true });
  });
}
addEventListener("click", remember, true);
addEventListener("scroll", rememberSoon, true);
addEventListener("toggle", rememberSoon, true);
addEventListener("beforeunload", remember);
addEventListener("popstate", restore);
addEventListener("hashchange", remember);
addEventListener("beforeprint", () => draw(students.length || 1));
addEventListener("afterprint", () => draw());

byId("interactive").hidden = false;
restore();

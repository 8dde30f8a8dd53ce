// Draws the student-by-check grid a page at a time. Data only ever reaches the document as text.
"use strict";

const PAGE_SIZE = 50;
const WORST_FIRST = "febap";

const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const data = JSON.parse(byId("grid-data").textContent);
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

const students = data.rows
  .map(([name, id, url, score, shown, letters, reasons, team, adjusted, late], row) => (
    { name, url, score, shown, letters, reasons, team, adjusted, late, row, haystack: fold(`${name} ${id} ${team}`) }))
  .sort((a, b) => collator.compare(a.name, b.name));
students.forEach((student, rank) => { student.rank = rank; });

// Kept in the history, so that coming back from a student's page finds the grid as it was left.
const view = { search: "", show: "all", sort: "", descending: false, page: 0, ...history.state };

function isShown() {
  const [kind, index] = view.show.split(":");
  if (kind === "review") return (student) => student.reasons;
  if (kind === "adjusted" || kind === "late") return (student) => student[kind];
  if (kind === "unmarked") return (student) => student.score === null;
  if (kind === "check") return (student) => student.letters[index] === "f";
  if (kind !== "cause") return () => true;
  const rows = new Set(data.causes[index]);
  return (student) => rows.has(student.row);
}

function sortKey(student) {
  if (view.sort === "") return student.reasons ? 0 : 1;
  if (view.sort === "name") return student.rank;
  if (view.sort === "score") return student.score;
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
  for (const [kind, tone] of [["adjusted", "advice"], ["late", "failed"]]) {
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
    const title = `${status.label}: ${check.title}`;
    addLink(cell, student, `#${check.anchor}`,
      { className: `sign ${status.name}`, textContent: status.symbol, title, ariaLabel: title, tabIndex: -1 });
  });
  return row;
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
  byId("show").value = view.show;
  for (const button of document.querySelectorAll("[data-sort]")) {
    if (button.dataset.sort !== view.sort) button.parentElement.removeAttribute("aria-sort");
    else button.parentElement.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
  }
}

function change(changes) {
  Object.assign(view, { page: 0 }, changes);
  draw();
  byId("scroller").scrollTop = 0;
  history.replaceState(view, "");
}

byId("search").addEventListener("input", (event) => change({ search: event.target.value }));
byId("show").addEventListener("change", (event) => change({ show: event.target.value }));
byId("previous").addEventListener("click", () => change({ page: view.page - 1 }));
byId("next").addEventListener("click", () => change({ page: view.page + 1 }));
for (const button of document.querySelectorAll("[data-sort]")) {
  const sort = button.dataset.sort;
  button.addEventListener("click", () => change({ sort, descending: view.sort === sort && !view.descending }));
}
for (const link of document.querySelectorAll("[data-show]")) {
  link.addEventListener("click", () => {
    byId("search").value = "";
    change({ show: link.dataset.show, search: "" });
  });
}
addEventListener("hashchange", () => history.replaceState(view, ""));
addEventListener("beforeprint", () => draw(students.length || 1));
addEventListener("afterprint", () => draw());

byId("search").value = view.search;
draw();
byId("interactive").hidden = false;

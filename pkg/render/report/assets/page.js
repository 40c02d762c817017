"use strict";

// The page is whole without this script, which adds search, sorting, copying,
// and showing one run at a time. It runs before the body is read, so that the
// runs which start hidden are never laid out.
document.documentElement.classList.add("scripted");

// A search shows the steps of at most this many runs. The table lists them all.
const mostRunsShown = 30;

let form;
let runs = [];
// The later parts of long stories, which are still text. The next to unpack is the last.
let packed = [];

function start() {
  form = document.getElementById("search");
  if (!form) return;
  const rows = new Map([...document.querySelectorAll("tr[data-run]")].map((row) => [row.dataset.run, row]));
  runs = [...document.querySelectorAll(".run")].map((element) => ({ element, row: rows.get(element.id) }));

  packed = [...document.querySelectorAll("noscript")].reverse();
  addEventListener("load", unpackGradually);

  let timer;
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(applyFilter, 120);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("click", onClick);
  document.addEventListener("toggle", (event) => addCopyButtons(event.target), true);
  for (const section of document.querySelectorAll("aside > section")) addCopyButtons(section);
  addEventListener("hashchange", goToAddress);
  // After Back, a browser fills the form in again, and sends no input event.
  addEventListener("pageshow", () => setTimeout(applyFilter));
  goToAddress();
}

function onClick({ target }) {
  const heading = target.closest(".runs th");
  const row = target.closest("tr[data-run]");
  const link = target.closest('a[href^="#"]');
  const call = target.closest(".call > summary")?.parentElement;
  if (heading) {
    sortRuns(heading);
  } else if (link) {
    // A link to the present address causes no hashchange.
    if (link.getAttribute("href") === location.hash) goToAddress();
  } else if (row) {
    row.querySelector("a").click();
  } else if (call && !call.open) {
    history.replaceState(null, "", "#" + call.id);
  }
}

// Long stories

function unpack(count) {
  for (; count > 0 && packed.length > 0; count--) {
    const part = packed.pop();
    // The text is this page's own markup, in which all of the agent's is escaped.
    part.outerHTML = part.textContent;
  }
}

function unpackGradually() {
  unpack(5);
  if (packed.length > 0) setTimeout(unpackGradually);
}

// Addresses

function addressed() {
  const id = location.hash.slice(1);
  while (id && packed.length > 0 && !document.getElementById(id)) unpack(1);
  return document.getElementById(id);
}

function goToAddress() {
  const target = addressed();
  applyFilter();
  if (!target) return;
  for (let details = target.closest("details"); details; details = details.parentElement.closest("details")) {
    details.open = true;
  }
  target.scrollIntoView();
}

// Search

function applyFilter() {
  const filter = {
    words: form.words.value.toLowerCase().split(/\s+/).filter(Boolean),
    problemsOnly: form.problems.checked,
    // What the address names stays in sight, so that no link is dead.
    target: addressed(),
  };
  const isSearch = filter.words.length > 0;
  const isFiltered = isSearch || filter.problemsOnly;
  if (isFiltered) unpack(Infinity);
  let matchingRuns = 0;
  let matchingSteps = 0;
  for (const run of runs) {
    const steps = isFiltered || run.wasFiltered ? filterSteps(run, filter) : 0;
    const matches = !isFiltered || steps > 0 || matchesRun(run, filter);
    const isAddressed = run.element.contains(filter.target);
    run.wasFiltered = isFiltered;
    matchingSteps += steps;
    if (matches) matchingRuns++;
    if (run.row) {
      const isListed = matches && (isSearch ? matchingRuns <= mostRunsShown : runs.length <= 3);
      run.element.classList.toggle("shown", isAddressed || isListed);
      run.row.hidden = !matches;
      run.row.ariaCurrent = isAddressed ? "true" : null;
    }
  }
  document.body.classList.toggle("searching", isSearch && !filter.target?.closest("aside"));
  const inRuns = runs.length > 1 ? `, in ${matchingRuns} of ${runs.length} runs` : "";
  form.count.value = isFiltered ? `${matchingSteps} ${matchingSteps === 1 ? "step" : "steps"}${inRuns}` : "";
}

// matchesRun looks at what stands above a run's story: its verdict and findings.
function matchesRun(run, filter) {
  const isProblem = run.element.dataset.outcome !== "pass" || run.element.querySelector(".finding") !== null;
  run.text ??= run.element.querySelector("header").textContent.toLowerCase();
  return matchesFilter(filter, isProblem, () => run.text);
}

function matchesFilter({ words, problemsOnly }, isProblem, text) {
  return (isProblem || !problemsOnly) && words.every((word) => text().includes(word));
}

// filterSteps hides the steps that do not match, and returns how many do.
function filterSteps(run, filter) {
  // Last to first, so that a subagent's steps come before the call that holds them.
  run.steps ??= [...run.element.querySelectorAll(".step")].reverse().map((element) => ({ element }));
  const isFiltered = filter.words.length > 0 || filter.problemsOnly;
  const holders = new Set();
  let found = 0;
  for (const step of run.steps) {
    const { element } = step;
    const matches = matchesFilter(filter, "problem" in element.dataset, () => (step.text ??= ownText(element)));
    const isShown = matches || holders.has(element) || element === filter.target;
    if (matches) found++;
    if (element.hidden === isShown) element.hidden = !isShown;
    if (isFiltered && holders.has(element)) element.open = true;
    if (isShown) holders.add(element.parentElement).add(element.parentElement.parentElement.closest(".step"));
  }
  // A part that is out of sight would keep its height, even with nothing in it.
  for (const part of run.element.querySelectorAll(".part")) part.hidden = !holders.has(part);
  return found;
}

function ownText(step) {
  const own = [...step.children].filter((child) => !child.matches(".subagent"));
  return own.map((child) => child.textContent).join("\n").toLowerCase();
}

// Sorting

function sortRuns(heading) {
  // Figures start with the largest, which is what one looks for.
  const startsDescending = heading.matches(".number") && heading.cellIndex > 0;
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : startsDescending;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";

  const rows = runs.map(({ row }) => ({ row, cell: row.cells[heading.cellIndex] }));
  rows.sort((a, b) => (descending ? compareCells(b.cell, a.cell) : compareCells(a.cell, b.cell)));
  heading.closest("table").tBodies[0].append(...rows.map(({ row }) => row));
}

function compareCells(a, b) {
  return "order" in a.dataset ? a.dataset.order - b.dataset.order : a.textContent.localeCompare(b.textContent);
}

// Copying

function addCopyButtons(holder) {
  for (const command of holder.querySelectorAll(":scope > .command:not(:has(.copy))")) {
    const button = document.createElement("button");
    button.className = "copy";
    button.ariaLabel = "Copy";
    button.addEventListener("click", async () => {
      getSelection().selectAllChildren(command);
      await navigator.clipboard.writeText(command.textContent);
      button.ariaLabel = "Copied";
    });
    command.append(button);
  }
}

document.addEventListener("DOMContentLoaded", start);

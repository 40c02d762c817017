const form = document.getElementById("search");
const [query, problemsOnly] = form.querySelectorAll("input");
const runs = [...document.querySelectorAll(".run")].map((section) => ({
  section,
  calls: [...section.querySelectorAll(".call")].map((row) => ({ row })),
}));
const total = runs.reduce((sum, run) => sum + run.calls.length, 0);
// Opening every run that matches would make a large page slow.
const mostOpened = 2000;

function search() {
  const words = query.value.toLowerCase().split(/\s+/).filter(Boolean);
  const searching = words.length > 0 || problemsOnly.checked;
  let found = 0;
  for (const { section, calls } of runs) {
    const before = found;
    for (const call of calls) {
      if (words.length > 0) call.text ??= call.row.textContent.toLowerCase();
      const matches =
        (!problemsOnly.checked || call.row.dataset.status !== "ok") && words.every((word) => call.text.includes(word));
      if (call.row.hidden === matches) call.row.hidden = !matches;
      if (matches) found++;
    }
    section.hidden = searching && found === before;
    if (runs.length > 1) section.open = searching && before < mostOpened;
  }
  document.body.classList.toggle("searching", searching);
  form.querySelector("output").value = searching ? `${found} of ${total} calls` : `${total} calls`;
}

function openLinkedRun() {
  const section = document.getElementById(location.hash.slice(1));
  if (section) section.open = true;
}

let timer;
form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, 120);
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", openLinkedRun);
form.hidden = total === 0;
search();
openLinkedRun();

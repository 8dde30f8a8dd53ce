// The term's page is whole without this, which adds the heat map's filters and order.
if (document.querySelector("#map")) {
  const body = document.querySelector("#map tbody");
  const rows = [...body.rows];
  const find = document.querySelector("#find");
  const order = document.querySelector("#order");
  const groups = [...document.querySelectorAll("#map select:not(#order)")];
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  const filter = () => {
    const wanted = fold(find.value).split(/\s+/);
    for (const row of rows) {
      const known = fold(`${row.cells[0].textContent} ${row.dataset.keys}`);
      const isInGroups = groups.every((menu, index) => [row.dataset[`group${index}`], ""].includes(menu.value));
      row.hidden = !isInGroups || !wanted.every((word) => known.includes(word));
    }
  };
  for (const control of [find, ...groups]) control.oninput = filter;
  order.oninput = () => body.append(...(order.value ? [...rows].sort((a, b) => a.dataset.score - b.dataset.score) : rows));
  for (const label of document.querySelectorAll("#map label")) label.hidden = false;

  // A student's history closes onto the place from which it was opened.
  let opener = null;
  const close = () => {
    if (!opener) return document.querySelector(".history:target .close").click();
    location.replace("#-");
    opener.focus();
  };
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && document.querySelector(".history:target")) close();
  });
  document.addEventListener("click", (event) => {
    if (event.target.matches('a[href^="#student-"]')) opener = event.target;
    if (!event.target.matches(opener ? ".history, .close" : ".history")) return;
    event.preventDefault();
    close();
  });
}

"use strict";

// Each field of a section's form is compared with the data attribute of the same name on each item.
function connect(form) {
  const groups = [...form.closest("section").querySelectorAll(".group")].map((element) => ({
    element,
    wasOpen: element.open,
    items: [...element.querySelectorAll(".item")],
  }));
  const total = groups.reduce((sum, group) => sum + group.items.length, 0);

  function apply() {
    const { text, ...fields } = Object.fromEntries(new FormData(form));
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const wanted = Object.entries(fields).filter(([, value]) => value);
    const isFiltered = words.length + wanted.length > 0;
    const matches = ({ dataset }) =>
      wanted.every(([name, value]) => dataset[name] === value) &&
      words.every((word) => dataset.text.toLowerCase().includes(word));
    let shown = 0;
    for (const { element, wasOpen, items } of groups) {
      items.forEach((item) => (item.hidden = !matches(item)));
      const count = items.filter((item) => !item.hidden).length;
      element.hidden = count === 0;
      element.open = isFiltered || wasOpen;
      element.querySelector(".count").textContent = count < items.length ? `${count} of ${items.length}` : count;
      shown += count;
    }
    form.querySelector("output").value = isFiltered ? `${shown} of ${total}` : "";
    form.querySelector("button").hidden = !isFiltered;
  }

  function show(values) {
    form.reset();
    Object.entries(values).forEach(([name, value]) => (form.elements[name].value = value));
    apply();
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector("button").addEventListener("click", () => show({}));
  form.hidden = false;
  apply();
  return show;
}

const [showFindings] = ["#findings form", "#channels form"].map((selector) => {
  const form = document.querySelector(selector);
  return form ? connect(form) : () => {};
});

for (const tile of document.querySelectorAll(".tile[data-level]")) {
  tile.addEventListener("click", () => showFindings({ level: tile.dataset.level }));
}
for (const link of document.querySelectorAll("a.code")) {
  link.addEventListener("click", () => {
    const group = document.getElementById(link.hash.slice(1));
    if (group.hidden) showFindings({});
    group.open = true;
  });
}

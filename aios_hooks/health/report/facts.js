// The table of facts, filtered, and a page at a time.

const PAGE = 10;
const HOW_TO_CORRECT = "To correct one, click its command to copy it, and add the right words in quotes.";
const isCurrent = (fact) => fact.status === "current";
const isStale = (fact) => isCurrent(fact) && ["changed", "moved", "missing"].includes(fact.check);
const isRetired = (fact) => ["superseded", "retracted"].includes(fact.status);
const VIEWS = {
  Current: isCurrent,
  Stale: isStale,
  Proposed: (fact) => fact.status === "proposed",
  "Superseded or retracted": isRetired,
};
let factsShown = PAGE;

function factRow(fact) {
  const words = html(isRetired(fact) ? "s" : "span", {}, fact.text);
  const status = isCurrent(fact) ? "" : html("b", { class: fact.status }, `${fact.status} `);
  const about = [fact.kind, fact.id, fact.evidence].filter(Boolean).join(" · ");
  const check = fact.check !== "none" ? fact.check : fact.anchors.length ? "not checked" : "no anchor";
  return html("tr", {},
    html("td", {}, status, words, html("small", {}, about), copyable(fact.commands)),
    html("td", {}, fact.note),
    html("td", {}, fact.source, html("small", {}, fact.date || "typed by hand")),
    html("td", {}, html("span", { class: fact.check }, check), html("small", {}, fact.anchors.join(", "))),
  );
}

function listFacts() {
  const words = byId("fact-query").value.toLowerCase().split(/\s+/);
  const found = content.facts.filter(VIEWS[byId("fact-view").value]).filter((fact) => {
    const text = [fact.text, fact.id, fact.kind, fact.note, fact.source, ...fact.anchors].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const rows = found.slice(0, factsShown).map(factRow);
  byId("facts").replaceChildren(...rows);
  byId("fact-count").textContent = `${number(rows.length)} of ${count(found.length, "fact")}.`;
  byId("more").hidden = rows.length === found.length;
}

for (const [name, fits] of Object.entries(VIEWS)) {
  byId("fact-view").append(html("option", { value: name }, `${name} (${number(content.facts.filter(fits).length)})`));
}
for (const id of ["fact-query", "fact-view"]) {
  byId(id).addEventListener("input", () => {
    factsShown = PAGE;
    listFacts();
  });
}
byId("more").addEventListener("click", () => {
  factsShown += 10 * PAGE;
  listFacts();
});
byId("facts-summary").textContent = HOW_TO_CORRECT;
listFacts();

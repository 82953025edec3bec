// The top of the page: what the memory has done in the last seven days, and what waits for the user.

const WEEK = 7;
const thisWeek = content.days.slice(-WEEK);
const weekTotal = (key) => thisWeek.reduce((sum, day) => sum + day[key], 0);
const factsById = new Map(content.facts.map((fact) => [fact.id, fact]));
const learned = content.facts.filter((fact) => isCurrent(fact) && fact.date >= thisWeek[0].day);
const waiting = content.facts.filter((fact) => fact.waits);
const lossTotal = (key) => content.losses.reduce((sum, loss) => sum + loss[key], 0);
const when = (time) => new Date(time).toLocaleString("en-US", { weekday: "short", hour: "numeric", minute: "2-digit" });

// A list that shows its first few rows, and the others on request.
function showRows(id, items, row, firstShown = 4) {
  const list = byId(id);
  list.append(...items.slice(0, firstShown).map(row));
  if (items.length <= firstShown) return;
  const more = html("button", {}, "Show more");
  more.addEventListener("click", () => {
    list.append(...items.slice(list.children.length, list.children.length + PAGE).map(row));
    more.hidden = list.children.length === items.length;
  });
  list.after(more);
}

function summarise(id, text) {
  byId(`${id}-summary`).append(...withCode(text));
}

function showTiles() {
  const tile = (label, value, colour = "") => html("div", {}, html("small", {}, label), html("b", { class: colour }, value));
  byId("tiles").append(
    tile("Facts learned", number(learned.length)),
    tile("Times given", number(content.given.starts + content.given.called_for)),
    tile("Calls stopped", number(content.stops.total)),
    tile("Files restored", number(lossTotal("restored"))),
    tile("Waiting for you", number(waiting.length), waiting.length ? "amber" : ""),
    tile("Spent on learning", dollars(weekTotal("cost"))),
  );
}

function showLearned() {
  const sessions = count(weekTotal("sessions"), "session");
  summarise("learned", learned.length
    ? `${count(learned.length, "fact")}, in a week of ${sessions}. ${HOW_TO_CORRECT}`
    : `Nothing new, in a week of ${sessions}.`);
  showRows("learned", learned, (fact) => {
    const about = html("small", {}, `${fact.kind} · ${fact.note} · ${fact.source}, ${fact.date}`);
    return html("li", {}, fact.text, about, copyable(fact.commands.slice(-1)));
  });
}

function showWaiting() {
  const queue = content.queued ? ` ${count(content.queued, "session")} yet to be read by \`aios ingest\`.` : "";
  summarise("waiting", `${waiting.length ? count(waiting.length, "fact") : "Nothing"} to review.${queue}`);
  showRows("waiting", waiting, (fact) =>
    html("li", {}, fact.text, html("small", { class: "amber" }, fact.waits), copyable(fact.commands)));
}

function showGiven({ starts, called_for: calledFor, latest, precedents }) {
  summarise("given", `At ${count(starts, "session start")}, and ${count(calledFor, "time")} when the work called for it.`);
  showRows("given", latest, ({ time, occasion, cause, ids }) => {
    const items = ids.map((id) => html("div", {}, factsById.get(id)?.text ?? precedents[id] ?? `${id}, which is no longer kept`));
    const shown = items.length > 2 ? [html("details", {}, html("summary", {}, count(items.length, "item")), ...items)] : items;
    return html("li", {}, ...shown, html("small", {}, `${when(time)}, ${occasion}${cause && `: ${cause}`}`));
  }, 5);
}

function showStops({ by_rule: byRule, total, latest }) {
  const stopsOf = (rule) => byRule[rule.id] ?? 0;
  const rules = content.facts.filter((fact) => fact.forbids && (isCurrent(fact) || stopsOf(fact)));
  rules.sort((one, other) => stopsOf(other) - stopsOf(one));
  summarise("rules", rules.length
    ? `${count(rules.length, "rule")} of yours with a check.`
    : "None of your rules has a check yet. `--forbid-command` or `--forbid-text` gives it one.");
  showRows("rules", rules, (rule) => {
    const about = html("small", {}, `Stopped ${count(stopsOf(rule), "call")}. Forbids `, html("code", {}, rule.forbids));
    return html("li", {}, rule.text, about);
  }, 3);
  summarise("stops", `The guard stopped ${count(total, "call")} in all.`);
  showRows("stops", latest, ({ time, call, verdict, reason }) => {
    const about = html("small", {}, `${when(time)}, ${verdict === "ask" ? "put to you" : "denied"}. `, ...withCode(reason));
    return html("li", {}, html("code", {}, call), about);
  }, 2);
}

function showLosses() {
  summarise("losses", content.losses.length
    ? `${count(lossTotal("lost"), "unsaved file")} lost, and ${number(lossTotal("restored"))} brought back.`
    : "No call has lost unsaved work.");
  showRows("losses", content.losses, ({ time, call, names, lost, restored, commands }) => {
    const isBack = restored === lost;
    const state = html("b", { class: isBack ? "green" : "amber" }, isBack ? "Restored " : "Not restored ");
    const files = names.join(", ") + (lost > names.length ? ` and ${number(lost - names.length)} more` : "");
    return html("li", {}, state, files, html("small", {}, `${when(time)}, by `, html("code", {}, call)), isBack ? "" : copyable(commands));
  });
}

byId("problems").append(...content.problems.map((problem) => html("li", {}, problem)));
showTiles();
showLearned();
showWaiting();
showGiven(content.given);
showStops(content.stops);
showLosses();
summarise("week-cost", `Memory added about ${count(content.given.tokens, "token")} to this week's sessions.`);

// The longer view: cost, the audit and activity.

const total = (key) => content.days.reduce((sum, day) => sum + day[key], 0);
const period = `in ${content.days.length / 7} weeks`;

function showAudit({ score, areas, findings, trend }) {
  byId("score").textContent = `${score} of 100.`;
  for (const [name, area] of Object.entries(areas)) {
    const bar = svg("svg", {}, svg("rect", { width: `${(100 * area.score) / area.max}%`, height: "100%", class: "blue" }));
    byId("areas").append(html("span", {}, name), bar, html("span", { class: "quiet" }, `${area.score} / ${area.max}`));
  }
  for (const finding of findings) {
    const fix = html("small", {}, ...withCode(finding.fix));
    byId("findings").append(html("li", {}, finding.message, fix));
  }
  const earlier = trend.filter(({ date }) => date < content.date);
  if (!earlier.length) {
    byId("trend-summary").append(...withCode("No earlier score is kept. `aios audit --save` keeps today's."));
    return;
  }
  byId("trend-summary").textContent = `From ${earlier[0].score} on ${earlier[0].date} to ${score} today.`;
  byId("trend").append(scoreChart([...earlier, { date: content.date, score }]), html("small", {}, "The line shows the audit's score."));
}

function showActivity() {
  byId("activity-summary").textContent =
    `${count(total("sessions"), "agent session")} and ${count(total("changes"), "change")} to memory ${period}.`;
  byId("activity").append(barChart(content.days, {
    label: "Agent sessions a day",
    value: (day) => day.sessions,
    colour: () => "green",
    tip: (day) => `${count(day.sessions, "session")}, ${count(day.changes, "change")} to memory`,
  }), html("small", {}, "The bars show sessions a day."));
}

function showCost() {
  const account = (runs, tokens, cost, failed) =>
    `${dollars(cost)} for ${count(runs, "run")} and ${count(tokens, "token")}${failed ? `; ${failed} failed` : ""}`;
  byId("cost-summary").textContent = total("runs")
    ? `Learning ${period}: ${account(total("runs"), total("tokens"), total("cost"), total("failed"))}.`
    : `No ingest has run on this machine ${period}.`;
  // A local model or the rules cost nothing, and then tokens or runs are what there is to see.
  const key = ["cost", "tokens", "runs"].find(total);
  if (!key) return;
  const compact = new Intl.NumberFormat("en-US", { notation: "compact" });
  byId("cost").append(barChart(content.days, {
    label: `Ingest ${key} a day`,
    value: (day) => day[key],
    colour: (day) => (day.failed ? "red" : "violet"),
    tip: (day) => account(day.runs, day.tokens, day.cost, day.failed),
    unit: key === "cost" ? 0.01 : 1,
    format: key === "cost" ? dollars : compact.format,
  }));
  byId("cost").append(html("small", {}, `The bars show ${key} a day, on this machine. Red marks a failed run.`));
}

showAudit(content.audit);
showActivity();
showCost();

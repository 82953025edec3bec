// Charts over time.

const CHART = { width: 520, left: 54, right: 10, top: 10, bottom: 22 };

// The frame for values from 0 to `top`. `x` takes a share of the width, and `y` a value.
function frame(label, height, top, format, firstDay, lastDay) {
  const x = (share) => CHART.left + share * (CHART.width - CHART.left - CHART.right);
  const y = (value) => height - CHART.bottom - (value / top) * (height - CHART.top - CHART.bottom);
  const chart = svg("svg", { viewBox: `0 0 ${CHART.width} ${height}`, role: "img", "aria-label": label });
  for (const value of [0, top / 2, top]) {
    chart.append(
      svg("line", { x1: x(0), x2: x(1), y1: y(value), y2: y(value) }),
      svg("text", { x: x(0) - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)),
    );
  }
  chart.append(
    svg("text", { x: x(0), y: height - 5 }, firstDay),
    svg("text", { x: x(1), y: height - 5, "text-anchor": "end" }, lastDay),
  );
  return { chart, x, y };
}

// A round figure at or above `value`, whose half is a whole number of `unit`.
function roundTop(value, unit) {
  const power = Math.max(unit, 10 ** Math.floor(Math.log10(value || unit)));
  return [2, 4, 6, 8, 10].map((step) => step * power).find((top) => top >= value);
}

function barChart(days, { label, value, colour, tip, unit = 1, format = number }) {
  const top = roundTop(Math.max(...days.map(value)), unit);
  const { chart, x, y } = frame(label, 150, top, format, days[0].day, days.at(-1).day);
  const step = (x(1) - x(0)) / days.length;
  days.forEach((day, at) => {
    const height = Math.max(y(0) - y(value(day)), colour(day) === "red" ? 3 : 0);
    const box = { x: x(0) + at * step + 1, y: y(0) - height, width: step - 2, height, rx: 1.5, class: colour(day) };
    if (height) chart.append(svg("rect", box, svg("title", {}, `${day.day}: ${tip(day)}`)));
  });
  return chart;
}

function scoreChart(scores) {
  const [first, last] = [scores[0].date, scores.at(-1).date];
  const { chart, x, y } = frame("Audit scores", 150, 100, number, first, last);
  const span = Date.parse(last) - Date.parse(first);
  const points = scores.map(({ date, score }) => [x((Date.parse(date) - Date.parse(first)) / span), y(score)]);
  chart.append(svg("polyline", { points: points.join(" "), class: "blue" }));
  points.forEach(([cx, cy], at) => {
    const tip = svg("title", {}, `${scores[at].date}: ${scores[at].score}`);
    chart.append(svg("circle", { cx, cy, r: 3.5, class: "blue" }, tip));
  });
  return chart;
}

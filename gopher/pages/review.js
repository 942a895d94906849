"use strict";

// Step n is the position after move n. Its `setup`, if any, is the whole board before that move.
const { size, shades, steps } = JSON.parse(byId("data").textContent);
const viewer = new BoardViewer(byId("board"), size);
const isOn = (id) => byId(id).getAttribute("aria-pressed") === "true";

function drawBoard(number) {
  const { better, ownership } = steps[number];
  const start = steps.findLastIndex((step, n) => n <= number && step.setup);
  const moves = steps.slice(start || 1, number + 1).map((step) => step.move);
  if (better && isOn("line")) {
    viewer.show(steps[start].setup, [...moves.slice(0, -1), ...better]);
    viewer.number(better);
    return;
  }
  viewer.show(steps[start].setup, moves);
  if (isOn("ownership")) viewer.shade([...ownership].map((letter) => (letter.charCodeAt() - 97) / shades - 1));
  if (better && better[0][1] !== "pass") viewer.ring(better[0][1]);
}

function goTo(wanted) {
  slider.value = wanted;
  const number = Number(slider.value);
  const { move, text, comment, better, instead } = steps[number];
  const showsLine = Boolean(better) && isOn("line");
  drawBoard(number);
  byId("where").textContent = move ? `Move ${number} of ${slider.max}: ${move.join(" ")}` : "The start";
  byId("text").textContent = showsLine ? instead : text;
  byId("comment").textContent = comment;
  byId("line").disabled = !better;
  byId("ownership").disabled = showsLine;
  for (const cursor of document.querySelectorAll(".cursor")) cursor.setAttribute("transform", `translate(${number})`);
  for (const row of document.querySelectorAll("[data-move]")) row.className = row.dataset.move == number ? "chosen" : "";
}

const toggle = (id) => () => {
  byId(id).setAttribute("aria-pressed", !isOn(id));
  goTo(slider.value);
};
const goIfAny = (number) => number >= 0 && goTo(number);

slider.max = steps.length - 1;
bindControls(goTo, {
  p: () => goIfAny(steps.findLastIndex((step, n) => n < slider.value && step.better)),
  n: () => goIfAny(steps.findIndex((step, n) => n > slider.value && step.better)),
  b: toggle("line"),
  o: toggle("ownership"),
});
for (const graph of document.querySelectorAll(".graph")) {
  graph.onclick = (event) => {
    const { left, width } = graph.querySelector("svg").getBoundingClientRect();
    goTo(Math.round((slider.max * (event.clientX - left)) / width));
  };
}
for (const row of document.querySelectorAll("[data-move]")) {
  row.onclick = () => {
    goTo(row.dataset.move);
    byId("board").scrollIntoView({ block: "nearest" });
  };
  row.onkeydown = (event) => event.key === "Enter" && row.click();
}
goTo(0);

"use strict";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const byId = (id) => document.getElementById(id);
const slider = byId("move");

// The slider, the buttons and their keys all call `goTo`. `more` gives other keys their actions.
function bindControls(goTo, more = {}) {
  const by = (moves) => () => goTo(Number(slider.value) + moves);
  const actions = { ArrowLeft: by(-1), ArrowRight: by(1), Home: by(-1e6), End: by(1e6), ...more };
  for (const button of document.querySelectorAll("[data-key]")) button.onclick = actions[button.dataset.key];
  document.onkeydown = (event) => {
    if (!(event.key in actions) || event.target.type === "search" || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  };
  slider.oninput = () => goTo(Number(slider.value));
}

// A board drawn in an <svg>, which steps through the moves of one game.
class BoardViewer {
  constructor(svg, size) {
    this.size = size;
    this.svg = svg;
    svg.setAttribute("viewBox", `-1.1 -1.1 ${size + 1.2} ${size + 1.2}`);
    for (let i = 0; i < size; i++) {
      this.draw(svg, "line", { x1: 0, x2: size - 1, y1: i, y2: i });
      this.draw(svg, "line", { y1: 0, y2: size - 1, x1: i, x2: i });
      this.draw(svg, "text", { x: i, y: -0.78 }).textContent = COLUMNS[i];
      this.draw(svg, "text", { x: -0.78, y: i }).textContent = size - i;
    }
    const edge = size < 13 ? 2 : 3;
    const stars = size < 7 ? [] : [edge, size - 1 - edge, ...(size > 13 && size % 2 ? [(size - 1) / 2] : [])];
    for (const cx of stars) for (const cy of stars) this.draw(svg, "circle", { cx, cy, r: 0.09 });
    this.layer = this.draw(svg, "g", {});
  }

  draw(parent, tag, attributes) {
    const element = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return parent.appendChild(element);
  }

  point(vertex) {
    return (this.size - Number(vertex.slice(1))) * this.size + COLUMNS.indexOf(vertex[0]);
  }

  centre(point) {
    return [point % this.size, Math.floor(point / this.size)];
  }

  neighbours(point) {
    const { size } = this;
    const beside = [point % size > 0 && -1, point % size < size - 1 && 1, -size, size];
    return beside.filter(Boolean).map((step) => point + step).filter((p) => p >= 0 && p < size * size);
  }

  removeIfCaptured(stones, start) {
    const chain = new Set([start]);
    for (const point of chain) {
      for (const next of this.neighbours(point)) {
        if (!stones.has(next)) return;
        if (stones.get(next) === stones.get(start)) chain.add(next);
      }
    }
    for (const point of chain) stones.delete(point);
  }

  // `setup` and `moves` are lists of [colour, vertex]; the `dead` are drawn faint.
  show(setup, moves, dead = []) {
    const stones = new Map(setup.map(([color, vertex]) => [this.point(vertex), color]));
    let last = null;
    for (const [color, vertex] of moves) {
      last = vertex === "pass" ? null : this.point(vertex);
      if (last === null) continue;
      stones.set(last, color);
      for (const next of this.neighbours(last)) {
        if (stones.has(next) && stones.get(next) !== color) this.removeIfCaptured(stones, next);
      }
      this.removeIfCaptured(stones, last);
    }
    const faint = new Set(dead.map((vertex) => this.point(vertex)));
    this.layer.replaceChildren();
    for (const [point, color] of stones) {
      const [cx, cy] = this.centre(point);
      this.draw(this.layer, "circle", { cx, cy, r: 0.47, class: color + (faint.has(point) ? " dead" : "") });
      if (point === last) this.draw(this.layer, "circle", { cx, cy, r: 0.15, class: "last" });
    }
    this.stones = stones;
  }

  // The rest draw over what `show` drew, until it is next called.

  ring(vertex) {
    const [cx, cy] = this.centre(this.point(vertex));
    this.draw(this.layer, "circle", { cx, cy, r: 0.4, class: "better" });
  }

  // Number the stones of these moves that are still on the board.
  number(moves) {
    const numbers = new Map(moves.map(([, vertex], i) => [this.point(vertex), i + 1]));
    this.layer.querySelector(".last")?.remove();
    for (const [point, number] of numbers) {
      if (!this.stones.has(point)) continue;
      const [x, y] = this.centre(point);
      this.draw(this.layer, "text", { x, y, class: `on-${this.stones.get(point)}` }).textContent = number;
    }
  }

  // `ownership` is by point, from -1 for White to 1 for Black. A living stone needs no mark.
  shade(ownership) {
    ownership.forEach((share, point) => {
      const owner = share > 0 ? "black" : "white";
      if (Math.abs(share) < 0.15 || this.stones.get(point) === owner) return;
      const side = 0.55 * Math.abs(share);
      const [x, y] = this.centre(point).map((middle) => middle - side / 2);
      this.draw(this.layer, "rect", { x, y, width: side, height: side, class: `owned-${owner}` });
    });
  }
}

"use strict";

const COLUMNS = "ABCDEFGHJKLMNOPQRST";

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
      const at = { cx: point % this.size, cy: Math.floor(point / this.size) };
      this.draw(this.layer, "circle", { ...at, r: 0.47, class: color + (faint.has(point) ? " dead" : "") });
      if (point === last) this.draw(this.layer, "circle", { ...at, r: 0.15, class: "last" });
    }
  }
}

"use strict";

const PAGE = 15;
const data = JSON.parse(byId("data").textContent);
const games = data.rows.map((row) => Object.fromEntries(data.fields.map((name, i) => [name, row[i]])));
const words = (text) => text.split(" ").filter(Boolean);
const viewer = new BoardViewer(byId("board"), data.size);
let chosen = null;
let moves = [];
let page = 0;

function goTo(number) {
  slider.value = number;
  const shown = moves.slice(0, Number(slider.value));
  const dead = chosen && shown.length === moves.length ? words(chosen.dead) : [];
  viewer.show(data.handicap.map((vertex) => ["black", vertex]), shown, dead);
  const given = shown.length && shown.length <= chosen.opening ? " (from the opening)" : "";
  byId("where").textContent = `Move ${shown.length} of ${moves.length} ${shown.at(-1)?.join(" ") ?? ""}${given}`;
}

function choose(game) {
  chosen = game;
  const first = data.handicap.length ? 1 : 0;
  moves = words(game.moves).map((vertex, i) => [["black", "white"][(first + i) % 2], vertex]);
  byId("title").textContent = `Game ${game.game}: ${game.black} (Black) against ${game.white} (White)`;
  byId("reason").textContent = `${game.result}: ${game.reason}`;
  byId("stderr").textContent = game.stderr.join("\n");
  slider.max = moves.length;
  goTo(moves.length);
  list();
}

function list() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const cells = (game) => [game.game, game.black, game.white, game.result];
  const found = games.filter((game) =>
    /^\d+$/.test(wanted) ? game.game === Number(wanted) : cells(game).join(" ").toLowerCase().includes(wanted));
  const pages = Math.max(Math.ceil(found.length / PAGE), 1);
  page = Math.min(Math.max(page, 0), pages - 1);
  byId("page").textContent = `${page + 1} / ${pages}`;
  byId("games").replaceChildren();
  for (const game of found.slice(page * PAGE, (page + 1) * PAGE)) {
    const row = byId("games").insertRow();
    cells(game).forEach((text, i) => Object.assign(row.insertCell(), { textContent: text, className: i % 3 ? "name" : "" }));
    row.className = game === chosen ? "chosen" : "";
    row.tabIndex = 0;
    row.onclick = () => choose(game);
    row.onkeydown = (event) => event.key === "Enter" && choose(game);
  }
}

bindControls(goTo);
byId("filter").oninput = () => { page = 0; list(); };
byId("earlier").onclick = () => { page--; list(); };
byId("later").onclick = () => { page++; list(); };
if (games.length) choose(games[0]);

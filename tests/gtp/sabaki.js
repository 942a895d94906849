// Drives an engine with Sabaki's own controller, and prints what it saw as JSON.
const { Controller, ControllerStateTracker } = require("@sabaki/gtp");

async function main([path, ...args]) {
  const controller = new Controller(path, args);
  const tracker = new ControllerStateTracker(controller);
  const ask = async (name, ...args) => (await controller.sendCommand({ name, args })).content;
  const play = (color, vertex) => ({ name: "play", args: [color, vertex] });
  const sync = (history) => tracker.sync({ komi: 0.5, boardsize: [9, 9], history });
  controller.start();

  const seen = {};
  [seen.name] = await Promise.all(["name", "version", "protocol_version", "list_commands"].map((name) => ask(name)));
  const opening = [{ name: "set_free_handicap", args: ["C3", "G7"] }, play("W", "E5"), play("B", "C7")];
  await sync([...opening, play("W", "G3")]);
  await sync(opening);
  seen.white = await ask("list_stones", "W");

  seen.reports = [];
  await controller.sendCommand({ name: "kata-analyze", args: ["W", "5"] }, ({ line }) => {
    if (line.startsWith("info ") && seen.reports.push(line) === 2) controller.sendCommand({ name: "protocol_version" });
  });
  seen.move = (await ask("kata-genmove_analyze", "W", "50")).split("\n").pop();
  seen.history = tracker.state.history.length;
  await controller.stop();
  console.log(JSON.stringify(seen));
}

main(process.argv.slice(2));

// Joins each WebSocket to a worker of its own. The page runs none of the user's code, so it can always end a
// worker that is in an endless loop.

const base = new URL(`/${location.pathname.split("/")[1]}/`, location.href);

function makeSpare() {
  const socket = new WebSocket(`ws://${base.host}${base.pathname}socket`);
  const worker = new Worker(`worker.mjs${location.search}`, { type: "module" });
  socket.binaryType = "arraybuffer";
  socket.addEventListener("message", makeSpare, { once: true });
  socket.onmessage = ({ data }) => worker.postMessage(data, [data]);
  socket.onclose = () => worker.terminate();
  worker.onmessage = ({ data }) => (data === null ? socket.close(1000) : socket.send(data));
}

makeSpare();

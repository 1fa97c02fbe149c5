// Keeps a page's one event stream alive, and says so while it is not.
;(() => {
  const stream = document.getElementById("stream");
  if (!stream) return;
  const offline = document.getElementById("offline");
  let connection, notice, watchdog;

  const lost = () => {
    notice ??= setTimeout(() => (offline.hidden = document.hidden), 1500);
  };
  // The server sends its clock every 15 s, so a long silence is a dead line.
  const alive = () => {
    clearTimeout(notice);
    clearTimeout(watchdog);
    notice = undefined;
    offline.hidden = true;
    watchdog = setTimeout(() => connection?.reader?.cancel(), 35000);
  };
  // A page that is gone, or whose sign-in has ended, says so itself when loaded again.
  const refused = (status) => ([401, 404].includes(status) ? location.reload() : lost());
  const on = (name, handler) => stream.addEventListener(name, handler);

  on("htmx:sse:after:connection", (event) => (connection = event.detail.connection));
  on("htmx:sse:before:connection", (event) => event.detail.connection.attempt && lost());
  on("htmx:sse:error", (event) => refused(event.detail.status));
  on("clock", alive);
  on("reload", () => location.reload());
  // htmx reconnects by itself, but only a stream that has once been open.
  on("htmx:finally:request", (event) => {
    if (connection) return;
    refused(event.detail.ctx.response?.status);
    setTimeout(() => htmx.trigger(stream, "retry"), 2000);
  });
})();

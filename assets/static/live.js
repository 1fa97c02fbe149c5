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
  // Nobody attends to a projector, so that one waits until its page is back.
  const reload = async () => {
    const attended = !document.querySelector(".projector");
    if (attended || (await fetch(location, { method: "HEAD" }).catch(() => null))?.ok) location.reload();
    else lost();
  };
  const refused = (status) => ([401, 404].includes(status) ? reload() : lost());
  const on = (name, handler) => stream.addEventListener(name, handler);

  on("htmx:sse:after:connection", (event) => (connection = event.detail.connection));
  on("htmx:sse:before:connection", (event) => event.detail.connection.attempt && lost());
  on("htmx:sse:error", (event) => refused(event.detail.status));
  on("clock", alive);
  on("reload", reload);
  on("reconnect", () => connection?.reader?.cancel());
  // A browser has only six connections to a site. htmx frees that of a tab that becomes hidden, but not of one that is born so.
  on("clock", () => document.hidden && document.dispatchEvent(new Event("visibilitychange")));

  // While a form is on its way, its own effect must neither move the button nor load the page before the answer.
  let sent = -Infinity;
  addEventListener("submit", (event) => event.target.method === "post" && !event.defaultPrevented && (sent = performance.now()));
  on("htmx:sse:before:message", ({ detail }) => {
    const left = sent + (detail.message.event === "reload" ? 10000 : 1500) - performance.now();
    if (left > 0) detail.waitUntil(new Promise((resume) => setTimeout(resume, left)));
  });
  // htmx reconnects by itself, but only a stream that has once been open.
  on("htmx:finally:request", (event) => {
    if (connection) return;
    refused(event.detail.ctx.response?.status);
    setTimeout(() => htmx.trigger(stream, "retry"), 2000);
  });
})();

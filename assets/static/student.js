// The upload form, the viewer's own rows, the tab's title and the log.
;(() => {
  const byId = (id) => document.getElementById(id);
  const afterSwaps = (handler) => {
    handler();
    document.addEventListener("htmx:after:swap", handler);
  };

  const form = byId("upload");
  if (form) {
    const input = form.elements.file;
    const check = () => input.setCustomValidity([...input.files].reduce((size, file) => size + file.size, 0) > input.dataset.limit ? input.dataset.tooLarge : "");
    const dragging = (on) => document.body.classList.toggle("dragging", on);
    input.addEventListener("change", () => (check(), input.reportValidity()));
    document.addEventListener("dragover", (event) => (event.preventDefault(), dragging(true)));
    document.addEventListener("dragleave", () => dragging(false));
    document.addEventListener("drop", (event) => {
      event.preventDefault();
      dragging(false);
      if (!event.dataTransfer.files.length) return;
      input.files = event.dataTransfer.files;
      check();
      form.requestSubmit();
    });
  }

  // The leaderboard is the same for all viewers, so own rows are marked here.
  if (byId("pinned")) {
    afterSwaps(() => {
      const own = byId("pinned").querySelector("[data-own]")?.dataset.own.split(" ") ?? [];
      for (const row of document.querySelectorAll("#board tr[id]")) row.classList.toggle("own", own.includes(row.id));
    });
  }

  // A stream knows only the cookies that it began with, so the other tabs begin theirs again after an upload.
  const tabs = new BroadcastChannel("flavium");
  if (byId("headline")) tabs.postMessage("uploaded");
  if (byId("yours")) tabs.onmessage = () => byId("stream").dispatchEvent(new Event("reconnect"));

  if (byId("headline")) {
    afterSwaps(() => (document.title = byId("headline").textContent));
    // A hidden tab has no stream.
    setInterval(async () => {
      const url = document.querySelector("[data-title-url]")?.dataset.titleUrl;
      if (!document.hidden || !url) return;
      const answer = await fetch(url).catch(() => null);
      if (!answer?.ok) return;
      document.title = await answer.text();
      if (answer.headers.has("Flavium-Ended")) document.querySelector("[data-title-url]")?.removeAttribute("data-title-url");
    }, 3000);
  }

  const log = byId("log");
  if (log) {
    const lines = byId("lines");
    const most = 4e6; // characters, twice what is kept by default
    let following = true, lastTop = 0, size = 0, counted = null;
    // A scroll event comes a frame late, so whatever is about to follow the tail looks first.
    const look = () => {
      const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
      following = atEnd || (following && log.scrollTop >= lastTop);
      lastTop = log.scrollTop;
    };
    log.addEventListener("scroll", look);
    document.addEventListener("htmx:before:swap", look);
    // Under a flood the start stays, and the oldest of the rest gives way.
    const trim = () => {
      if (!counted?.isConnected) [size, counted] = [0, null];
      for (let next = counted ? counted.nextSibling : lines.firstChild; next; next = next.nextSibling) {
        size += next.textContent.length;
        counted = next;
      }
      if (size <= most) return;
      if (!byId("trimmed")) {
        let block = lines.firstChild;
        for (let head = 0; head < most / 8; block = block.nextSibling) head += block.textContent.length;
        block.before(Object.assign(document.createElement("div"), { id: "trimmed", className: "gap", textContent: log.dataset.trimmed }));
      }
      for (let oldest; size > most / 2 && (oldest = byId("trimmed").nextSibling) !== counted; oldest.remove()) {
        size -= oldest.textContent.length;
      }
    };
    const follow = () => {
      if (following) log.scrollTop = log.scrollHeight;
      lastTop = log.scrollTop;
    };
    afterSwaps(() => (trim(), follow()));
    new ResizeObserver(() => (look(), follow())).observe(lines);
  }
})();

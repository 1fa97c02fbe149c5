// What every page does: local times, countdowns, and sliding rows.
;(() => {
  const all = (selector) => document.querySelectorAll(selector);
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const language = document.documentElement.lang;
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  const local = new Intl.DateTimeFormat(locale, {
    day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });
  const two = (n) => String(Math.floor(n)).padStart(2, "0");
  let skew = 0; // the server's clock decides, not the visitor's

  const tick = () => {
    for (const element of all("[data-until]")) {
      const s = Math.max(0, Math.ceil((element.dataset.until - Date.now() - skew) / 1000));
      const days = s >= 86400 ? Math.floor(s / 86400) + " d " : "";
      element.textContent = `${days}${two((s / 3600) % 24)}:${two((s / 60) % 60)}:${two(s % 60)}`;
    }
  };
  const localise = () => {
    for (const time of all("time")) time.textContent = local.format(new Date(time.dateTime));
    tick();
  };
  localise();
  setInterval(tick, 500);
  document.addEventListener("clock", (event) => (skew = event.detail.data - Date.now()));

  const top = (row) => row.getBoundingClientRect().top - row.parentElement.getBoundingClientRect().top;
  let tops;
  // Measuring forces a layout, which most updates can do without.
  document.addEventListener("htmx:before:swap", (event) => {
    tops = event.detail.ctx.text.includes("data-slide") && new Map([...all("[data-slide] > [id]")].map((row) => [row.id, top(row)]));
  });
  document.addEventListener("htmx:after:swap", () => {
    localise();
    if (calm.matches || !tops) return;
    const rows = [...all("[data-slide] > [id]")];
    for (const row of rows) for (const slide of row.getAnimations()) if (slide.id === "slide") slide.cancel();
    const moves = rows.map((row) => tops.get(row.id) - top(row));
    rows.forEach((row, i) => {
      if (Number.isNaN(moves[i])) {
        row.animate({ opacity: [0, 1], backgroundColor: ["var(--tint)", "var(--tint)"] }, 700);
      } else if (Math.abs(moves[i]) > 1) {
        row.animate({ translate: [`0 ${moves[i]}px`, "0 0"] }, { id: "slide", duration: 600, easing: "cubic-bezier(.2,.8,.2,1)" });
      }
    });
  });

  document.querySelector("[data-print]")?.addEventListener("click", () => print());
})();

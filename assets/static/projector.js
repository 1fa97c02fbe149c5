// The projector's keys and screen, and the moments of its show. Each scene is
// complete without them: they only animate, and leave nothing in the page.
;(() => {
  const one = (selector) => document.querySelector(selector);
  const root = document.documentElement;
  const calm = matchMedia("(prefers-reduced-motion: reduce)");

  root.classList.toggle("light", new URL(location).searchParams.get("theme") === "light");
  const keys = {
    f: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()).catch(() => {}),
    t: () => {
      const here = new URL(location);
      here.searchParams.set("theme", root.classList.toggle("light") ? "light" : "dark");
      history.replaceState(null, "", here);
    },
  };
  document.addEventListener("keydown", (event) => {
    if (!event.altKey && !event.ctrlKey && !event.metaKey && !event.repeat) keys[event.key.toLowerCase()]?.();
  });
  for (const button of document.querySelectorAll("[data-key]")) {
    button.addEventListener("click", () => (keys[button.dataset.key](), button.blur())); // or space would press it again
  }
  let resting;
  document.addEventListener("pointermove", () => {
    root.classList.add("stirred");
    clearTimeout(resting);
    resting = setTimeout(() => root.classList.remove("stirred"), 2500);
  });

  // A browser lets go of the lock whenever the page is hidden.
  const stayAwake = async () => {
    if (!document.hidden) one("#sleepy").hidden = Boolean(await navigator.wakeLock?.request("screen").catch(() => null));
  };
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);

  let fanfare;
  const hail = () => {
    fanfare?.cancel();
    const frames = { opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.88, 1], scale: calm.matches ? [1, 1, 1, 1] : [0.9, 1, 1, 1.03] };
    fanfare = one("#fanfare").animate(frames, { duration: 3200, delay: 600 });
  };

  const replay = (race) => {
    const lanes = [...race.querySelectorAll("[data-ms]")];
    const finishes = [...new Set([0, ...lanes.map((lane) => Number(lane.dataset.ms))])].sort((a, b) => a - b);
    if (finishes.length < 2) return;
    // The replay's clock is the same for all lanes, but changes pace at each
    // finish: it lingers on a close one, and does not wait long for a straggler.
    const lead = 900, duration = 9000;
    let sum = 0;
    const marks = finishes.map((ms, i) => (sum += i && 1 - finishes[i - 1] / ms + 0.08)).map((mark) => mark / sum);
    const between = (xs, ys, x) => {
      const i = xs.findIndex((each, at) => at > 0 && each >= x);
      return i < 0 ? ys.at(-1) : ys[i - 1] + ((ys[i] - ys[i - 1]) * (x - xs[i - 1])) / (xs[i] - xs[i - 1] || 1);
    };
    for (const lane of lanes) {
      const ms = Number(lane.dataset.ms);
      const splits = [0, ...lane.dataset.splits.split(" ").map((share) => share * ms)];
      const solved = splits.map((_, i) => i / (splits.length - 1));
      const frames = [...splits, ...finishes].sort((a, b) => a - b).map((at) => ({
        offset: Math.min(between(finishes, marks, at), 1), width: `${100 * between(splits, solved, at)}%`,
      }));
      lane.querySelector(".runner").animate(frames, { duration, delay: lead, fill: "backwards" });
      for (const part of lane.querySelectorAll(".result, b")) {
        part.animate({ opacity: [0, 1] }, { duration: 300, delay: lead + duration * between(finishes, marks, ms), fill: "backwards" });
      }
    }
    const start = performance.now() + lead;
    const tick = () => {
      const ms = between(marks, finishes, Math.max(performance.now() - start, 0) / duration);
      race.querySelector("#stopwatch").textContent = finishes.at(-1) < 1000 ? `${ms.toFixed(1)} ms` : `${(ms / 1000).toFixed(3)} s`;
      if (race.isConnected && ms < finishes.at(-1)) requestAnimationFrame(tick);
    };
    tick();
  };

  const celebrate = (podium) => {
    const any = (from, to) => from + Math.random() * (to - from);
    for (const scrap of podium.querySelectorAll(".confetti i")) {
      const x = any(0, 100);
      scrap.animate(
        { translate: [`${x}vw -5vh`, `${x + any(-8, 8)}vw 105vh`], rotate: ["1 1 .5 0turn", `1 1 .5 ${any(2, 6)}turn`], opacity: [1, 1] },
        { duration: any(3500, 6500), delay: any(2200, 6000), iterations: 2 },
      );
    }
  };

  // Only a new result is hailed, and not a row that moves up because the leader has left.
  let leader, entries, act;
  const changed = () => {
    const nowLeader = one("[data-leader]")?.dataset.leader, nowAct = one(".act");
    if (nowLeader && leader !== undefined && nowLeader !== leader && !entries.includes(one(".standings .gold").dataset.entry)) hail();
    if (nowAct?.id !== act && !calm.matches) ({ race: replay, podium: celebrate })[nowAct?.id]?.(nowAct);
    [leader, act] = [nowLeader, nowAct?.id];
    entries = [...document.querySelectorAll("[data-entry]")].map((row) => row.dataset.entry);
  };
  changed();
  document.addEventListener("htmx:after:swap", changed);
})();

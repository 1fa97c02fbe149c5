// Lets a presenter's clicker step through a reveal, in a browser that is signed in as staff.
;(() => {
  const moves = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };

  const rehearse = async (address, step, by) => {
    await htmx.ajax("GET", `${address}&step=${step}&by=${by}`, { target: "#scene", swap: "innerMorph" });
    const here = new URL(location);
    here.searchParams.set("step", shown());
    history.replaceState(null, "", here);
  };
  const shown = () => document.querySelector("[data-step]")?.dataset.step;

  // The server counts a press only if the reveal is still at the step that it was made at.
  // Quick presses wait for each other, and go by the last one until the page has caught up.
  let presses = Promise.resolve(), reached, forget, fade;
  const send = (clicker, by, step) => {
    const body = new URLSearchParams({ csrf: clicker.dataset.csrf, step });
    return fetch(clicker.dataset.path + (by > 0 ? "next" : "back"), { method: "POST", body, redirect: "manual" }).catch(() => null);
  };
  // The page may have been opened before this sign-in.
  const currentToken = async () => {
    const page = await fetch(location).then((answer) => answer.text(), () => "");
    return new DOMParser().parseFromString(page, "text/html").getElementById("clicker")?.dataset.csrf;
  };
  const press = async (clicker, by) => {
    clearTimeout(forget);
    const step = reached ?? Number(shown()), wasStaff = Boolean(clicker.dataset.csrf);
    let answer = await send(clicker, by, step);
    const token = answer?.status === 403 && (await currentToken());
    if (token) {
      clicker.dataset.csrf = token;
      answer = await send(clicker, by, step);
    }
    const taken = answer?.type === "opaqueredirect";
    clicker.hidden = taken || answer?.status === 409 || !wasStaff;
    reached = taken && shown() !== String(step + by) ? Math.max(step + by, 0) : undefined;
    forget = setTimeout(() => (reached = undefined), 1000);
    clearTimeout(fade);
    fade = setTimeout(() => (clicker.hidden = true), 5000);
  };
  document.addEventListener("htmx:after:swap", () => shown() === String(reached) && (reached = undefined));

  document.addEventListener("keydown", (event) => {
    const clicker = document.getElementById("clicker");
    const step = shown();
    const by = moves[event.key];
    if (!clicker || !step || !by || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.closest?.(event.key === " " ? "input, button" : "input")) return;
    event.preventDefault();
    if (event.repeat) return; // a key held down must not run through the winners
    if (clicker.dataset.rehearsal) rehearse(clicker.dataset.rehearsal, Number(step) + by, by);
    else presses = presses.then(() => press(clicker, by));
  });
})();

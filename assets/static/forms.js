// What every form does: it asks before what cannot be undone, and acts once however often it is sent.
;(() => {
  document.addEventListener("submit", (event) => {
    const button = event.submitter;
    if (button?.name !== "ask") return;
    if (!confirm(button.value)) return event.preventDefault();
    button.name = ""; // or the server would ask again
    setTimeout(() => (button.name = "ask"));
  });

  // Pages that many share cannot bring their own mark for the server to know a form again.
  let once;
  const renew = () => (once = crypto.getRandomValues(new Uint32Array(4)).join("-"));
  for (const name of ["pageshow", "change", "drop"]) addEventListener(name, renew, true);
  document.addEventListener("submit", ({ target: form }) => {
    if (form.method !== "post" || form.elements.once) return;
    const action = new URL(form.action);
    action.searchParams.set("once", once ?? renew());
    form.action = action;
  });

  // The page that brings a mistake back is at its form's address, which cannot be loaded again.
  const mistake = document.getElementById("mistake");
  if (mistake) {
    history.replaceState(null, "", mistake.dataset.page);
    mistake.scrollIntoView({ block: "nearest" });
    mistake.closest("form")?.querySelector("input:not([type=hidden], [type=checkbox])")?.focus();
  }
})();

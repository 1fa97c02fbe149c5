// Sends what staff drop or pick to the check of receipts. The page's stream may
// run this again, so it sets its handlers instead of adding them.
;(() => {
  const form = () => document.getElementById("receipts");
  const say = (text) => (form().querySelector("[role=status]").textContent = text);

  const send = (input) => {
    const files = [...input.files];
    if (files.reduce((size, file) => size + file.size, 0) > form().dataset.limit) {
      form().reset();
      return say(form().dataset.tooLarge);
    }
    for (const other of form().querySelectorAll("[type=file]")) if (other !== input) other.value = "";
    say("Checking…");
    form().requestSubmit();
  };

  // Each file is named by its whole path, which says whose it is.
  const gather = async (entry, files) => {
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      return files.items.add(new File([file], entry.fullPath.slice(1)));
    }
    const reader = entry.createReader();
    for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
      await Promise.all(some.map((inner) => gather(inner, files)));
    }
  };

  document.onchange = (event) => event.target.form === form() && event.target.files?.length ? send(event.target) : undefined;
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = async (event) => {
    event.preventDefault();
    const files = new DataTransfer();
    const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (!dropped.length) return;
    say("Reading…");
    try {
      await Promise.all(dropped.map((item) => {
        const entry = item.webkitGetAsEntry();
        return entry ? gather(entry, files) : files.items.add(item.getAsFile());
      }));
    } catch (error) {
      return say(`That could not be read (${error.message}). Pick it with a button above.`);
    }
    form().elements.files.files = files.files;
    send(form().elements.files);
  };
  window.onpageshow = (event) => event.persisted && (form().reset(), say(""));
})();

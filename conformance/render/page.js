// The page is complete without this script, which adds stepping and copying.

for (const viewer of document.querySelectorAll(".viewer")) {
  const strip = viewer.querySelector(".steps");
  const steps = [...strip.children];
  const frames = viewer.querySelector(".frames").children;
  let current = steps.findIndex((step) => step.getAttribute("aria-current") === "step");

  const show = (index) => {
    current = Math.max(0, Math.min(index, steps.length - 1));
    steps.forEach((step, at) => {
      step.setAttribute("aria-current", at === current ? "step" : "false");
      frames[at].hidden = at !== current;
    });
    strip.scrollLeft = steps[current].offsetLeft - (strip.clientWidth - steps[current].offsetWidth) / 2;
  };

  steps.forEach((step, at) => {
    step.addEventListener("click", () => show(at));
  });
  for (const button of viewer.querySelectorAll("[data-move]")) {
    button.addEventListener("click", () => show(current + Number(button.dataset.move)));
  }
  viewer.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: steps.length }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target);
  });
  // A closed failure has no layout, so its current step can be scrolled into view only once it opens.
  viewer.closest("details")?.addEventListener("toggle", () => show(current));
  show(current);
}

for (const button of document.querySelectorAll(".reproduce button")) {
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
}

for (const link of document.querySelectorAll("a.status")) {
  link.addEventListener("click", () => document.querySelector(link.hash).setAttribute("open", ""));
}

document.querySelector(".viewer")?.focus({ preventScroll: true });

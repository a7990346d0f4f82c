// The notebook's end of an explorer: repaint whenever the kernel sends new data.
export default {
  async render({ model, el }) {
    el.style.overflowX = "auto";
    const repaint = await liveChart(el.appendChild(document.createElement("div")), model.get("spec"));
    const update = () => repaint(model.get("datasets"));
    model.on("change:datasets", update);
    update();
    // ipywidgets does not tie a slider's handle to its label, which screen readers need.
    for (const slider of el.closest(".jp-OutputArea")?.querySelectorAll(".widget-hslider") ?? []) {
      const label = slider.querySelector(".widget-label").textContent;
      slider.querySelector("[role=slider]")?.setAttribute("aria-label", label);
    }
  },
};

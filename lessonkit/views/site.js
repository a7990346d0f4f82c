// The static site's end of an explorer. Python has computed every setting, so this only looks up.
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Returns a function that gives the position of the control's current setting.
function addControl(parent, { label, options, start, is_slider }) {
  const row = add(parent, "label");
  add(row, "span", { textContent: label });
  if (!is_slider) {
    const select = add(row, "select");
    options.forEach((text, i) => add(select, "option", { text, selected: i === start }));
    return () => select.selectedIndex;
  }
  const input = add(row, "input", { type: "range", max: options.length - 1, value: start });
  const readout = add(row, "output");
  return () => {
    readout.textContent = input.ariaValueText = options[input.valueAsNumber];
    return input.valueAsNumber;
  };
}

async function mount(element) {
  const { spec, controls, scenes, parts } = JSON.parse(element.querySelector("script").textContent);
  const positions = controls.map((control) => addControl(element, control));
  const [chart, table] = [0, 1].map(() => add(element, "div", { className: "wide", tabIndex: 0 }));
  const repaint = await liveChart(add(chart, "div"), spec);
  const update = () => {
    const { html, datasets } = scenes[positions.map((position) => position()).join()];
    table.innerHTML = parts[html];
    repaint(Object.fromEntries(Object.entries(datasets).map(([name, i]) => [name, parts[i]])));
  };
  element.addEventListener("input", update);
  update();
}

document.querySelectorAll(".explorer").forEach(mount);

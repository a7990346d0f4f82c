// Draw a chart once, and return a function that swaps its data. Swapping is far quicker than
// drawing again. `vegaEmbed` comes from the bundle that vl-convert puts in front of this file.
async function liveChart(element, spec) {
  // Each widget brings its own Vega. Two on one page would reuse ids, and clip each other's charts.
  window.lessonkitEmbed ??= vegaEmbed;
  const { view } = await lessonkitEmbed(element, spec, { actions: false, renderer: "svg" });
  let painting = Promise.resolve();
  return (datasets) => {
    painting = painting.then(() => {
      for (const [name, rows] of Object.entries(datasets)) view.data(name, structuredClone(rows));
      return view.resize().runAsync();
    });
  };
}

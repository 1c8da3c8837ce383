// Draws each canvas that the {% chart %} tag wrote, in the colors of the page's tokens.
(() => {
  const COLORS = 10;
  const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const color = (position) => token(`--chart-${position % COLORS}`);

  function pie({ labels, series: [{ name, values }] }) {
    const total = values.reduce((sum, value) => sum + value, 0);
    const share = new Intl.NumberFormat(Chart.defaults.locale, { style: "percent", minimumFractionDigits: 1 });
    const slices = { label: name, data: values, backgroundColor: values.map((_, n) => color(n)) };
    return {
      type: "pie",
      data: { labels, datasets: [{ ...slices, borderColor: token("--surface"), borderWidth: 2 }] },
      options: {
        plugins: {
          legend: { position: "bottom" },
          tooltip: { callbacks: { label: (item) => ` ${item.formattedValue} (${share.format(item.raw / total)})` } },
        },
      },
    };
  }

  function axes({ kind, labels, series, isRunning }) {
    const compares = kind === "comparison";
    const datasets = series.map(({ name, values }, n) => {
      const isEarlier = compares && n > 0;
      const ink = isEarlier ? token("--field-line") : color(n);
      const fill = kind !== "bar" && !isEarlier && (compares || series.length === 1);
      // Dotted, so that a day just begun is not read as a fall.
      const unfinished = isRunning && !isEarlier ? values.findLastIndex((value) => value !== null) : -1;
      return {
        label: name,
        data: values,
        fill,
        borderColor: ink,
        backgroundColor: fill ? `${ink}1f` : ink,
        pointBackgroundColor: ink,
        borderWidth: kind === "bar" ? 0 : isEarlier ? 1.5 : 2,
        borderDash: isEarlier ? [4, 4] : [],
        segment: { borderDash: ({ p1DataIndex }) => (p1DataIndex === unfinished ? [2, 4] : undefined) },
        borderRadius: 3,
        pointRadius: values.filter((value) => value !== null).length > 1 ? 0 : 3,
        cubicInterpolationMode: "monotone",
      };
    });
    return {
      type: kind === "bar" ? "bar" : "line",
      data: { labels, datasets },
      options: {
        interaction: { mode: "index", intersect: false },
        plugins: { legend: { display: series.length > 1, position: "bottom" } },
        scales: {
          x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } },
          y: { beginAtZero: true, border: { display: false }, ticks: { precision: 0, maxTicksLimit: 6 } },
        },
      },
    };
  }

  function drawAll(again) {
    Object.values(Chart.instances)
      .filter((chart) => again || !chart.canvas.isConnected)
      .forEach((chart) => chart.destroy());
    Object.assign(Chart.defaults, {
      animation: false,
      maintainAspectRatio: false,
      locale: document.documentElement.lang,
      color: token("--muted"),
      borderColor: token("--line"),
    });
    Chart.defaults.font.family = token("--sans");
    Object.assign(Chart.defaults.plugins.legend.labels, { usePointStyle: true, boxWidth: 8, boxHeight: 8 });
    for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
      const spec = JSON.parse(canvas.dataset.chart);
      if (!Chart.getChart(canvas)) new Chart(canvas, spec.kind === "pie" ? pie(spec) : axes(spec));
    }
  }

  drawAll(false);
  document.addEventListener("htmx:afterSwap", () => drawAll(false));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(true));
})();

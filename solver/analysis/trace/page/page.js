// Fills the page and connects its controls. Names enter the document as text, never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function tableRow(cells, tag = 'td') {
  return element('tr', ...cells.map((text) => element(tag, text)));
}

function showReport([overview, ...sections]) {
  document.title = `${overview.title} – Vlasta trace`;
  byId('folder').textContent = overview.title;
  byId('overview').textContent = overview.notes.join(' ');
  // The advice ends the terminal's report, where it is seen first; here it leads.
  for (const {title, table, notes} of [sections.pop(), ...sections]) {
    const section = element('section', element('h2', title));
    const rows = table.map((cells, i) => tableRow(cells, i === 0 ? 'th' : 'td'));
    if (rows.length > 0) section.append(element('table', ...rows));
    section.append(...notes.map((note) => element('p', note)));
    byId('report').append(section);
  }
}

function showLegend(kinds) {
  for (const {name, colour} of kinds) {
    const swatch = element('span');
    swatch.style.background = colour;
    byId('legend').append(element('li', swatch, name));
  }
}

function factsOf(bar) {
  const duration = bar.end - bar.start;
  const facts = bar.route ? [['route', bar.route]] : [
    ['tile', bar.tile],
    ['step', bar.step],
    ['worker', `rank ${bar.lane.rank} ${bar.lane.name}`],
    ['predecessors', bar.predecessors.length],
  ];
  facts.push(['start', timeText(bar.start, duration / 10)], ['duration', timeText(duration)]);
  if (bar.bytes > 0 && duration > 0) {
    facts.push(['bytes', scaled(bar.bytes, ['B', 'kB', 'MB', 'GB'], Math.max(1, bar.bytes / 100))]);
    facts.push(['rate', `${(bar.bytes / duration / 1e3).toFixed(2)} GB/s`]);
  }
  if (bar.critical) facts.push(['critical path', 'yes']);
  return facts;
}

function hover(chart, event) {
  const bar = event && chart.barAt(event.offsetX, event.offsetY);
  const details = byId('details');
  details.hidden = !bar;
  if (bar !== chart.hovered) chart.redraw();
  chart.hovered = bar;
  if (!bar) return;
  const rows = factsOf(bar).map((fact) => tableRow(fact));
  details.replaceChildren(element('h2', bar.kind.name), element('table', ...rows));
  const beside = (pointer, size, limit) =>
      `${Math.max(0, pointer + size + 32 < limit ? pointer + 16 : pointer - size - 16)}px`;
  details.style.left = beside(event.clientX, details.offsetWidth, innerWidth);
  details.style.top = beside(event.clientY, details.offsetHeight, innerHeight);
}

function widened({start, end}, margin) {
  return {start: start - margin * (end - start), end: end + margin * (end - start)};
}

function connectPointer(chart) {
  const canvas = chart.canvas;
  let draggedFrom = null;
  canvas.addEventListener('wheel', (event) => {
    if (event.offsetX < LABEL_WIDTH) return;  // Over the labels, the wheel scrolls the page.
    event.preventDefault();
    chart.zoom(Math.exp(-event.deltaY / 400), chart.timeAt(event.offsetX));
    chart.pan(event.deltaX);
    hover(chart, event);
  }, {passive: false});
  canvas.onpointerdown = (event) => {
    draggedFrom = event.clientX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointerup = canvas.onpointercancel = () => draggedFrom = null;
  canvas.onpointermove = (event) => {
    if (draggedFrom !== null) {
      chart.pan(draggedFrom - event.clientX);
      draggedFrom = event.clientX;
    }
    hover(chart, event);
  };
  canvas.onpointerleave = () => hover(chart, null);
  canvas.ondblclick = () => {
    chart.show(chart.hovered ? widened(chart.hovered, 2) : chart.model.extent);
    hover(chart, null);
  };
}

function connectControls(chart) {
  const {canvas, model} = chart;
  const keys = {
    '+': () => chart.zoom(2),
    '-': () => chart.zoom(0.5),
    '0': () => chart.show(model.extent),
    'ArrowLeft': () => chart.pan(-100),
    'ArrowRight': () => chart.pan(100),
  };
  canvas.onkeydown = (event) => void keys[event.key]?.();
  byId('zoom-in').onclick = keys['+'];
  byId('zoom-out').onclick = keys['-'];
  byId('show-all').onclick = keys['0'];
  byId('critical').onchange = (event) => {
    chart.criticalOnly = event.target.checked;
    chart.redraw();
  };

  const step = byId('step');
  step.min = model.tasks.reduce((least, task) => Math.min(least, task.step), Infinity);
  step.max = model.tasks.reduce((most, task) => Math.max(most, task.step), 0);
  step.oninput = () => {
    const tasks = model.tasks.filter((task) => task.step === step.valueAsNumber);
    if (tasks.length > 0) chart.show(widened(extent(tasks), 0.03));
  };

  canvas.addEventListener('drawn', () => {
    const {start, end} = chart.view;
    const resolution = (end - start) / 100;
    byId('range').value = `${timeText(start, resolution)} to ${timeText(end, resolution)}`;
  });
  addEventListener('resize', () => chart.redraw());
  matchMedia('(prefers-color-scheme: dark)').onchange = () => chart.redraw();
}

function openPage() {
  const data = JSON.parse(byId('data').textContent);
  const model = buildModel(data);
  showReport(data.report);
  showLegend(model.kinds);
  const chart = new Chart(byId('chart'), model);
  connectPointer(chart);
  connectControls(chart);
  chart.show(model.extent);
  return chart;
}

const chart = openPage();

// Draws the lanes on a canvas, and maps between pixels and time.

const LABEL_WIDTH = 128;
const AXIS_HEIGHT = 24;
const RANK_GAP = 8;
const SHORTEST_VIEW = 1;
const FADED = 0.2;
const COLUMN_WIDTH = 3;

/**
 * Bars under a pixel wide, summed by kind in narrow columns. Painting them then costs no
 * more for a million than for a thousand, and a column shows each kind's share, and idle time.
 */
class Pool {
  constructor(columns) {
    this.columns = columns;
    this.shares = new Map();
  }

  add(kind, left, right) {
    let shares = this.shares.get(kind);
    if (!shares) this.shares.set(kind, shares = new Float32Array(this.columns));
    const column = Math.floor(left / COLUMN_WIDTH);
    const edge = (column + 1) * COLUMN_WIDTH;
    shares[column] += (Math.min(right, edge) - left) / COLUMN_WIDTH;
    shares[column + 1] += Math.max(0, right - edge) / COLUMN_WIDTH;
  }

  /** Paints on top of `filled`, the pixels already painted in each column, and raises it. */
  stack(context, kinds, filled, top, height) {
    for (const kind of kinds) {
      context.fillStyle = kind.colour;
      this.shares.get(kind)?.forEach((share, column) => {
        if (share <= 0) return;
        const least = filled[column] === 0 ? 1.5 : 0;  // A lone short task stays visible.
        const size = Math.min(Math.max(least, share * height), height - filled[column]);
        filled[column] += size;
        if (size < 0.3) return;
        context.fillRect(column * COLUMN_WIDTH, top + height - filled[column], COLUMN_WIDTH, size);
      });
    }
  }
}

class Chart {
  constructor(canvas, model) {
    Object.assign(this, {canvas, model, view: model.extent, hovered: null, criticalOnly: false});
    this.context = canvas.getContext('2d');
    const workers = model.lanes.filter((lane) => lane.isWorker).length;
    const workerHeight = Math.max(16, Math.min(44, Math.floor(360 / workers)));
    let top = AXIS_HEIGHT;
    model.lanes.forEach((lane, i) => {
      lane.opensRank = lane.rank !== model.lanes[i - 1]?.rank;
      lane.top = top + (lane.opensRank && i > 0 ? RANK_GAP : 0);
      lane.height = lane.isWorker ? workerHeight : 14;
      top = lane.top + lane.height;
    });
    this.height = top;
    canvas.style.height = `${top}px`;
  }

  get timePerPixel() {
    return (this.view.end - this.view.start) / Math.max(1, this.canvas.clientWidth - LABEL_WIDTH);
  }

  timeAt(x) {
    return this.view.start + (x - LABEL_WIDTH) * this.timePerPixel;
  }

  barAt(x, y) {
    const lane = this.model.lanes.find(({top, height}) => y >= top && y < top + height);
    return lane && x >= LABEL_WIDTH ? lane.barNear(this.timeAt(x), 2 * this.timePerPixel) : null;
  }

  show({start, end}) {
    const all = this.model.extent;
    const length = Math.max(Math.min(end - start, all.end - all.start), SHORTEST_VIEW);
    start = Math.max(all.start, Math.min(start, all.end - length));
    this.view = {start, end: start + length};
    this.redraw();
  }

  zoom(factor, around = (this.view.start + this.view.end) / 2) {
    const {start, end} = this.view;
    factor = Math.min(factor, (end - start) / SHORTEST_VIEW);
    this.show({start: around - (around - start) / factor, end: around + (end - around) / factor});
  }

  pan(pixels) {
    const shift = pixels * this.timePerPixel;
    this.show({start: this.view.start + shift, end: this.view.end + shift});
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const {canvas, context} = this;
    const style = getComputedStyle(canvas);
    this.colour = (name) => style.getPropertyValue(name);
    this.width = canvas.clientWidth;
    const [origin, scale] = [this.view.start, this.timePerPixel];
    this.x = (time) => LABEL_WIDTH + (time - origin) / scale;

    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(this.height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = '11px system-ui, sans-serif';
    context.textBaseline = 'middle';
    for (const lane of this.model.lanes) this.drawLaneLabel(lane);
    this.drawAxis();

    context.beginPath();
    context.rect(LABEL_WIDTH, 0, this.width, this.height);
    context.clip();
    for (const lane of this.model.lanes) this.drawBars(lane);
    if (this.hovered) this.drawHovered(this.hovered);
    canvas.dispatchEvent(new Event('drawn'));
  }

  drawLaneLabel({name, rank, opensRank, top, height}) {
    const context = this.context;
    context.fillStyle = this.colour('--band');
    context.fillRect(LABEL_WIDTH, top + 1, this.width, height - 2);
    context.textAlign = 'right';
    context.fillStyle = this.colour('--faint');
    context.fillText(name, LABEL_WIDTH - 8, top + height / 2);
    context.textAlign = 'left';
    context.fillStyle = this.colour('--ink');
    if (opensRank) context.fillText(`rank ${rank}`, 0, top + height / 2);
  }

  drawAxis() {
    const context = this.context;
    const least = 110 * this.timePerPixel;
    const decade = 10 ** Math.floor(Math.log10(least));
    const spacing = decade * [1, 2, 5, 10].find((factor) => factor * decade >= least);
    for (let i = Math.ceil(this.view.start / spacing); i * spacing < this.view.end; ++i) {
      const x = Math.round(this.x(i * spacing));
      context.fillStyle = this.colour('--rule');
      context.fillRect(x, 4, 1, this.height);
      context.fillStyle = this.colour('--faint');
      context.fillText(timeText(i * spacing, spacing), x + 5, AXIS_HEIGHT / 2);
    }
  }

  drawBars(lane) {
    const {context, x, width, criticalOnly} = this;
    const [top, height] = [lane.top + 1, lane.height - 2];
    const columns = Math.ceil(width / COLUMN_WIDTH) + 2;
    const [plain, faded] = [new Pool(columns), new Pool(columns)];
    lane.visit(this.view.start, this.view.end, (bar) => {
      const left = Math.max(x(bar.start), LABEL_WIDTH);
      const right = Math.min(x(bar.end), width);
      const isFaded = criticalOnly && !bar.critical;
      if (right - left < 1) return (isFaded ? faded : plain).add(bar.kind, left, right);
      context.globalAlpha = isFaded ? FADED : 1;
      context.fillStyle = bar.kind.colour;
      context.fillRect(left, top, right - left - (right - left > 6 ? 0.6 : 0), height);
      const text = bar.route ?? bar.kind.name;
      if (right - left > 40 && context.measureText(text).width < right - left - 8) {
        context.fillStyle = bar.route ? '#fff' : '#10161c';
        context.fillText(text, left + 4, top + height / 2 + 1);
      }
    });
    const filled = new Float32Array(columns);
    context.globalAlpha = FADED;
    faded.stack(context, this.model.kinds, filled, top, height);
    context.globalAlpha = 1;
    plain.stack(context, this.model.kinds, filled, top, height);
  }

  /** Outlines the bar, and joins it to the tasks that it waited for. */
  drawHovered(bar) {
    const {context, x} = this;
    const middle = ({lane}) => lane.top + lane.height / 2;
    context.strokeStyle = context.fillStyle = this.colour('--ink');
    context.beginPath();
    for (const id of bar.predecessors ?? []) {
      const before = this.model.tasks[id];
      context.moveTo(x(before.end), middle(before));
      context.lineTo(x(bar.start), middle(bar));
      context.fillRect(x(before.end) - 2, middle(before) - 2, 4, 4);
    }
    context.lineWidth = 0.7;
    context.stroke();
    context.lineWidth = 1.5;
    const [left, right] = [Math.max(x(bar.start), 0), Math.min(x(bar.end), this.width + 2)];
    context.strokeRect(left, bar.lane.top + 1, right - left, bar.lane.height - 2);
  }
}

// Turns the embedded data into lanes of bars. Times are microseconds from the first task.

const MESSAGE = {name: 'message between ranks', colour: '#d1495b'};
const COPY = {name: 'copy between host and GPU', colour: '#2a9d9f'};
const MAX_TRANSFER_LANES = 4;

/** A row of the chart, with its bars in order of start. */
class Lane {
  constructor(name, rank, isWorker) {
    Object.assign(this, {name, rank, isWorker, bars: []});
  }

  /** Called once all bars are in. `reach` only grows, even where bars overlap, so it bisects. */
  index() {
    this.bars.sort((a, b) => a.start - b.start);
    let reach = -Infinity;
    for (const bar of this.bars) {
      bar.lane = this;
      bar.reach = reach = Math.max(reach, bar.end);
    }
  }

  /** Visits the bars that may touch the time from `start` to `end`. */
  visit(start, end, visitor) {
    const bars = this.bars;
    let low = 0;
    for (let high = bars.length; low < high;) {
      const middle = (low + high) >> 1;
      if (bars[middle].reach < start) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    for (let i = low; i < bars.length && bars[i].start <= end; ++i) visitor(bars[i]);
  }

  /** The bar at `time`, or else the nearest within `slack`. */
  barNear(time, slack) {
    let nearest = null;
    this.visit(time - slack, time + slack, (bar) => {
      const distance = Math.max(bar.start - time, time - bar.end, 0);
      if (distance <= slack) [nearest, slack] = [bar, distance];
    });
    return nearest;
  }
}

/** Stacks transfers that are in flight together, as far as the lanes allow. */
function transferLanes(name, rank, transfers) {
  const lanes = [];
  const freeAt = [];
  for (const transfer of transfers.sort((a, b) => a.start - b.start)) {
    let row = freeAt.findIndex((time) => time <= transfer.start);
    if (row < 0) row = Math.min(lanes.length, MAX_TRANSFER_LANES - 1);
    lanes[row] ??= new Lane(row === 0 ? name : '', rank, false);
    lanes[row].bars.push(transfer);
    freeAt[row] = Math.max(freeAt[row] ?? -Infinity, transfer.end);
  }
  return lanes;
}

function extent(bars) {
  return bars.reduce(
      ({start, end}, bar) => ({start: Math.min(start, bar.start), end: Math.max(end, bar.end)}),
      {start: Infinity, end: -Infinity});
}

function buildModel(data) {
  const ranks = data.workers.map((names, rank) => {
    return {workers: names.map((name) => new Lane(name, rank, true)), messages: [], copies: []};
  });
  const tasks = data.tasks.map((row) => {
    const [start, duration, bytes, rank, worker, codelet, tile, step, predecessors] = row;
    const task = {
      kind: data.codelets[codelet],
      start,
      end: start + duration,
      bytes,
      tile: data.labels[tile],
      step,
      predecessors,
      critical: false,
      lane: null,
      reach: 0,
    };
    ranks[rank].workers[worker].bars.push(task);
    return task;
  });
  for (const id of data.critical) tasks[id].critical = true;

  const kinds = new Set([...data.codelets].sort((a, b) => b.name.localeCompare(a.name)));
  for (const [start, duration, bytes, rank, isMessage, from, to] of data.transfers) {
    const kind = isMessage ? MESSAGE : COPY;
    const route = `${data.labels[from]} to ${data.labels[to]}`;
    const list = isMessage ? ranks[rank].messages : ranks[rank].copies;
    list.push({kind, start, end: start + duration, bytes, route});
    kinds.add(kind);
  }

  const lanes = ranks.flatMap(({workers, messages, copies}, rank) => {
    return workers.concat(
        transferLanes('copies', rank, copies), transferLanes('messages', rank, messages));
  });
  for (const lane of lanes) lane.index();
  return {tasks, lanes, kinds: [...kinds], extent: extent(lanes.flatMap((lane) => lane.bars))};
}

/** `value` in the largest of `units`, each 1000 times the last, that keeps it above 1. */
function scaled(value, units, resolution = value / 100) {
  const power = Math.max(0, Math.min(units.length - 1, Math.floor(Math.log10(value) / 3)));
  const unit = 1000 ** power;
  const decimals = resolution > 0 ? Math.ceil(-Math.log10(resolution / unit) - 1e-9) : 0;
  return `${(value / unit).toFixed(Math.max(0, Math.min(9, decimals)))} ${units[power]}`;
}

function timeText(time, resolution) {
  return (time < 0 ? '−' : '') + scaled(Math.abs(time), ['µs', 'ms', 's'], resolution);
}

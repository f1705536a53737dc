// Plays a chart from engine/figures/chart.py. Every number arrives ready to draw.

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false };
const AT_ONCE = { mode: "immediate", frame: { duration: 0, redraw: false }, transition: { duration: 0 } };
const ARRAYS = { u1: Uint8Array, f4: Float32Array, f8: Float64Array };
const KEYS = {
  " ": "toggle", f: "fullscreen",
  ArrowRight: "forward", PageDown: "forward", ArrowLeft: "back", PageUp: "back",
};

function loadPlotly(src) {
  return (window.labPlotly ??= new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }))));
}

const nextPaint = () => new Promise(requestAnimationFrame);

function unpack({ dtype, bdata, shape }) {
  const text = atob(bdata), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const values = new ARRAYS[dtype](bytes.buffer), [rows, columns] = shape.split(",").map(Number);
  return columns ? Array.from({ length: rows }, (_, r) => values.subarray(r * columns, (r + 1) * columns)) : values;
}

// Copy options over `target`, sharing only arrays: Plotly writes into the traces that it is given.
function merge(target, options = {}) {
  for (const [key, value] of Object.entries(options))
    target[key] = value?.constructor === Object ? merge({ ...target[key] }, value) : value;
  return target;
}

// An element for each point is most of a redraw. Of a crowd of like points Plotly draws just one,
// which is then made into a path that stamps its shape at every point's place.
const isAlike = (style) => Object.values(style).every((v) => (v?.constructor === Object ? isAlike(v) : typeof v !== "object"));
const thinned = (trace, most) => merge(merge({}, trace), { marker: { maxdisplayed: most } });

function stamp(point, layout) {
  const group = point.parentNode, rows = group?.__data__, { marker, uid, xaxis, yaxis } = rows?.[0]?.trace ?? {};
  if (!marker || !point.matches(".scatterlayer .point")) return;
  point.style.marker = "";  // Plotly reuses its elements, also once a crowd has thinned out
  if (!marker.maxdisplayed) return;
  const [across, up] = [xaxis, yaxis].map((id) => layout[id.replace(/^./, "$&axis")]);
  const places = rows.map(({ x, y }) => [across.c2p(x), up.c2p(y)]).filter(([x, y]) => Math.hypot(x, y) < 1e5);
  group.querySelector("marker")?.remove();
  group.insertAdjacentHTML("beforeend", `<marker id="stamp-${uid}" overflow="visible" markerUnits="userSpaceOnUse"><path/></marker>`);
  const shape = group.querySelector("marker path");
  shape.setAttribute("d", point.getAttribute("d"));
  shape.style = point.style.cssText;
  point.style = `fill: none; marker: url(#stamp-${uid})`;
  point.removeAttribute("transform");
  point.setAttribute("d", `M${places.join(" ")}`);
}

class Player {
  constructor(root) {
    const find = (selector) => root.querySelector(selector);
    Object.assign(this, { root, plot: find(".plot"), scrub: find("input"), speed: find("select"), frame: 0 });
    const whole = () => ({ data: this.plot.data.map((trace) => thinned(trace, 0)), layout: this.plot.layout });
    const save = (format) => Plotly.downloadImage(whole(), { ...this.size, format, scale: 2, filename: "likelihood-lab" });
    this.actions = {
      toggle: () => (this.playing ? this.pause() : this.play()),
      forward: () => this.pause(this.frame + 1),
      back: () => this.pause(this.frame - 1),
      fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
      png: () => save("png"),
      svg: () => save("svg"),
    };
    for (const button of root.querySelectorAll("button")) button.onclick = this.actions[button.dataset.do];
    this.scrub.oninput = () => this.pause(Number(this.scrub.value));
    this.plot.addEventListener("pointerdown", (event) => this.point(event));
    new ResizeObserver(() => this.restyle()).observe(this.plot);
    new MutationObserver((redrawn, observer) => {
      for (const point of new Set(redrawn.map(({ target }) => target))) stamp(point, this.plot._fullLayout);
      observer.takeRecords();  // of the stamping itself
    }).observe(this.plot, { subtree: true, attributeFilter: ["d"] });
    const onKey = (event) => this.press(event);
    document.addEventListener("keydown", onKey);
    // Streamlit announces neither a change of theme nor that the chart has left the page.
    const watch = setInterval(() => {
      if (root.isConnected) return this.restyle();
      clearInterval(watch);
      document.removeEventListener("keydown", onKey);
      this.playing = false;
      Plotly.purge(this.plot);
    }, 400);
  }

  load(options, report) {
    const fresh = ["chart", "autoplay"].some((key) => options[key] !== this.options?.[key]);
    Object.assign(this, { options, report });
    this.root.classList.toggle("clickable", Boolean(options.clickable));
    this.root.style.setProperty("--height", options.height ? `${options.height}px` : "");
    if (!fresh) return;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.frame = calm && options.autoplay ? Infinity : 0;
    this.look = this.playing = null;
    this.root.classList.remove("playing");
    this.restyle();
    if (options.autoplay && !calm && this.last > 0) this.play();
  }

  // Read the chart in the page's colours and size, whenever those have changed.
  restyle() {
    if (!this.options) return;
    const { root, plot, options } = this, style = getComputedStyle(root);
    const scale = Number(style.getPropertyValue("--lab-scale") || 1), narrow = root.clientWidth < 560;
    const page = root.closest(".block-container") ?? document.body;  // fill what is left of the first screen
    root.style.setProperty("--top", `${Math.round(root.getBoundingClientRect().top - page.getBoundingClientRect().top)}px`);
    const look = [style.color, scale, plot.clientWidth, plot.clientHeight].join();
    if (look === this.look) return;
    const colors = new Map([[options.ink, style.color], [options.paper, style.backgroundColor]]);
    function dress(key, value) {
      if (value?.bdata) return unpack(value);
      if (key.endsWith("color")) return colors.get(value) ?? value;
      const inPixels = /^(size|width|[lrtb])$/.test(key) && !this.type && !this.end;  // not bars or contours
      return inPixels && typeof value === "number" ? value * scale : value;
    }
    this.chart = JSON.parse(options.chart, dress);
    this.last = this.chart.captions.length - 1;
    this.scrub.max = this.last;
    root.classList.toggle("still", this.last < 1);
    root.classList.toggle("narrow", narrow);
    root.style.setProperty("--rows", this.chart.narrow.rows);
    root.style.setProperty("--legend", this.chart.data.filter((trace) => trace.showlegend ?? trace.name).length);
    const size = (this.size = { width: plot.clientWidth, height: plot.clientHeight });
    this.layout = { ...(narrow ? this.chart.narrow : this.chart).layout, ...size, uirevision: 1 };
    this.look = [style.color, scale, size.width, size.height].join();
    // Plotly keeps the margins that an earlier chart needed, so a different chart starts afresh.
    const telling = this.chart.data.filter(({ type, name }) => name || type !== "scatter");
    const kind = this.look + Object.keys(this.layout) + telling.map(({ type, xaxis, name = "" }) => [type, xaxis, name.length >> 4]);
    if (kind !== this.kind) Plotly.purge(plot);
    this.kind = kind;
    this.draw(this.frame);
  }

  // Go to a frame, and return what changes there, by trace number.
  seek(frame) {
    this.frame = Math.max(0, Math.min(frame, this.last));
    const caption = this.root.querySelector("output");
    caption.title = caption.textContent = this.chart.captions[this.frame] ?? "";
    this.scrub.value = this.root.dataset.frame = this.frame;
    return new Map(this.chart.changes.map(([i, changes]) => {
      const { upto, ...change } = changes[this.frame], trace = this.chart.data[i];
      if (upto !== undefined) for (const axis of "xyz") if (trace[axis]) change[axis] = trace[axis].slice(0, upto);
      if (change.x?.length === 0) change.x = change.y = [null];  // empty traces would keep their old marks
      return [i, change];
    }));
  }

  draw(frame) {
    const changes = this.seek(frame);
    const data = this.chart.data.map((still, i) => {
      const trace = merge(merge({}, still), changes.get(i)), many = [still, trace].some(({ x }) => x?.length > 40);
      return many && trace.type === "scatter" && trace.mode === "markers" && isAlike(trace.marker ?? {}) ? thinned(trace, 1) : trace;
    });
    this.plot._transitionData?._frameQueue?.splice(0);  // a glide that has not landed yet
    Plotly.react(this.plot, data, this.layout, CONFIG);
  }

  // Three times faster than draw(): axes, legend and resting points are left alone. Plotly erases
  // what a frame omits, so it gets every heatmap, contour and bar, and a scatter trace per panel.
  glide(frame) {
    const changes = this.seek(frame), panels = new Set();
    const shown = this.plot._fullData.filter((trace) => trace.visible === true), traces = shown.filter(({ xaxis }) => xaxis);
    for (const trace of shown.filter(({ scene, index }) => scene && changes.has(index)))  // Plotly would rebuild the whole scene
      this.plot._fullLayout[trace.scene]._scene?.traces[trace.uid].update({ ...trace, ...changes.get(trace.index) });
    const cost = (trace) => (changes.has(trace.index) ? 0 : trace._length);
    for (const { type, index, xaxis, _module } of traces.sort((a, b) => cost(a) - cost(b))) {
      _module.animatable = true;
      if (!changes.has(index) && (type !== "scatter" || !panels.has(xaxis))) changes.set(index, {});
      if (type === "scatter") panels.add(xaxis);
    }
    Plotly.animate(this.plot, { traces: [...changes.keys()], data: [...changes.values()] }, AT_ONCE).catch(() => {});
  }

  async play() {
    if (this.frame >= this.last) this.draw(0);
    const turn = (this.playing = {});  // a newer play() or a pause() ends this one
    this.root.classList.add("playing");
    let position = this.frame, before = await nextPaint();
    for (let now = await nextPaint(); this.playing === turn; now = await nextPaint()) {
      position += (Math.min(now - before, 100) / 1000) * this.speed.value * (this.last / this.options.seconds);
      before = now;
      if (position >= this.last) return this.pause(this.last);
      if (Math.floor(position) !== this.frame) this.glide(Math.floor(position));
    }
  }

  pause(frame = this.frame) {
    this.playing = false;
    this.root.classList.remove("playing");
    this.draw(frame);
  }

  // Keys go to the focused chart, or else to the first that moves, unless a control needs them.
  press(event) {
    const action = KEYS[event.key], focused = event.target.closest(".player");
    const owner = focused ?? document.querySelector(".player:not(.still)") ?? document.querySelector(".player");
    const needed = event.key.startsWith("Page") ? "textarea, [role=listbox], [aria-expanded=true]"
      : focused ? (event.key === " " ? "button, select" : "select")
      : "input, textarea, select, button, summary, a, canvas, [role=slider], [role=dialog]";
    if (!action || owner !== this.root || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest(needed) || (this.last < 1 && action !== "fullscreen")) return;
    event.preventDefault();
    this.actions[action]();
  }

  point(down) {
    const area = this.plot.querySelector(".draglayer .xy .nsewdrag");
    if (!this.options.clickable || down.target !== area || down.button) return;
    const box = area.getBoundingClientRect(), { xaxis, yaxis } = this.plot._fullLayout;
    const click = { x: xaxis.p2d(down.clientX - box.left), y: yaxis.p2d(down.clientY - box.top) };
    // A finger that goes on to scroll the page cancels its pointer, and is no click.
    const done = new AbortController(), once = { signal: done.signal };
    addEventListener("pointercancel", () => done.abort(), once);
    addEventListener("pointerup", () => { done.abort(); this.report("click", click); }, once);
  }
}

export default function mount({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  loadPlotly(data.plotly).then(() => (root.player ??= new Player(root)).load(data, setTriggerValue));
}

// Stopwatches that run inside the page, so that no figure includes the round trip to the driver.
window.probe = (() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const textOf = (selector) => all(selector).map((element) => element.textContent).join("\n");
  const find = (selector, text = "") => all(selector).find((element) => element.textContent.includes(text));
  const frame = () => new Promise(requestAnimationFrame);
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const markTime = (name) => performance.getEntriesByName(name)[0]?.startTime;
  const isBusy = () => find("[aria-busy=true]") || find(".working", "Computing…") ||
    all(".figure").some((figure) => figure.textContent.startsWith("…"));

  // Ends once the first frame in which `isDone` holds is painted: a task queued within a frame runs after it.
  async function painted(isDone, what) {
    const deadline = performance.now() + 60000;
    do {
      await frame();
      if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    } while (!isDone());
    await sleep(0);
  }

  return {
    idle: () => painted(() => !isBusy(), "the page to be idle"),

    // Clicks `target`, or gives it `value`, and returns the milliseconds until the text of `answer` has changed,
    // if one is named, and nothing is busy.
    async respond({ target, text, value, answer }) {
      const element = find(target, text);
      if (!element) throw new Error(`Nothing matches ${target} ${text}`);
      const before = answer && textOf(answer);
      const start = performance.now();
      if (value === null) {
        element.click();
      } else {
        element.value = value;
        if (element.value !== value) throw new Error(`${target} does not offer ${value}`);
        for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
      }
      await painted(() => (!answer || textOf(answer) !== before) && !isBusy(), `${answer} to change`);
      return performance.now() - start;
    },

    // Frames a second, with one pointer move or one turn of the wheel in every frame.
    async frameRate(gesture) {
      const frames = 120;
      const canvas = find("canvas[aria-label^='Confusion matrix']");
      canvas.scrollIntoView({ block: "center" });
      await frame();
      const box = canvas.getBoundingClientRect();
      const at = (share) => ({ bubbles: true, cancelable: true, clientX: box.left + box.width * share, clientY: box.top + box.height * share });
      const start = performance.now();
      let hasReacted = false;
      for (let step = 0; step < frames; step++) {
        // Zooming turns back before either end of its range, where there would be nothing to redraw.
        canvas.dispatchEvent(gesture === "point"
          ? new PointerEvent("pointermove", at(0.3 + (0.4 * step) / frames))
          : new WheelEvent("wheel", { ...at(0.5), ctrlKey: true, deltaY: step % 60 < 30 ? -20 : 20 }));
        await frame();
        hasReacted ||= Boolean(find(gesture === "point" ? ".cursor" : ".pannable"));
      }
      if (!hasReacted) throw new Error(`The heatmap did not ${gesture}`);
      return (frames * 1000) / (performance.now() - start);
    },

    // The browser reports only tasks over 50 ms, so 0 means that there was none.
    watchTasks() {
      const tasks = [];
      new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
      this.longestTask = () => Math.max(0, ...tasks
        .filter((task) => task.startTime + task.duration > markTime("file-opened") && task.startTime < markTime("overview-complete"))
        .map((task) => task.duration));
    },

    // Presses Cancel `delay` ms after it appears. The time runs from when the press was due, as a busy page delays it.
    planCancel(delay) {
      const button = () => find("button", "Cancel");
      this.cancelled = (async () => {
        await painted(() => button() || markTime("overview-complete"), "Cancel");
        const due = performance.now() + delay;
        await sleep(delay);
        if (!button()) return null;
        button().click();
        await painted(() => !find(".progress"), "the progress bar to go");
        return performance.now() - due;
      })();
    },

    // Collects what the workers say through memory.js.
    watchMemory() {
      this.bytesByWorker = {};
      this.channel = new BroadcastChannel("memory");
      this.channel.onmessage = ({ data }) => { this.bytesByWorker[data.id] = data.bytes; };
    },

    // The bytes of the workers that still answer.
    async heldMemory() {
      this.bytesByWorker = {};
      this.channel.postMessage("roll call");
      await sleep(500);
      return Object.values(this.bytesByWorker).reduce((sum, bytes) => sum + bytes, 0);
    },
  };
})();

// Clocks that bench/page.py runs inside the page, so that the driver's own delays do not count.
{
  const find = (testId) => document.querySelector(`[data-testid=${testId}]`);
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const asFile = (jpeg) => new File([Uint8Array.from(atob(jpeg), (letter) => letter.charCodeAt(0))], "leaf.jpg");

  /** The time of the first frame in which the condition holds. */
  const drawn = (condition) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!condition()) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now()));
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    });

  const observe = (type, react) => {
    const observer = new PerformanceObserver((list) => list.getEntries().forEach(react));
    observer.observe({ type });
    return observer;
  };

  globalThis.probes = {
    async pythonReady() {
      while (!performance.getEntriesByName("python-ready").length) await pause(100);
      return performance.getEntriesByName("python-ready")[0].startTime;
    },

    async startStock(folder, wheel) {
      const script = `
        const { loadPyodide } = await import("${folder}pyodide.mjs");
        const pyodide = await loadPyodide();
        await pyodide.loadPackage("${folder}${wheel}");
        pyodide.runPython("import numpy");
        postMessage("ready");`;
      const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
        type: "module",
      });
      await new Promise((resolve) => worker.addEventListener("message", resolve));
      return performance.now();
    },

    async journey(jpeg) {
      const chosen = new DataTransfer();
      chosen.items.add(asFile(jpeg));
      await pause(300);
      const before = performance.now();
      (await createImageBitmap(chosen.files[0])).close();
      const decode = performance.now() - before;

      let longest = 0;
      const tasks = observe("longtask", ({ duration }) => {
        longest = Math.max(longest, duration);
      });
      const start = performance.now();
      find("gallery").files = chosen.files;
      find("gallery").dispatchEvent(new Event("change"));
      const isDone = () => find("results").dataset.busy === "false";
      const moments = await Promise.all(
        [() => document.querySelector(".picture canvas"), () => find("outline") || isDone(), isDone].map(drawn),
      );
      tasks.disconnect();
      return [decode, ...moments.map((moment) => moment - start), longest];
    },

    /** Milliseconds from one live outline to the next, on a camera that films this photo. */
    async aim(jpeg) {
      const photo = await createImageBitmap(asFile(jpeg));
      const scene = Object.assign(document.createElement("canvas"), { width: photo.width, height: photo.height });
      const filming = setInterval(() => scene.getContext("2d").drawImage(photo, 0, 0), 66);
      navigator.mediaDevices.getUserMedia = async () => scene.captureStream();
      [...document.querySelectorAll("nav button")].find((button) => button.textContent.includes("Live view")).click();
      const moments = [];
      const marks = observe("mark", ({ name, startTime }) => name === "live-outline" && moments.push(startTime));
      while (moments.length <= 30) await pause(100);
      marks.disconnect();
      clearInterval(filming);
      history.back();
      await pause(300);
      return (moments[30] - moments[5]) / 25;
    },
  };
}

/** A worker that answers requests in order. It starts when it is first asked, and again after a stop. */
export class Engine {
  #worker = null;
  #waiting = [];

  /** Whether it has finished loading. */
  isReady = false;

  get isBusy() {
    return this.#waiting.length > 0;
  }

  /** The answer has `ended`, with a reason, if the worker was stopped or broke first. */
  ask(request) {
    this.#worker ??= this.#start();
    this.#worker.postMessage(request);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  stop(reason = "stopped") {
    this.#worker?.terminate();
    this.#worker = null;
    this.isReady = false;
    for (const resolve of this.#waiting.splice(0)) resolve({ ended: reason });
  }

  #start() {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onerror = (event) => this.stop(event.message ?? "the worker could not be loaded");
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data.ended) return this.stop(data.ended);
      if (data.isReady) this.isReady = true;
      else this.#waiting.shift()(data);
    };
    return worker;
  }
}

// Starts a background job, and follows the latest one of its kind.

import { fill, h } from "../../core/dom.js";
import { t, term } from "../../core/words.js";
import { button } from "../../parts/controls.js";
import { announce, failure, notice } from "../../parts/states.js";

const POLL_MS = 500;

/** `bodyOf` gives the request, and `drawResult` the content for a job that is done. */
export function jobRunner(kind, { call, signal }, { label, bodyOf = () => ({}), drawResult }) {
  const [region, step, bar] = [h("div.stack"), h("span"), h("progress", { "aria-label": t("owner.job.progress") })];
  const guarded = (action) => action().catch((error) => fill(region, failure(error)));
  const start = button("primary", null, label, () => guarded(async () => follow(await call(kind, { body: bodyOf() }))));

  async function watch(started) {
    let job = started;
    const cancel = button("quiet", null, t("owner.job.cancel"), () =>
      guarded(() => call(`jobs/${job.id}`, { method: "DELETE" })),
    );
    fill(region, h("div.stack.tight", h("div.row.apart", step, cancel), bar));
    while (job.state === "running" && !signal.aborted) {
      step.textContent = t("owner.job.step", {
        task: term("owner.job.tasks", job.task),
        seconds: Math.round(job.seconds),
      });
      Object.assign(bar, { max: job.total || 1, value: job.done });
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await call(`jobs/${job.id}`);
    }
    announce(t(`owner.job.${job.state}`));
    return job;
  }

  async function follow(given) {
    start.disabled = true;
    const job = given.state === "running" ? await watch(given).finally(() => (start.disabled = false)) : given;
    start.disabled = false;
    const notes =
      job.notes.length > 0 &&
      h(
        "details",
        h("summary", t("owner.notes")),
        job.notes.map((note) => h("p.small", note)),
      );
    fill(region, job.state === "done" ? drawResult(job) : notice(t(`owner.job.${job.state}`), " ", job.error), notes);
  }

  guarded(async () => {
    const latest = (await call("jobs")).find((job) => job.kind === kind);
    if (latest) await follow(latest);
  });
  return { start, region };
}

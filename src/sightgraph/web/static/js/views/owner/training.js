import { fill, h } from "../../core/dom.js";
import { site } from "../../core/site.js";
import { t } from "../../core/words.js";
import { field, select } from "../../parts/controls.js";
import { success } from "../../parts/states.js";
import { jobRunner } from "./job.js";

export function showTraining(body, desk) {
  const model = select(
    site.all_models.map((name) => [name, name === "auto" ? t("owner.train.auto") : name]),
    "auto",
  );
  const { start, region } = jobRunner("train", desk, {
    label: t("owner.train.start"),
    bodyOf: () => ({ model: model.value }),
    drawResult: (job) => success(t("owner.train.done", { model: job.result.model, seconds: job.seconds })),
  });
  fill(body, h("div.starter", field(t("owner.train.model"), model), start), region);
}

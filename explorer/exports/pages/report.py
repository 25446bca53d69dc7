"""A study as one page that opens offline."""

import base64
from html import escape
from importlib.metadata import version
from importlib.resources import files
from string import Template

import pandas as pd

from explorer.display import table_html
from explorer.exports.printing.figures import picture_content, to_matplotlib
from explorer.plots.charts.study_pictures import study_pictures
from explorer.reading.catalogue.entries import label_of
from explorer.studies.findings import RULE, findings
from explorer.studies.running import Study
from explorer.writing import Content


def report_content(study: Study) -> Content:
    plan, dataset, found = study.plan, study.dataset, findings(study)
    images = []
    for picture in study_pictures(study).values():
        svg = base64.b64encode(picture_content(to_matplotlib(picture), "svg").data).decode()
        images.append(f'<img alt="{escape(picture.title)}" src="data:image/svg+xml;base64,{svg}">')
    settings = pd.DataFrame.from_dict(plan.describe()["settings"], "index", object).fillna("")
    is_of_regions = plan.arms[0].kind == "regions"  # then the notes on trees do not hold
    data = list(dataset.notes if is_of_regions else dataset.receipt())
    if dataset.credit:
        data.insert(0, f"Data: {dataset.credit}.")
    page = Template(
        (files("explorer.exports.pages") / "report.html").read_text("utf-8")
    ).substitute(
        title=escape(f"{plan.name} on {label_of(dataset)}"),
        question=escape(plan.question),
        runs=f"{len(study.outcomes):,} of {study.total:,} runs, with seeds from {plan.seed}.",
        main=images[0],
        findings=table_html(found) if len(found) else "",
        rule=escape(RULE) if "verdict" in found else "",
        further="".join(images[1:]),
        measure=escape(plan.measure),
        summary=table_html(study.summary().reset_index()),
        settings=table_html(settings.rename_axis("setting").reset_index()),
        data=escape(" ".join(data)),
        checksum=dataset.checksum,
        version=version("hierarchy-explorer"),
    )
    return Content(page.encode())
